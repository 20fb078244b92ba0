// Package eval computes every score, confidence interval and significance test. Evaluate
// scores one model or one file of predictions; Analyse compares the systems of a study.
package eval

import (
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// Results holds a study's configuration and every prediction. All scores are computed from it.
type Results struct {
	Title      string
	Protocol   Protocol
	Provenance Provenance
	Systems    []System
	Datasets   []Dataset
	// Outputs are the tables and figures requested in addition to the standard ones.
	Outputs []Output
}

// Protocol describes the sampling, folds and seeds of a study.
type Protocol struct {
	// Split is cv, document, contiguous or official.
	Split string
	// Tokens is the requested sample size; 0 means that corpora are not subsampled.
	Tokens int
	// Folds is the number of folds generated, and RunFolds the number run.
	Folds, RunFolds int
	// Seed is the seed of the samples and folds. A system is trained with Seeds[:CountSeeds(system)].
	Seed  uint64
	Seeds []uint64
	// AutoSeeds is set if the study does not specify the number of seeds.
	AutoSeeds bool `json:",omitempty"`
}

// CountSeeds returns the number of runs that system has on each fold.
func (p *Protocol) CountSeeds(system System) int {
	if system.IsImported() || p.AutoSeeds && system.Deterministic {
		return 1
	}
	return max(1, len(p.Seeds))
}

// Provenance records the build and command that produced a result directory.
type Provenance struct {
	Version, InstructionSet string
	// Command is the POSIX shell command that reproduces the results.
	Command string
}

// System is a tagger with its settings, under a name that is unique in the study.
type System struct {
	Name, Tagger string
	Settings     tagger.Settings
	// Grid is the name of the hyperparameter grid that contains the system, if any.
	Grid string
	// Deterministic is set if the predictions do not depend on the seed.
	Deterministic bool `json:",omitempty"`
	// TrainArguments select this system in the train command. They are nil if that command does not support the system.
	TrainArguments []string `json:",omitempty"`
}

// ImportedTagger is the Tagger of a system whose predictions were generated outside tagbench.
const ImportedTagger = "imported"

// IsImported reports whether the system's predictions were generated outside tagbench.
func (s System) IsImported() bool { return s.Tagger == ImportedTagger }

// ResourceSource describes how the train command obtains one resource.
type ResourceSource struct {
	// Path is the resource's file.
	Path string
	// LearnArguments, if set, are the arguments of the tagbench command that writes Path.
	LearnArguments []string `json:",omitempty"`
}

// Sweep identifies the independent variable of a series of datasets that are derived from one corpus.
type Sweep string

// The sweeps. Only datasets with NoSweep are included in comparisons across corpora.
const (
	NoSweep          Sweep = ""
	LearningCurve    Sweep = "learning-curve"
	GranularitySweep Sweep = "granularity"
)

// Dataset is the sample of one corpus, its folds, and the runs on them.
type Dataset struct {
	// Name is unique in the study. Corpus equals it, except in a sweep's datasets.
	Name, Corpus string
	Sweep        Sweep
	// Layer is the tag layer that was read.
	Layer string
	// Protocol is nil unless the corpus overrides the split or the sample size.
	Protocol *Protocol `json:",omitempty"`
	// Group, Source, Annotation and Reference describe the corpus as the study file does.
	Group, Source, Annotation, Reference string
	// ReferenceAccuracy is a published accuracy in percent, or 0 for none.
	ReferenceAccuracy float64
	// Synthetic marks a synthetic language.
	Synthetic bool
	// BelowSampleSize marks a corpus that is smaller than the requested sample size, and is therefore not subsampled.
	BelowSampleSize bool
	// Digest identifies the sample's words and tags.
	Digest string
	// CorpusTokens and CorpusTags describe the whole corpus, before sampling.
	CorpusTokens, CorpusTags int
	// CoarseTagCounts counts the sample's tokens by coarse tag; it is nil if there is no mapping.
	CoarseTagCounts map[string]int
	// TrainArguments are the train command's arguments for reading this corpus. They are nil if the corpus has no file.
	TrainArguments []string `json:",omitempty"`
	// ResourceSources maps each name in Run.Resources to the source of that resource.
	ResourceSources map[string]ResourceSource `json:",omitempty"`

	Sentences []dataset.Sentence
	// Folds are the folds that were scheduled to run.
	Folds []dataset.Fold
	// Runs are the finished runs. A system may be scored only if it has one
	// for every fold and seed.
	Runs []Run
	// MissingReasons maps the name of a system that lacks runs to the reason.
	MissingReasons map[string]string
}

// Run holds one system's predictions for one fold with one seed.
type Run struct {
	System string
	// Fold indexes Dataset.Folds, and Seed indexes Protocol.Seeds.
	Fold, Seed int
	// Predicted has one tag for each token of the fold's test sentences, in order.
	Predicted []string
	// Resources lists the system's inputs other than its training sentences:
	// clusters, vectors or lexicon.
	Resources []string
	// TrainSeconds and TagSeconds are CPU times; all three costs are 0 for imported predictions.
	TrainSeconds, TagSeconds float64
	ModelBytes               int64
	// Validation is a grid point's score on validation sentences, which are disjoint from the fold's test set, by a
	// model trained on neither set. ValidationSeconds is the CPU time of the additional training run, if any.
	Validation        Count
	ValidationSeconds float64
}

// Output requests one table or figure.
type Output struct {
	// Name is the stem of its files, and Kind selects its content.
	Name, Kind, Title string
	// Systems lists the systems or grids shown, in order; empty means all.
	Systems []string
	// ReferenceSystem is the name of the system that the others are compared with or that is
	// highlighted, for the kinds that have one.
	ReferenceSystem string
}
