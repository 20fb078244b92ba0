package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/statistics"
	"github.com/tagbench/tagbench/report/internal/table"
)

// verdict is the conclusion of a study. It claims only what the significance tests support.
type verdict struct {
	Headline          string
	Findings, Caveats []string
	// TrainIntroduction is a sentence that identifies the system and the corpus of TrainCommands.
	TrainIntroduction string
	TrainCommands     []string
}

// maxHeadlineSystemCount is the maximum number of systems listed in the headline.
const maxHeadlineSystemCount = 4

func (r *Report) buildVerdict() verdict {
	v := verdict{Caveats: r.buildCaveats()}
	if len(r.analysis.Overall.Ranking.Order) == 0 {
		v.Headline = "No tagger has completed every fold of a corpus, so no comparison is possible."
		return v
	}
	v.Headline = r.buildHeadline()
	// Each of these methods returns "" if it has no finding.
	findings := []string{
		r.describeBestAccuracy(),
		r.describeTopDifference(),
		r.describeOtherDifferences(),
		r.describeTrainingCost(),
		r.describeResultsByCorpus(),
		r.describeGridSelection(),
	}
	v.Findings = slices.DeleteFunc(findings, func(finding string) bool { return finding == "" })
	v.TrainIntroduction, v.TrainCommands = r.buildTrainCommands()
	return v
}

func (r *Report) buildHeadline() string {
	overall := &r.analysis.Overall
	tied := overall.Ranking.ListTiedSystems()
	bestName := r.getSystemName(tied[0])
	scope := "on " + overall.Corpora[0].Name
	if len(overall.Corpora) > 1 {
		scope = fmt.Sprintf("on average over %d corpora", len(overall.Corpora))
	}
	switch {
	case len(r.analysis.ListRankableSystems()) == 1:
		return bestName + " is the only tagger, so no comparison is possible."
	case len(overall.Ranking.Order) == 1:
		return "Only " + bestName + " has complete results, so no comparison is possible."
	case hasSignificantBest(overall.Ranking):
		return fmt.Sprintf("%s is the most accurate tagger %s.", bestName, scope)
	case len(tied) == 1:
		return fmt.Sprintf("%s scored highest %s, but a single training run cannot establish the best system.",
			bestName, scope)
	}
	others := r.joinSystemNames(tied[1:])
	if len(tied) > maxHeadlineSystemCount {
		others = fmt.Sprintf("%d other taggers", len(tied)-1)
	}
	return fmt.Sprintf("%s scored highest %s, but is not significantly different from %s.", bestName, scope, others)
}

// hasSignificantBest reports whether the first system of ranking is significantly more accurate than all others.
func hasSignificantBest(ranking eval.Ranking) bool {
	return len(ranking.ListTiedSystems()) == 1 && ranking.ListInconclusiveSystems() == nil
}

func (r *Report) describeBestAccuracy() string {
	overall := &r.analysis.Overall
	best := overall.Ranking.Order[0]
	accuracy := newEstimateCell(overall.EstimateAccuracy(best))
	finding := fmt.Sprintf("%s has an accuracy of %s%%", r.getSystemName(best), accuracy.Text)
	if interval := accuracy.FormatInterval(); interval != "" {
		finding += " (95% CI " + interval + ")"
	}
	if oov := overall.ComputeMean(best, oovAccuracy.getValue); !math.IsNaN(oov) {
		finding += fmt.Sprintf(" on all tokens and %.2f%% on OOV words", oov)
	}
	return finding + "."
}

// describeTopDifference reports the test between the two highest-ranked systems.
func (r *Report) describeTopDifference() string {
	overall := &r.analysis.Overall
	if len(overall.Ranking.Pairs) == 0 {
		return ""
	}
	pair := overall.Ranking.Pairs[0]
	secondName := r.getSystemName(pair.B)
	if pair.Difference.Value == 0 {
		return "Its accuracy equals that of " + secondName + "."
	}
	difference := newEstimateCell(pair.Difference)
	evidence := strings.Replace("Holm-adjusted p = "+table.NewPValue(pair.AdjustedP).Text, "= <", "<", 1)
	if interval := difference.FormatInterval(); interval != "" {
		evidence = "95% CI " + interval + "; " + evidence
	}
	if overall.IsGeneralisable {
		evidence = "across corpora, " + evidence
	}
	finding := fmt.Sprintf("The difference from %s, which ranks second, is %s percentage points (%s)",
		secondName, difference.Text, evidence)
	switch {
	case pair.Significant:
		reduction := computeErrorReduction(r.getMeanAccuracy(pair.A), r.getMeanAccuracy(pair.B))
		return finding + fmt.Sprintf(", a relative error reduction of %.1f%%.", reduction)
	case pair.SingleRun && pair.AdjustedP < statistics.Alpha:
		return finding + ". This holds for these trained models only, because seed variance is unknown."
	case pair.AdjustedP < statistics.Alpha:
		return finding + ", but the test favours " + secondName + ": the mean difference is due to a few corpora."
	}
	return finding + ". It is not significant, which does not imply that the two are equivalent."
}

// describeOtherDifferences reports the tests against the best system that the headline does not cover.
func (r *Report) describeOtherDifferences() string {
	ranking := r.analysis.Overall.Ranking
	tied := ranking.ListTiedSystems()
	inconclusive := ranking.ListInconclusiveSystems()
	worse := sliceutil.Filter(ranking.Order, func(system int) bool {
		return !slices.Contains(tied, system) && !slices.Contains(inconclusive, system)
	})
	var clauses []string
	if len(tied) > maxHeadlineSystemCount {
		clauses = append(clauses, "is not significantly different from "+r.joinSystemNames(tied[1:]))
	}
	if len(tied) > 1 && inconclusive != nil {
		clauses = append(clauses, "scored higher than "+r.joinSystemNames(inconclusive)+" in this training run")
	}
	if !hasSignificantBest(ranking) && len(worse) > 0 {
		clauses = append(clauses, "is significantly more accurate than "+r.joinSystemNames(worse))
	}
	if clauses == nil {
		return ""
	}
	return r.getSystemName(tied[0]) + " " + strings.Join(clauses, ". It ") + "."
}

// describeTrainingCost reports the best system's training CPU time or, if others
// are not significantly different from it, which of them trains fastest.
func (r *Report) describeTrainingCost() string {
	ranking := r.analysis.Overall.Ranking
	tied := ranking.ListTiedSystems()
	isMeasured := func(system int) bool { return !math.IsNaN(r.getTrainingSeconds(system)) }
	measured := sliceutil.Filter(tied, isMeasured)
	if len(measured) > 1 {
		return r.describeFastestSystem(tied, measured)
	}
	if len(tied) > 1 || len(measured) == 0 {
		return ""
	}
	finding := fmt.Sprintf("Training CPU time per fold is %s for %s",
		r.formatTrainingTime(tied[0]), r.getSystemName(tied[0]))
	if len(ranking.Order) > 1 && isMeasured(ranking.Order[1]) {
		finding += fmt.Sprintf(" and %s for %s",
			r.formatTrainingTime(ranking.Order[1]), r.getSystemName(ranking.Order[1]))
	}
	return finding + "."
}

// describeFastestSystem compares the training CPU times of measured, a subset of tied with at least two elements.
func (r *Report) describeFastestSystem(tied, measured []int) string {
	const toleranceRatio = 1.25 // Times within this ratio of the minimum are treated as equal.
	sorted := slices.SortedStableFunc(slices.Values(measured), func(a, b int) int {
		return cmp.Compare(r.getTrainingSeconds(a), r.getTrainingSeconds(b))
	})
	threshold := toleranceRatio * r.getTrainingSeconds(sorted[0])
	fastest := sliceutil.Filter(sorted, func(system int) bool { return r.getTrainingSeconds(system) <= threshold })
	slower := sorted[len(fastest):]
	candidates := r.getSystemName(tied[0]) + " and the taggers not significantly different from it"
	if len(tied) == 2 {
		candidates = r.joinSystemNames(tied)
	}
	if len(measured) < len(tied) {
		candidates += ", where measured"
	}
	minTime := r.formatTrainingTime(sorted[0])
	if len(slower) == 0 {
		return fmt.Sprintf("Training CPU time is similar for %s: about %s per fold.", candidates, minTime)
	}
	reference := slower[0]
	if slices.Contains(slower, tied[0]) {
		reference = tied[0]
	}
	verb := "has"
	if len(fastest) > 1 {
		verb = "have"
		minTime = "about " + minTime
	}
	claim := fmt.Sprintf("Of %s, %s %s the lowest", candidates, r.joinSystemNames(fastest), verb)
	if len(tied) == 2 {
		claim = r.getSystemName(fastest[0]) + " has the lower"
	}
	return fmt.Sprintf("%s training CPU time: %s per fold, compared with %s for %s.",
		claim, minTime, r.formatTrainingTime(reference), r.getSystemName(reference))
}

func (r *Report) formatTrainingTime(system int) string {
	return table.NewMeasurement(r.getTrainingSeconds(system)).Text + " s"
}

// describeResultsByCorpus counts the corpora on which one system is significantly more accurate than all others.
func (r *Report) describeResultsByCorpus() string {
	overall := &r.analysis.Overall
	if len(overall.Corpora) < 2 || len(overall.Ranking.Order) < 2 {
		return ""
	}
	bestCounts := make([]int, len(r.analysis.Entrants))
	undecidedCount := 0
	for _, corpus := range overall.Corpora {
		if hasSignificantBest(corpus.Ranking) {
			bestCounts[corpus.Ranking.Order[0]]++
		} else {
			undecidedCount++
		}
	}
	systems := sliceutil.Filter(r.analysis.ListRankableSystems(),
		func(system int) bool { return bestCounts[system] > 0 })
	if len(systems) == 0 {
		if r.hasSingleRunPair() {
			return ""
		}
		return "No tagger is significantly more accurate than all others on any individual corpus."
	}
	slices.SortStableFunc(systems, func(a, b int) int { return bestCounts[b] - bestCounts[a] })
	clauses := []string{fmt.Sprintf("%s is significantly more accurate than all other taggers on %d of the %d corpora",
		r.getSystemName(systems[0]), bestCounts[systems[0]], len(overall.Corpora))}
	for _, system := range systems[1:] {
		clauses = append(clauses, fmt.Sprintf("%s on %d", r.getSystemName(system), bestCounts[system]))
	}
	if undecidedCount == 0 {
		return joinList(clauses) + "."
	}
	return fmt.Sprintf("%s; on the remaining %d, no tagger is.", joinList(clauses), undecidedCount)
}

// describeGridSelection reports the selected configuration of the highest-ranked grid.
func (r *Report) describeGridSelection() string {
	overall := &r.analysis.Overall
	rank := slices.IndexFunc(overall.Ranking.Order, r.isTuned)
	if rank < 0 {
		return ""
	}
	tuned := overall.Ranking.Order[rank]
	selectionSet := "validation"
	if r.isSelectedOnTest() {
		selectionSet = "test"
	}
	selected := selectGridPoint(overall.Corpora, r.getGridPoints(tuned))
	return fmt.Sprintf(
		"The best configuration of %s on the %s sentences is %s; the tuned score accounts for model selection.",
		r.analysis.Entrants[tuned].Grid, selectionSet, r.getSystemName(selected))
}
