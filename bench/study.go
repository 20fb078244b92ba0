// Package bench runs studies. It expands corpora, taggers and a protocol into
// jobs, runs those whose results are not in a result directory, locally or on
// Slurm, and returns every prediction as an [eval.Results].
//
// A job's key is a hash of all its inputs, so running a study again resumes it,
// and changing a study reruns only the affected jobs.
package bench

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/bench/internal/studyfile"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/resource"
	"github.com/tagbench/tagbench/tagger"
)

// Study specifies a comparison: its corpora, taggers and protocol.
type Study struct {
	Title    string
	Corpora  []Corpus
	Taggers  []Tagger
	Protocol Protocol
	// Clusters and Vectors are the options for learning these resources from a corpus's Text.
	Clusters, Vectors tagger.Settings
	// Outputs are the tables and figures requested in addition to the standard ones.
	Outputs []eval.Output
	// Command is the command line that is recorded for reproducing the results.
	Command string
}

// Corpus is one source of tagged text.
type Corpus struct {
	// Name defaults to the stem of Path.
	Name string
	// Path is a file, a directory or a treebank name.
	Path string
	// Read specifies the options for reading Path.
	Read corpus.Options
	// Sentences, if set, are used instead of Path.
	Sentences []dataset.Sentence
	// Synthetic marks a synthetic language.
	Synthetic bool

	// Split, if set, overrides Protocol.Split.
	Split dataset.Split
	// Tokens, if set, overrides the protocol's sample size.
	Tokens *int

	// Group, Source, Annotation and Reference describe the corpus in reports.
	Group, Source, Annotation, Reference string
	// ReferenceAccuracy is a published accuracy in percent, or 0 for none.
	ReferenceAccuracy float64
	// Obtain is the download instruction that is shown if the corpus is missing.
	Obtain string
	// Coarse is the path of a mapping from tags to coarse tags. The default is the UPOS layer.
	Coarse string

	// Text lists files or directories of unlabelled text to learn clusters and vectors from.
	Text []string
	// Clusters, Vectors and Lexicon are the paths of precomputed resources.
	Clusters, Vectors, Lexicon string
}

// Tagger specifies one system of a study or, if Grid is set, one system for each grid point.
type Tagger struct {
	// Name defaults to Kind, the name of a trainer in the catalog.
	Name, Kind string
	Options    tagger.Settings
	// Grid maps option names to lists of values. Each combination is a system.
	Grid map[string][]string
}

// Validate returns the first error of the study that can be detected without reading a file.
func (s *Study) Validate(catalog tagger.Catalog) error {
	_, err := s.resolveSystems(catalog)
	return err
}

// resolveSystems validates the study without reading a file, and returns its systems.
// Each error carries the study-file key of the invalid setting, if there is one.
func (s *Study) resolveSystems(catalog tagger.Catalog) ([]*system, error) {
	if len(s.Corpora) == 0 {
		return nil, errors.New("missing corpus; a study requires at least one")
	}
	if len(s.Taggers) == 0 {
		return nil, errors.New("missing tagger; a study requires at least one")
	}
	if err := s.Protocol.validate(); err != nil {
		return nil, studyfile.WrapError("protocol", err)
	}
	if err := s.validateCorpora(); err != nil {
		return nil, err
	}
	for _, kind := range resource.Kinds {
		if err := s.validateLearnerSettings(kind); err != nil {
			return nil, studyfile.WrapError(kind.Name(), err)
		}
	}
	systems, err := expandTaggers(s.Taggers, catalog)
	if err != nil {
		return nil, err
	}
	return systems, s.validateOutputs(systems)
}

// formatTableKey returns the study-file key of one element of an array of tables.
func formatTableKey(array string, index int) string { return array + "." + strconv.Itoa(index) }

func (s *Study) validateCorpora() error {
	names := map[string]bool{}
	for i := range s.Corpora {
		c := &s.Corpora[i]
		err := c.validate(s.Protocol)
		if names[c.getName()] {
			err = studyfile.Errorf("name",
				"duplicate corpus name %q; list each corpus once, rename a file, or set names in a study file",
				c.getName())
		}
		if err != nil {
			return studyfile.WrapError(formatTableKey("corpus", i), err)
		}
		names[c.getName()] = true
	}
	return nil
}

func (c *Corpus) getName() string {
	if c.Name != "" {
		return c.Name
	}
	return corpus.GetSourceName(c.Path)
}

func (c *Corpus) validate(protocol Protocol) error {
	if c.Path == "" && (c.Sentences == nil || c.Name == "") {
		return errors.New("missing corpus path")
	}
	if !(0 <= c.ReferenceAccuracy && c.ReferenceAccuracy <= 100) {
		return studyfile.Errorf("reference_accuracy", "reference accuracy is %g, expected 0 to 100",
			c.ReferenceAccuracy)
	}
	if err := c.Read.Validate(); err != nil {
		return err
	}
	return protocol.applyOverrides(c).validateSampling()
}

// getResourcePath returns the path of the corpus's precomputed resource of kind, or "".
func (c *Corpus) getResourcePath(kind *resource.Kind) string {
	switch kind {
	case resource.Clusters:
		return c.Clusters
	case resource.Vectors:
		return c.Vectors
	case resource.Lexicon:
		return c.Lexicon
	}
	return ""
}

// getLearnerSettings returns the unresolved options for learning a resource of kind.
func (s *Study) getLearnerSettings(kind *resource.Kind) tagger.Settings {
	return map[*resource.Kind]tagger.Settings{resource.Clusters: s.Clusters, resource.Vectors: s.Vectors}[kind]
}

func (s *Study) validateLearnerSettings(kind *resource.Kind) error {
	if kind.Learner == nil {
		return nil
	}
	settings := s.getLearnerSettings(kind)
	if name, err := findInvalidOption(kind.Learner.Options, settings); err != nil {
		return studyfile.Errorf(name, "%s: %w", kind.Name(), err)
	}
	_, err := kind.Learner.ResolveSettings(settings)
	return err
}

// validateOutputs checks that output names are unique, and that outputs refer to existing systems.
func (s *Study) validateOutputs(systems []*system) error {
	var taggerNames []string
	for _, system := range systems {
		taggerNames = append(taggerNames, cmp.Or(system.grid, system.Name))
	}
	taggerNames = slices.Compact(taggerNames)
	checkReference := func(key, name string) error {
		hasName := func(s *system) bool { return name == s.Name || name == cmp.Or(s.grid, s.Name) }
		if slices.ContainsFunc(systems, hasName) {
			return nil
		}
		return studyfile.Errorf(key, "tagger %q is not in the study; expected one of %s",
			name, strings.Join(taggerNames, ", "))
	}
	outputNames := map[string]bool{}
	for i, output := range s.Outputs {
		var err error
		// Output names are file names, and some file systems are case-insensitive.
		foldedName := strings.ToLower(output.Name)
		if outputNames[foldedName] {
			err = studyfile.Errorf("name", "duplicate output name %q", output.Name)
		}
		outputNames[foldedName] = true
		for _, name := range output.Systems {
			err = cmp.Or(err, checkReference("systems", name))
		}
		if output.ReferenceSystem != "" {
			err = cmp.Or(err, checkReference("against", output.ReferenceSystem))
		}
		if err != nil {
			return studyfile.WrapError(formatTableKey("output", i), err)
		}
	}
	return nil
}
