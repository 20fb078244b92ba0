package report

import (
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/eval"
)

// countSeeds returns the number of runs of system on each fold of corpus.
func (r *Report) countSeeds(corpus *eval.ScoredDataset, system int) int {
	return r.getProtocol(corpus).CountSeeds(r.analysis.Entrants[system].System)
}

// getSeedCountRange returns the minimum and maximum of countSeeds over the corpora. Both are 1 if there are none.
func (r *Report) getSeedCountRange(system int) (minCount, maxCount int) {
	var counts []int
	for _, corpus := range r.analysis.Corpora {
		counts = append(counts, r.countSeeds(corpus, system))
	}
	if counts == nil {
		return 1, 1
	}
	return slices.Min(counts), slices.Max(counts)
}

func (r *Report) getMaxSeedCount() int {
	maxCount := 1
	for system := range r.analysis.Entrants {
		_, count := r.getSeedCountRange(system)
		maxCount = max(maxCount, count)
	}
	return maxCount
}

// hasSingleRunPair reports whether any test on any corpus lacks an estimate of seed variance.
func (r *Report) hasSingleRunPair() bool {
	return slices.ContainsFunc(r.analysis.Corpora, func(corpus *eval.ScoredDataset) bool {
		return slices.ContainsFunc(corpus.Ranking.Pairs, func(pair eval.Pair) bool { return pair.SingleRun })
	})
}

// describeSeeds returns the method paragraph's sentences on the number of seeds of each system.
func (r *Report) describeSeeds() []string {
	var descriptions []string
	var imported []int
	systemsByDescription := map[string][]int{}
	for _, system := range r.analysis.ListRankableSystems() {
		if r.isImported(system) {
			imported = append(imported, system)
			continue
		}
		minCount, maxCount := r.getSeedCountRange(system)
		description := formatCount(maxCount, "seed", "seeds")
		if minCount < maxCount {
			description = fmt.Sprintf("%d to %s, depending on the number of folds", minCount, description)
		}
		if systemsByDescription[description] == nil {
			descriptions = append(descriptions, description)
		}
		systemsByDescription[description] = append(systemsByDescription[description], system)
	}
	sentences := []string{"All taggers were trained and tested on the same sentences."}
	for _, description := range descriptions {
		names := r.joinSystemNames(systemsByDescription[description])
		if len(descriptions) == 1 && imported == nil {
			names = "each tagger"
		}
		sentences = append(sentences, fmt.Sprintf("We trained %s with %s.", names, description))
	}
	if imported != nil {
		sentences = append(sentences,
			"For "+r.joinSystemNames(imported)+", we imported one set of predictions per fold.")
	}
	return sentences
}

// describeSeedVariance returns the method paragraph's sentences on how the tests include seed variance.
func (r *Report) describeSeedVariance() []string {
	var sources []string
	for _, corpus := range r.analysis.Corpora {
		for _, pair := range corpus.Ranking.Pairs {
			if pair.VarianceSource != "" {
				sources = append(sources, string(pair.VarianceSource))
			}
		}
	}
	slices.Sort(sources)
	var sentences []string
	if len(sources) > 0 {
		sentences = append(sentences, "Where training is stochastic or the folds are blocks of text, "+
			"a difference also had to be significant in a t-test that includes the variance between "+
			joinList(slices.Compact(sources))+"; the CI of the difference includes that variance.")
	}
	if r.hasSingleRunPair() {
		sentences = append(sentences, "Tests based on a single training run do not account for seed variance, "+
			"so they compare the trained models, not the taggers.")
	}
	return sentences
}
