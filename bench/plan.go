package bench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/version"
	"github.com/tagbench/tagbench/tagger"
)

// Plan is the job graph of a study, bound to a result directory.
type Plan struct {
	// Warnings lists non-fatal errors in the input.
	Warnings []error
	// Notes report the coverage of each corpus by its precomputed resources.
	Notes []string

	directory string
	records   *store.Store
	// key is the key of definition. It is empty until the plan is saved.
	key        store.Key
	definition record.Plan
	// samples is parallel to definition.Datasets.
	samples []sampleLoader
	// unsaved holds the samples and precomputed resources until the plan is saved.
	unsaved recordBuffer
}

// sampleLoader returns a dataset's sample. For an opened plan, the first call reads it from the store.
type sampleLoader func() (*record.Sample, error)

// recordBuffer holds records that are not yet in the store.
type recordBuffer map[recordID][]byte

type recordID struct {
	kind store.Kind
	key  store.Key
}

// addRecord buffers data under its hash, and returns that key.
func (b recordBuffer) addRecord(kind store.Kind, data []byte) store.Key {
	key := store.HashBytes(data)
	b[recordID{kind, key}] = data
	return key
}

// NewPlan validates a study, reads its corpora and computes its jobs for the result directory.
// It writes nothing, and reports every error that can be detected without training.
func NewPlan(ctx context.Context, study *Study, catalog tagger.Catalog, directory string) (*Plan, error) {
	systems, err := study.resolveSystems(catalog)
	if err != nil {
		return nil, err
	}
	records, err := store.Open(directory)
	if err != nil {
		return nil, err
	}
	if err := rejectUnrecognisedProvenanceFile(directory); err != nil {
		return nil, err
	}
	p := newPlanner(study, systems, catalog)
	for i, loaded := range loadCorpora(ctx, study) {
		if err := p.addCorpus(&study.Corpora[i], loaded); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(p.graph.jobs, func(job record.Job) bool { return job.IsScored }) {
		return nil, fmt.Errorf("no jobs to run: each of the %d systems requires a resource that is missing "+
			"from every corpus; specify the clusters, vectors or lexicon", len(systems))
	}
	return &Plan{
		Warnings:   p.warnings,
		Notes:      p.notes,
		directory:  directory,
		records:    records,
		definition: record.Plan{Study: record.NewStudy(&p.description), Datasets: p.datasets, Jobs: p.graph.jobs},
		samples:    p.samples,
		unsaved:    p.graph.unsaved,
	}, nil
}

// jobGraph collects jobs in topological order, with the files and records that they read.
type jobGraph struct {
	jobs         []record.Job
	indicesByKey map[store.Key]int
	files        inputFileCache
	unsaved      recordBuffer
}

// addJob appends job, unless a job with its key exists, and returns the index of the job with that key.
func (g *jobGraph) addJob(job record.Job) int {
	index, found := g.indicesByKey[job.Key]
	if !found {
		index = len(g.jobs)
		g.indicesByKey[job.Key] = index
		g.jobs = append(g.jobs, job)
	}
	return index
}

// planner accumulates the contents of a Plan.
type planner struct {
	study   *Study
	systems []*system
	// defaultMembers is the set of trainers whose models are always stored.
	defaultMembers map[string]bool

	graph *jobGraph
	// description has no sentences, folds or runs. Its Datasets, datasets and samples are parallel.
	description eval.Results
	datasets    []record.DatasetPlan
	samples     []sampleLoader
	warnings    []error
	notes       []string
}

func newPlanner(study *Study, systems []*system, catalog tagger.Catalog) *planner {
	description := eval.Results{
		Title:    study.Title,
		Protocol: study.Protocol.resolveDefaults(),
		Outputs:  study.Outputs,
		Provenance: eval.Provenance{
			Version: version.String(), InstructionSet: kernel.InstructionSet(), Command: study.Command,
		},
	}
	for _, s := range systems {
		description.Systems = append(description.Systems, s.toEvalSystem())
	}
	return &planner{
		study:          study,
		systems:        systems,
		defaultMembers: findDefaultMembers(catalog),
		graph:          &jobGraph{indicesByKey: map[store.Key]int{}, files: inputFileCache{}, unsaved: recordBuffer{}},
		description:    description,
	}
}

func (p *planner) addCorpus(c *Corpus, loaded loadedCorpus) error {
	if loaded.err != nil {
		return loaded.err
	}
	base := &loaded.datasets[0]
	base.TrainArguments = c.getTrainArguments()
	base.ResourceSources = c.getResourceRecipes(p.study)
	resources := newResourcePlanner(p.graph, p.study, c, base)
	resources.reportUnusedFiles(listSpecs(p.systems))
	for _, d := range loaded.datasets {
		if err := p.addDataset(d, resources); err != nil {
			return err
		}
	}
	p.warnings = slices.Concat(p.warnings, loaded.warnings, resources.warnings)
	p.notes = append(p.notes, resources.notes...)
	return nil
}

// datasetContext is the state shared by the training jobs of one dataset.
type datasetContext struct {
	name      string
	index     int
	sweep     eval.Sweep
	protocol  *eval.Protocol
	keys      record.SampleKeys
	trainSize tagger.Size
	resources *resourcePlanner
}

func (p *planner) addDataset(d eval.Dataset, resources *resourcePlanner) error {
	if slices.ContainsFunc(p.description.Datasets, func(other eval.Dataset) bool { return other.Name == d.Name }) {
		return fmt.Errorf("duplicate dataset name %q; list each corpus, training size and layer once", d.Name)
	}
	protocol := cmp.Or(d.Protocol, &p.description.Protocol)
	if len(p.graph.jobs)+len(p.systems)*len(d.Folds)*len(protocol.Seeds) > maxJobCount {
		return fmt.Errorf("dataset %q: job count exceeds the limit of %d; split the study", d.Name, maxJobCount)
	}
	sample := &record.Sample{Sentences: d.Sentences, Folds: d.Folds}
	var gridErr error
	if slices.ContainsFunc(p.systems, func(s *system) bool { return s.grid != "" }) {
		sample.InnerFolds, gridErr = generateInnerFolds(sample, protocol)
	}
	// A learning curve's smallest size may be too small for a grid; the rest of the study still runs.
	if gridErr != nil && d.Sweep == eval.NoSweep {
		return fmt.Errorf("%s: %w", d.Name, gridErr)
	}
	dc := &datasetContext{
		name:      d.Name,
		index:     len(p.datasets),
		sweep:     d.Sweep,
		protocol:  protocol,
		keys:      sample.ComputeKeys(),
		trainSize: measureTrainSize(sample),
		resources: resources,
	}
	datasetPlan := record.DatasetPlan{SampleKey: p.graph.unsaved.addRecord(store.Samples, sample.Encode())}
	d.Digest = string(dc.keys.Content)
	d.Sentences = nil
	d.Folds = nil
	d.MissingReasons = map[string]string{}
	for _, s := range p.systems {
		reason := resources.checkRequiredResources(s.Spec, d.Sweep)
		if reason == nil && s.grid != "" {
			reason = gridErr
		}
		if reason != nil {
			d.MissingReasons[s.Name] = "not applicable: " + reason.Error()
			continue
		}
		runs, err := p.addRuns(s, dc)
		if err != nil {
			return err
		}
		datasetPlan.Runs = append(datasetPlan.Runs, runs...)
	}
	p.description.Datasets = append(p.description.Datasets, d)
	p.datasets = append(p.datasets, datasetPlan)
	p.samples = append(p.samples, func() (*record.Sample, error) { return sample, nil })
	return nil
}

// measureTrainSize returns the size of the first fold's training set, which approximates that of the other folds.
func measureTrainSize(sample *record.Sample) tagger.Size {
	data := dataset.Index(dataset.SelectSentences(sample.Sentences, sample.Folds[0].Train))
	return tagger.Size{Tokens: len(data.WordIDs), Types: data.Words.Len(), Tags: data.Tags.Len(), Sentences: data.Len()}
}

// addRuns adds the jobs of s for every fold and seed of a dataset.
func (p *planner) addRuns(s *system, dc *datasetContext) ([]record.Run, error) {
	seeds := dc.protocol.Seeds[:dc.protocol.CountSeeds(s.toEvalSystem())]
	var runs []record.Run
	for foldIndex := range dc.keys.Folds {
		for seedIndex, seed := range seeds {
			variant := trainingVariant{foldIndex: foldIndex, seed: seed}
			if len(seeds) > 1 {
				variant.nameSuffix = fmt.Sprintf(", seed %d", seed)
			}
			jobIndex, err := p.addTrainingJob(s.Spec, dc, variant)
			if err != nil {
				return nil, err
			}
			p.graph.jobs[jobIndex].IsScored = true
			run := record.Run{System: s.Name, FoldIndex: foldIndex, SeedIndex: seedIndex, JobIndex: jobIndex}
			if s.grid != "" {
				if err := p.addValidation(&run, s.Spec, dc); err != nil {
					return nil, err
				}
			}
			runs = append(runs, run)
		}
	}
	return runs, nil
}

// trainingVariant distinguishes the training jobs of one spec on one dataset.
type trainingVariant struct {
	foldIndex     int
	usesInnerFold bool
	seed          uint64
	nameSuffix    string
}

// addTrainingJob adds the job that trains spec, after its dependencies, and returns its index.
func (p *planner) addTrainingJob(spec *tagger.Spec, dc *datasetContext, variant trainingVariant) (int, error) {
	trainer := spec.Trainer
	job := record.Job{
		Kind:          record.TrainingJob,
		Name:          fmt.Sprintf("%s: %s, fold %d%s", dc.name, spec.Name, variant.foldIndex+1, variant.nameSuffix),
		Algorithm:     trainer.Name,
		Revision:      trainer.Revision,
		Settings:      maps.Clone(spec.Settings),
		Seed:          variant.seed,
		DatasetIndex:  dc.index,
		FoldIndex:     variant.foldIndex,
		UsesInnerFold: variant.usesInnerFold,
		StoresModel:   p.defaultMembers[trainer.Name],
	}
	if !trainer.Deterministic {
		// Folds that shared a seed would share their initial weights, and so underestimate seed variance.
		job.Seed += uint64(variant.foldIndex) * maxSeedCount
	}
	inputBytes, err := dc.resources.assignResources(&job, dc.sweep)
	if err != nil {
		return 0, err
	}
	if trainer.ListFiles != nil {
		for _, path := range trainer.ListFiles(job.Settings) {
			file, err := p.graph.files.describeFile(path)
			if err != nil {
				return 0, fmt.Errorf("%s: %w", spec.Name, err)
			}
			job.TrainerFiles = append(job.TrainerFiles, file)
		}
	}
	var memberKeys []store.Key
	for _, memberSpec := range spec.Members {
		index, err := p.addTrainingJob(memberSpec, dc, variant)
		if err != nil {
			return 0, err
		}
		member := &p.graph.jobs[index]
		member.IsMember = true
		member.StoresModel = true
		job.Members = append(job.Members, index)
		job.Dependencies = append(job.Dependencies, index)
		memberKeys = append(memberKeys, member.Key)
		inputBytes += member.Cost.Bytes / 2 // A loaded model has no optimiser state.
	}
	job.Cost = estimateTrainingCost(trainer, job.Settings, dc.trainSize)
	job.Cost.Bytes += inputBytes
	foldKeys := dc.keys.Folds
	if variant.usesInnerFold {
		foldKeys = dc.keys.InnerFolds
	}
	job.Key = job.ComputeTrainingKey(memberKeys, foldKeys[variant.foldIndex])
	return p.graph.addJob(job), nil
}

// jobOverheadSeconds is the estimated fixed cost of any job.
const jobOverheadSeconds = 0.001

// estimateTrainingCost returns the trainer's estimate, plus the cost of indexing
// the training words and storing the predictions.
func estimateTrainingCost(trainer *tagger.Trainer, settings tagger.Settings, size tagger.Size) record.Cost {
	var cost tagger.Cost
	if trainer.EstimateCost != nil {
		cost = trainer.EstimateCost(settings, size)
	}
	cost.Seconds += jobOverheadSeconds + 2e-7*float64(size.Tokens)
	cost.Bytes += 1<<20 + 16*int64(size.Tokens) + 100*int64(size.Types)
	return record.Cost{Seconds: cost.Seconds, Bytes: cost.Bytes}
}
