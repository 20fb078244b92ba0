package bench

import (
	"fmt"
	"strings"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/resource"
	"github.com/tagbench/tagbench/tagger"
)

// sourceKind identifies the origin of a corpus's resource.
type sourceKind int

const (
	noSource sourceKind = iota
	// precomputedSource is a file that is read during planning.
	precomputedSource
	// learnedSource is a job that learns the resource from the corpus's unlabelled text.
	learnedSource
)

// getSourceKind returns the source of a resource of kind. A precomputed file takes precedence over text.
func (c *Corpus) getSourceKind(kind *resource.Kind) sourceKind {
	switch {
	case c.getResourcePath(kind) != "":
		return precomputedSource
	case kind.Learner != nil && len(c.Text) > 0:
		return learnedSource
	}
	return noSource
}

// resourceSource is a planned resource.
type resourceSource struct {
	kind sourceKind
	key  store.Key
	// jobIndex is the index of the job that produces a learnedSource.
	jobIndex int
	// memoryBytes is the estimated memory of the loaded resource.
	memoryBytes int64
}

// resourcePlanner plans the resources of one corpus, lazily, on first use by a tagger.
type resourcePlanner struct {
	graph  *jobGraph
	study  *Study
	corpus *Corpus
	// base is the corpus's sample, whose words select the entries of a precomputed file.
	base *eval.Dataset

	sources  map[*resource.Kind]resourceSource
	warnings []error
	notes    []string
}

func newResourcePlanner(graph *jobGraph, study *Study, c *Corpus, base *eval.Dataset) *resourcePlanner {
	return &resourcePlanner{
		graph: graph, study: study, corpus: c, base: base, sources: map[*resource.Kind]resourceSource{},
	}
}

func (p *resourcePlanner) isAvailable(kind *resource.Kind, sweep eval.Sweep) bool {
	if kind.IsLayerSpecific && sweep == eval.GranularitySweep {
		return false
	}
	return p.corpus.getSourceKind(kind) != noSource
}

// reportUnusedFiles adds a warning for each precomputed file that none of specs uses. It is
// not an error, because a study's corpora stay the same while its taggers and options vary.
func (p *resourcePlanner) reportUnusedFiles(specs []*tagger.Spec) {
	for _, kind := range resource.Kinds {
		if p.corpus.getSourceKind(kind) != precomputedSource {
			continue
		}
		if err := kind.CheckUsed(p.corpus.getResourcePath(kind), specs); err != nil {
			p.warnings = append(p.warnings, fmt.Errorf("%s: %w", p.base.Name, err))
		}
	}
}

// checkRequiredResources fails if spec, or one of its members, requires an unavailable resource.
func (p *resourcePlanner) checkRequiredResources(spec *tagger.Spec, sweep eval.Sweep) error {
	for _, kind := range resource.Kinds {
		if _, err := spec.Settings.UsesResource(kind.Option, p.isAvailable(kind, sweep)); err != nil {
			return err
		}
	}
	for _, member := range spec.Members {
		if err := p.checkRequiredResources(member, sweep); err != nil {
			return fmt.Errorf("its member %s has %w", member.Name, err)
		}
	}
	return nil
}

// assignResources records in job the resources that it uses, and returns their estimated memory.
// It resolves each "auto" to "on" or "off", so that systems with equivalent settings share the job.
func (p *resourcePlanner) assignResources(job *record.Job, sweep eval.Sweep) (memoryBytes int64, err error) {
	for _, kind := range resource.Kinds {
		name := kind.Name()
		if isUsed, _ := job.Settings.UsesResource(kind.Option, p.isAvailable(kind, sweep)); !isUsed {
			if job.Settings[name] == tagger.ResourceAuto {
				job.Settings[name] = tagger.ResourceOff
			}
			continue
		}
		source, err := p.getSource(kind)
		if err != nil {
			return 0, err
		}
		if job.Resources == nil {
			job.Resources = map[string]store.Key{}
		}
		job.Settings[name] = tagger.ResourceOn
		job.Resources[name] = source.key
		if source.kind == learnedSource {
			job.Dependencies = append(job.Dependencies, source.jobIndex)
		}
		memoryBytes += source.memoryBytes
	}
	return memoryBytes, nil
}

// getSource returns the source of an available resource, and plans it on the first call.
func (p *resourcePlanner) getSource(kind *resource.Kind) (source resourceSource, err error) {
	if source, found := p.sources[kind]; found {
		return source, nil
	}
	if p.corpus.getSourceKind(kind) == precomputedSource {
		source, err = p.readPrecomputedFile(kind)
	} else {
		source, err = p.addResourceJob(kind)
	}
	if err == nil {
		p.sources[kind] = source
	}
	return source, err
}

// readPrecomputedFile buffers the file's entries for the words of the sample as a record.
func (p *resourcePlanner) readPrecomputedFile(kind *resource.Kind) (resourceSource, error) {
	path := p.corpus.getResourcePath(kind)
	words := countWords(p.base.Sentences)
	var resources tagger.Resources
	coverage, err := kind.Read(&resources, path, resource.Target{
		Words:       words,
		Sentences:   p.base.Sentences,
		Layer:       p.base.Layer,
		Tags:        countTags(p.base.Sentences).Items,
		NeededWords: words,
		Encoding:    p.corpus.Read.Encoding,
	})
	if err != nil {
		return resourceSource{}, fmt.Errorf("%s: %w", p.base.Name, err)
	}
	if coverage.Summary != "" {
		p.notes = append(p.notes, fmt.Sprintf("%s: %s: %s", p.base.Name, path, coverage.Summary))
	}
	for _, warning := range coverage.Warnings {
		p.warnings = append(p.warnings, fmt.Errorf("%s: %s: %w", p.base.Name, path, warning))
	}
	data := record.EncodeResources(resources)
	key := p.graph.unsaved.addRecord(store.Resources, data)
	return resourceSource{kind: precomputedSource, key: key, memoryBytes: 8 * int64(len(data))}, nil
}

// addResourceJob adds the job that learns a resource of kind from the corpus's unlabelled text.
func (p *resourcePlanner) addResourceJob(kind *resource.Kind) (resourceSource, error) {
	learner := kind.Learner
	settings, err := learner.ResolveSettings(p.study.getLearnerSettings(kind))
	if err != nil {
		return resourceSource{}, err
	}
	job := record.Job{
		Kind:         record.ResourceJob,
		Name:         p.corpus.getName() + ": " + kind.Name(),
		Algorithm:    kind.Name(),
		Revision:     learner.Revision,
		Settings:     settings,
		TextEncoding: p.corpus.Read.Encoding,
	}
	if learner.UsesSeed {
		job.Seed = p.study.Protocol.Seed
	}
	if job.TextFiles, err = p.describeTextFiles(); err != nil {
		return resourceSource{}, err
	}
	cost := learner.Estimate(settings, estimateTokenCount(job.TextFiles))
	job.Cost = record.Cost{Seconds: cost.Seconds + jobOverheadSeconds, Bytes: cost.Bytes}
	job.Key = job.ComputeResourceKey()
	jobIndex := p.graph.addJob(job)
	return resourceSource{kind: learnedSource, key: job.Key, jobIndex: jobIndex, memoryBytes: cost.Bytes / 8}, nil
}

func (p *resourcePlanner) describeTextFiles() ([]record.InputFile, error) {
	var files []record.InputFile
	for _, textPath := range p.corpus.Text {
		paths, err := listTextFiles(textPath)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			file, err := p.graph.files.describeFile(path)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return files, nil
}

// estimateTokenCount estimates the number of tokens in files from their sizes.
func estimateTokenCount(files []record.InputFile) (count int) {
	const (
		bytesPerToken           = 6
		compressedBytesPerToken = 2
	)
	for _, file := range files {
		if strings.HasSuffix(file.Path, ".gz") {
			count += int(file.Bytes / compressedBytesPerToken)
		} else {
			count += int(file.Bytes / bytesPerToken)
		}
	}
	return count
}
