package bench

import (
	"cmp"
	"slices"

	"github.com/tagbench/tagbench/bench/internal/studyfile"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/statistics"
)

// Protocol specifies how corpora are sampled and split. Start from DefaultProtocol.
type Protocol struct {
	Split dataset.Split
	// Tokens is the sample size, or 0 for the whole corpus. Nil means
	// DefaultTokenCount or, for an official split, the whole corpus.
	Tokens *int
	// Folds is the number of folds that are generated.
	Folds int
	// RunFolds is the number of leading folds that are run, or 0 for all.
	RunFolds int
	// Seed determines the samples and folds, and is the first training seed.
	Seed uint64
	// Seeds is the number of training runs of each tagger, with seeds Seed, Seed+1 and so on, or AutoSeeds.
	Seeds int
	// Curve lists the training sizes, in tokens, of a learning curve.
	Curve []int
	// Granularity lists the tag layers to compare on each corpus's sample, or only AutoGranularity.
	Granularity []string
}

// DefaultTokenCount is the sample size of a protocol that sets none.
const DefaultTokenCount = 50_000

// AutoSeeds is the value of Protocol.Seeds that selects the minimum seed count for estimating seed
// variance: 3 for one fold, 2 for up to four, and 1 for more folds or for a deterministic tagger.
const AutoSeeds = -1

// AutoGranularity selects UPOS and then increasing numbers of a corpus's features, the most frequent first.
const AutoGranularity = "auto"

// The size limits of a study.
const (
	maxFoldCount      = 1000
	maxSeedCount      = 1000
	maxJobCount       = 1_000_000
	maxGridPointCount = 10_000
)

// DefaultProtocol returns ten-fold cross-validation with AutoSeeds.
func DefaultProtocol() Protocol {
	return Protocol{Split: dataset.SplitCV, Folds: 10, Seed: 1, Seeds: AutoSeeds}
}

func (p Protocol) validate() error {
	if err := p.validateSampling(); err != nil {
		return err
	}
	switch {
	case p.Folds < 2 || p.Folds > maxFoldCount:
		return studyfile.Errorf("folds",
			"fold count is %d, expected 2 to %d; to run only one fold, set the number of folds to run",
			p.Folds, maxFoldCount)
	case p.RunFolds < 0 || p.RunFolds > p.Folds:
		return studyfile.Errorf("run_folds",
			"number of folds to run is %d, expected 1 to %d, or 0 for all", p.RunFolds, p.Folds)
	case p.Seeds != AutoSeeds && (p.Seeds < 1 || p.Seeds > maxSeedCount):
		return studyfile.Errorf("seeds", "seed count is %d, expected 1 to %d", p.Seeds, maxSeedCount)
	}
	for _, size := range p.Curve {
		if size < 1 {
			return studyfile.Errorf("curve", "learning curve size is %d, expected at least 1 token", size)
		}
	}
	return p.validateGranularity()
}

// validateSampling checks the fields that a corpus can override.
func (p Protocol) validateSampling() error {
	switch p.Split {
	case dataset.SplitCV, dataset.SplitDocument, dataset.SplitContiguous, dataset.SplitOfficial:
	default:
		return studyfile.Errorf("split",
			"unknown split %q; expected one of cv, document, contiguous, official", p.Split)
	}
	if p.Tokens != nil && *p.Tokens < 0 {
		return studyfile.Errorf("tokens", "token count is %d, expected a positive number, or 0 for all", *p.Tokens)
	}
	return nil
}

func (p Protocol) hasAutoGranularity() bool {
	return slices.Equal(p.Granularity, []string{AutoGranularity})
}

func (p Protocol) validateGranularity() error {
	if p.hasAutoGranularity() {
		return nil
	}
	for _, layer := range p.Granularity {
		if layer == AutoGranularity || layer == "" {
			return studyfile.Errorf("granularity", "granularity is %q, expected auto or a list of tag layers",
				p.Granularity)
		}
		if err := (corpus.Options{Layer: layer}).Validate(); err != nil {
			return studyfile.WrapError("granularity", err)
		}
	}
	return nil
}

// applyOverrides returns p with the split and sample size of c, where c sets them.
func (p Protocol) applyOverrides(c *Corpus) Protocol {
	p.Split = cmp.Or(c.Split, p.Split)
	p.Tokens = cmp.Or(c.Tokens, p.Tokens)
	return p
}

// resolveDefaults returns p with explicit sample size, fold counts and seeds.
func (p Protocol) resolveDefaults() eval.Protocol {
	resolved := eval.Protocol{
		Split:     string(p.Split),
		Tokens:    DefaultTokenCount,
		Folds:     p.Folds,
		RunFolds:  cmp.Or(p.RunFolds, p.Folds),
		Seed:      p.Seed,
		AutoSeeds: p.Seeds == AutoSeeds,
	}
	if p.Split == dataset.SplitOfficial {
		resolved.Tokens = 0
		resolved.Folds = 1
		resolved.RunFolds = 1
	}
	if p.Tokens != nil {
		resolved.Tokens = *p.Tokens
	}
	seedCount := p.Seeds
	if resolved.AutoSeeds {
		seedCount = statistics.CountAutoSeeds(resolved.RunFolds)
	}
	for i := range seedCount {
		resolved.Seeds = append(resolved.Seeds, p.Seed+uint64(i))
	}
	return resolved
}
