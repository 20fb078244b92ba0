package report

import (
	"cmp"
	"slices"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/report/internal/table"
)

// computeTestAccuracy returns the mean accuracy of system over corpora, or NaN if a score is missing.
func computeTestAccuracy(corpora []*eval.ScoredDataset, system int) float64 {
	return (&eval.Overall{Corpora: corpora}).ComputeMean(system, overallAccuracy.getValue)
}

// computeValidationAccuracy returns the mean validation accuracy of system over corpora, or NaN if one is missing.
func computeValidationAccuracy(corpora []*eval.ScoredDataset, system int) float64 {
	getAccuracy := func(score *eval.Score) float64 { return score.Validation.Percent() }
	return (&eval.Overall{Corpora: corpora}).ComputeMean(system, getAccuracy)
}

// sortByTestAccuracy returns systems in descending order of their mean accuracy over corpora.
func sortByTestAccuracy(corpora []*eval.ScoredDataset, systems []int) []int {
	return slices.SortedStableFunc(slices.Values(systems), func(a, b int) int {
		return cmp.Compare(computeTestAccuracy(corpora, b), computeTestAccuracy(corpora, a))
	})
}

// selectGridPoint returns the point with the highest validation accuracy or,
// in a stored study without validation scores, the highest test accuracy.
func selectGridPoint(corpora []*eval.ScoredDataset, points []int) int {
	return slices.MaxFunc(sortByTestAccuracy(corpora, points), func(a, b int) int {
		// NaN compares equal to NaN, and MaxFunc returns the first of equal elements.
		return cmp.Compare(computeValidationAccuracy(corpora, a), computeValidationAccuracy(corpora, b))
	})
}

// isSelectedOnTest reports whether any grid lacks validation scores, as in a study stored without them.
func (r *Report) isSelectedOnTest() bool {
	return slices.ContainsFunc(r.analysis.Corpora, func(corpus *eval.ScoredDataset) bool {
		return slices.ContainsFunc(corpus.Scores, func(score eval.Score) bool { return score.SelectedOnTest })
	})
}

func (r *Report) buildGridsTable() *table.Table {
	t := &table.Table{
		Name:           "grids",
		Title:          "Grid search results",
		KeyColumnCount: 2,
		Columns: table.ParseColumns("grid:Grid", "tagger:Tagger", "accuracy:Mean accuracy (%)", "corpora:Corpora",
			"held_out:Held out from selection", "validation_accuracy:Validation accuracy (%)"),
		Notes: []string{"The maximum of several test scores is biased upwards. Report the tuned row."},
	}
	for tuned, entry := range r.analysis.Entrants {
		if !r.isTuned(tuned) {
			continue
		}
		corpora := sliceutil.Filter(r.analysis.Corpora, func(corpus *eval.ScoredDataset) bool {
			return corpus.Scores[tuned].IsComplete()
		})
		for _, system := range append([]int{tuned}, sortByTestAccuracy(corpora, r.getGridPoints(tuned))...) {
			t.AddRow(
				table.NewText(entry.Grid), table.NewText(r.getSystemName(system)),
				table.NewNumber(computeTestAccuracy(corpora, system), 2), table.NewInteger(len(corpora)),
				table.NewBoolean(system == tuned), table.NewNumber(computeValidationAccuracy(corpora, system), 2),
			)
		}
	}
	return t
}
