package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/statistics"
)

// minSentenceCount is the number of test sentences below which the verdict warns of low statistical power.
const minSentenceCount = 30

// buildCaveats returns the limitations of the verdict.
func (r *Report) buildCaveats() []string {
	var caveats []string
	if r.isFullySynthetic() {
		caveats = []string{syntheticStudyNote}
	} else {
		caveats = r.buildCorpusCaveat("The data includes synthetic languages: %s.",
			func(corpus *eval.ScoredDataset) bool { return corpus.Synthetic })
	}
	caveats = append(caveats, r.describeMissingScores(r.analysis.Corpora, r.analysis.ListRankableSystems())...)
	if len(r.analysis.Overall.Ranking.Order) < 2 {
		return caveats
	}
	return slices.Concat(caveats, r.buildScopeCaveats(), r.buildDataCaveats(), r.buildComparabilityCaveats())
}

// buildCorpusCaveat returns the format string applied to the names of the corpora
// that satisfy predicate, or nil if none does.
func (r *Report) buildCorpusCaveat(format string, predicate func(*eval.ScoredDataset) bool) []string {
	names := r.findCorpusNames(predicate)
	if names == nil {
		return nil
	}
	return []string{fmt.Sprintf(format, joinCorpusNames(names))}
}

// buildScopeCaveats reports the systems and corpora to which the verdict does not apply.
func (r *Report) buildScopeCaveats() []string {
	overall := &r.analysis.Overall
	var caveats []string
	excludedSystems := sliceutil.Filter(r.analysis.ListRankableSystems(), func(system int) bool {
		return !slices.Contains(overall.Ranking.Order, system)
	})
	excludedCorpora := r.findCorpusNames(func(corpus *eval.ScoredDataset) bool {
		return !slices.Contains(overall.Corpora, corpus)
	})
	if excluded := slices.Concat(r.getSystemNames(excludedSystems), excludedCorpora); len(excluded) > 0 {
		caveats = append(caveats, "The verdict excludes "+joinList(excluded)+", so that all means cover the same data.")
	}
	if len(overall.Corpora) > 1 && !overall.IsGeneralisable {
		caveats = append(caveats, fmt.Sprintf(
			"The result holds for these %d corpora only: they are too few for a test across corpora.",
			len(overall.Corpora)))
	}
	return caveats
}

// buildDataCaveats reports limitations of the test data.
func (r *Report) buildDataCaveats() []string {
	return slices.Concat(
		r.buildCorpusCaveat(
			"Fewer than "+formatInteger(minSentenceCount)+" sentences of %s were tested, so statistical power is low.",
			func(corpus *eval.ScoredDataset) bool {
				return corpus.Unit == "sentence" && corpus.UnitCount < minSentenceCount
			}),
		r.buildCorpusCaveat(
			"More than 1%% of the test text of %s also occurs in the training data, which inflates every accuracy.",
			func(corpus *eval.ScoredDataset) bool { return 100*corpus.DuplicateTokens > corpus.TestTokens }),
		r.buildCorpusCaveat(
			"Too few documents of %s were tested to resample them, so the confidence intervals of accuracy treat "+
				"sentences as independent; with three or more folds, the tests use the variance between folds.",
			func(corpus *eval.ScoredDataset) bool {
				return corpus.Unit == "sentence" && r.getProtocol(corpus).Split == "document"
			}),
		r.buildCorpusCaveat(
			"The tags of %s were assigned automatically, so accuracy measures agreement with another tagger.",
			func(corpus *eval.ScoredDataset) bool {
				return strings.Contains(strings.ToLower(corpus.Annotation), "auto")
			}),
	)
}

// buildComparabilityCaveats reports limitations in how the ranked systems were chosen, trained and tuned.
func (r *Report) buildComparabilityCaveats() []string {
	systems := r.analysis.Overall.Ranking.Order
	var caveats []string
	hasUnequalResources := slices.ContainsFunc(systems, func(system int) bool {
		return !slices.Equal(r.getResources(system), r.getResources(systems[0]))
	})
	if hasUnequalResources {
		caveats = append(caveats, "External resources were unequal. "+r.describeResources(systems)[0]+
			" Compare the taggers without them as well.")
	}
	hasUnequalTuning := slices.ContainsFunc(systems, func(system int) bool {
		return r.countConfigurations(system) != r.countConfigurations(systems[0])
	})
	if hasUnequalTuning {
		caveats = append(caveats, r.describeUnequalTuning(systems))
	}
	if imported := sliceutil.Filter(systems, r.isImported); len(imported) > 0 {
		caveats = append(caveats, "The predictions of "+r.joinSystemNames(imported)+
			" were imported, so their training data, resources and tuning cannot be verified.")
	}
	isBaseline := func(system int) bool { return r.analysis.Entrants[system].Tagger == "baseline" }
	if !slices.ContainsFunc(systems, isBaseline) {
		caveats = append(caveats, "The most-frequent-tag baseline is not in the comparison.")
	}
	if r.isSelectedOnTest() {
		caveats = append(caveats, "This study has no validation scores, so grid configurations were selected "+
			"on other partitions of the test data; rerun the study.")
	}
	if r.hasSingleRunPair() {
		caveats = append(caveats, fmt.Sprintf("With one seed and fewer than %d folds, seed variance is unknown, "+
			"so a test on one corpus compares trained models, not taggers; "+
			"use more folds, or more seeds for a tagger that is not imported.", statistics.MinVarianceFolds))
	}
	return caveats
}

func (r *Report) describeUnequalTuning(systems []int) string {
	var clauses []string
	for _, system := range systems {
		if count := r.countConfigurations(system); count > 1 {
			clauses = append(clauses, fmt.Sprintf("%d configurations for %s", count, r.getSystemName(system)))
		}
	}
	return "Tuning budgets were unequal: the study evaluated " + joinList(clauses) + ", and one for any other tagger."
}
