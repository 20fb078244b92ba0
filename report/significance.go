package report

import (
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/plots"
	"github.com/tagbench/tagbench/report/internal/table"
)

// pairColumns are the columns of the cells that buildPairCells returns.
var pairColumns = table.ParseColumns("tagger:Tagger", "other:Compared with", "lead:Difference (points, 95% CI)",
	"error_reduction:Relative error reduction (%)", "p:p", "p_holm:p (Holm)", "significant:Significant")

// buildPairCells returns the cells of the significance test of pair. referenceAccuracy is the accuracy of pair.B.
func (r *Report) buildPairCells(pair eval.Pair, referenceAccuracy float64) []table.Cell {
	return []table.Cell{
		table.NewText(r.getSystemName(pair.A)),
		table.NewText(r.getSystemName(pair.B)),
		newEstimateCell(pair.Difference),
		table.NewNumber(computeErrorReduction(referenceAccuracy+pair.Difference.Value, referenceAccuracy), 1),
		table.NewPValue(pair.P),
		table.NewPValue(pair.AdjustedP),
		table.NewBoolean(pair.Significant),
	}
}

// buildSignificanceNotes returns the notes of a table whose test is described by method.
func (r *Report) buildSignificanceNotes(method string) []string {
	notes := []string{method + " The last two columns are corrected for multiple comparisons; " +
		"the confidence intervals are not."}
	if r.hasSingleRunPair() {
		notes = append(notes, "Where a tagger's seed variance is unknown, a paired test within corpora compares "+
			"the trained models only, and reports no difference as significant.")
	}
	return notes
}

// buildSignificanceTables returns the tests on which the verdict is based, and any other tests.
func (r *Report) buildSignificanceTables() (primary *table.Table, supplementary []*table.Table) {
	const signedRankMethod = "Wilcoxon signed-rank test, with each corpus as one observation."
	overall := &r.analysis.Overall
	method := "Paired permutation test."
	if overall.IsGeneralisable {
		method = signedRankMethod
	} else if len(overall.Corpora) > 1 {
		method = "Paired test of mean accuracy, stratified by corpus; it does not generalise to other corpora."
		supplementary = append(supplementary, r.buildOverallTestsTable(overall.AcrossCorpora,
			"tests-across-corpora", "Signed-rank tests across corpora",
			signedRankMethod+" With this number of corpora, it cannot reach significance."))
	}
	if len(r.analysis.Corpora) > 1 {
		supplementary = append(supplementary, r.buildCorpusTestsTable())
	}
	primary = r.buildOverallTestsTable(overall.Ranking, "tests", "Pairwise comparisons"+r.describeScope(), method)
	return primary, supplementary
}

func (r *Report) buildOverallTestsTable(ranking eval.Ranking, name, title, method string) *table.Table {
	t := &table.Table{
		Name:           name,
		Title:          title,
		KeyColumnCount: 2,
		Columns:        pairColumns,
		Notes:          r.buildSignificanceNotes(method),
	}
	for _, pair := range ranking.Pairs {
		t.AddRow(r.buildPairCells(pair, r.getMeanAccuracy(pair.B))...)
	}
	return t
}

func (r *Report) buildCorpusTestsTable() *table.Table {
	t := &table.Table{
		Name:           "tests-by-corpus",
		Title:          "Pairwise comparisons by corpus",
		KeyColumnCount: 3,
		Columns:        slices.Concat(table.ParseColumns("corpus:Corpus"), pairColumns),
		Notes:          r.buildSignificanceNotes("Paired permutation tests; each corpus is one family of comparisons."),
	}
	for _, corpus := range r.analysis.Corpora {
		for _, pair := range corpus.Ranking.Pairs {
			cells := r.buildPairCells(pair, corpus.Scores[pair.B].All.Value)
			t.AddRow(slices.Insert(cells, 0, r.newCorpusCell(corpus))...)
		}
	}
	return t
}

// buildDifferenceFigure plots the difference between the two best systems on each corpus.
// It returns nil if fewer than two systems or corpora are compared.
func (r *Report) buildDifferenceFigure() *figure {
	overall := &r.analysis.Overall
	if len(overall.Corpora) < 2 || len(overall.Ranking.Order) < 2 {
		return nil
	}
	first := overall.Ranking.Order[0]
	second := overall.Ranking.Order[1]
	corpora := sliceutil.Filter(r.sortCorporaByGroup(), func(corpus *eval.ScoredDataset) bool {
		return slices.Contains(overall.Corpora, corpus)
	})
	title := fmt.Sprintf("Difference by corpus: %s minus %s", r.getSystemName(first), r.getSystemName(second))
	axis := plots.Axis{Label: "Difference in accuracy (percentage points), with 95% CI", HasZeroLine: true}
	chart := r.newCorpusDotPlot(title, axis, corpora)
	significant := plots.Series{Name: "significant after Holm correction", Style: 2}
	nonsignificant := plots.Series{Name: "not significant"}
	for rowIndex, corpus := range corpora {
		pairs := corpus.Ranking.Pairs
		pair := pairs[slices.IndexFunc(pairs, func(pair eval.Pair) bool {
			return pair.A == first && pair.B == second || pair.A == second && pair.B == first
		})]
		difference := pair.Difference
		if pair.A != first {
			difference = eval.Estimate{Value: -difference.Value, Low: -difference.High, High: -difference.Low}
		}
		chart.Rows[rowIndex].Value = table.NewSignedNumber(difference.Value).Text
		point := newDotPoint(r.formatCorpusLabel(corpus), rowIndex, difference)
		if pair.Significant {
			significant.Points = append(significant.Points, point)
		} else {
			nonsignificant.Points = append(nonsignificant.Points, point)
		}
	}
	chart.Series = []plots.Series{significant, nonsignificant}
	chart.Notes = r.buildFigureNotes(corpora)
	return &figure{"lead", chart}
}
