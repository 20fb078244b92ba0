package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/report/internal/table"
)

// countColumns precede the scores in the accuracy table. Columns with IsSecondary
// would otherwise displace the scores from a narrow viewport.
var countColumns = []table.Column{
	{Key: "tags", Label: "Tags"},
	{Key: "tokens", Label: "Tokens", IsSecondary: true},
	{Key: "test_tokens", Group: "Test tokens", Label: "Total", IsSecondary: true},
	{Key: "oov_tokens", Group: "Test tokens", Label: "OOV", IsSecondary: true},
	{Key: "oov_rate", Group: "Test tokens", Label: "OOV %", IsSecondary: true},
}

const oovRateNote = "OOV % is the percentage of the test tokens that are OOV."

func newOOVRateCell(corpus *eval.ScoredDataset) table.Cell {
	return table.NewPercentage(corpus.OOVTokens, corpus.TestTokens)
}

func (r *Report) buildAccuracyTable(v view) *table.Table {
	columns := slices.Clone(countColumns)
	for _, name := range r.getSystemNames(v.systems) {
		columns = append(columns,
			table.Column{Key: name + " accuracy", Group: name, Label: "All"},
			table.Column{Key: name + " oov_accuracy", Group: name, Label: "OOV"})
	}
	v = v.applyDefaults("accuracy", "Accuracy (%) by corpus")
	t := r.buildCorpusTable(v, columns, func(corpus *eval.ScoredDataset) []table.Cell {
		cells := []table.Cell{
			table.NewInteger(corpus.Tags), table.NewInteger(corpus.Tokens),
			table.NewInteger(corpus.TestTokens), table.NewInteger(corpus.OOVTokens), newOOVRateCell(corpus),
		}
		oovCells := buildMetricCells(corpus, v.systems, oovAccuracy)
		table.MarkBest(oovCells)
		for i, cell := range buildAccuracyCells(corpus, v.systems) {
			cells = append(cells, cell, oovCells[i])
		}
		return cells
	})
	addMeanRow(t, t.KeyColumnCount+len(countColumns))
	t.Notes = append([]string{oovNote, oovRateNote, "Accuracy is pooled over folds."}, r.buildSystemNotes(v.systems)...)
	return t.OmitEmptyColumns()
}

func buildMetricCells(corpus *eval.ScoredDataset, systems []int, m accuracyMetric) []table.Cell {
	cells := make([]table.Cell, len(systems))
	for i, system := range systems {
		cells[i] = table.NewNumber(m.getValue(&corpus.Scores[system]), 2)
	}
	return cells
}

// buildAccuracyCells returns the accuracy of each of systems on corpus. It marks the
// best, and those that are not significantly different from it.
func buildAccuracyCells(corpus *eval.ScoredDataset, systems []int) []table.Cell {
	cells := buildMetricCells(corpus, systems, overallAccuracy)
	bestIndex := table.MarkBest(cells)
	if bestIndex < 0 {
		return cells
	}
	for _, pair := range corpus.Ranking.Pairs {
		if i := slices.Index(systems, pair.B); i >= 0 && pair.A == systems[bestIndex] {
			cells[i].IsTied = pair.IsTied() && !cells[i].IsBest
		}
	}
	return cells
}

// addMeanRow adds the means of Columns[firstColumn:] as a footer to a table from buildCorpusTable
// that has at least two rows. The mean of a column with a missing value is missing.
func addMeanRow(t *table.Table, firstColumn int) {
	if len(t.Rows) < 2 {
		return
	}
	means := make([]table.Cell, len(t.Columns))
	means[t.KeyColumnCount-1] = table.NewText("Mean")
	for i := firstColumn; i < len(means); i++ {
		sum := 0.0
		for _, row := range t.Rows {
			sum += row[i].Value
		}
		means[i] = table.NewNumber(sum/float64(len(t.Rows)), 2)
	}
	t.FooterRows = append(t.FooterRows, means)
}

// buildSystemColumns returns one column for each of systems, with the key "NAME keySuffix".
func (r *Report) buildSystemColumns(systems []int, keySuffix string) []table.Column {
	var columns []table.Column
	for _, name := range r.getSystemNames(systems) {
		columns = append(columns, table.Column{Key: name + " " + keySuffix, Label: name})
	}
	return columns
}

func (r *Report) buildErrorRatesTable(v view) *table.Table {
	v = v.applyDefaults("", "Error rate (%)")
	columns := r.buildSystemColumns(v.systems, "error_rate")
	t := r.buildCorpusTable(v, columns, func(corpus *eval.ScoredDataset) []table.Cell {
		cells := buildAccuracyCells(corpus, v.systems)
		for i, accuracy := range cells {
			cells[i] = table.NewNumber(100-accuracy.Value, 2)
			cells[i].IsBest = accuracy.IsBest
			cells[i].IsTied = accuracy.IsTied
		}
		return cells
	})
	addMeanRow(t, t.KeyColumnCount)
	t.Notes = r.buildSystemNotes(v.systems)
	return t.OmitEmptyColumns()
}

func (r *Report) buildReferenceGapTable(v view) *table.Table {
	v = v.applyDefaults("", "Difference from a published reference accuracy (percentage points)")
	corpusColumns := table.ParseColumns("tags:Tags", "tokens:Tokens", "reference_accuracy:Reference accuracy (%)")
	columns := slices.Concat(corpusColumns, r.buildSystemColumns(v.systems, "gap"))
	t := r.buildCorpusTable(v, columns, func(corpus *eval.ScoredDataset) []table.Cell {
		reference := cmp.Or(corpus.ReferenceAccuracy, math.NaN())
		var differences []table.Cell
		for _, system := range v.systems {
			differences = append(differences, table.NewSignedNumber(corpus.Scores[system].All.Value-reference))
		}
		table.MarkBest(differences)
		cells := []table.Cell{
			table.NewInteger(corpus.Tags), table.NewInteger(corpus.Tokens), table.NewNumber(reference, 2),
		}
		return append(cells, differences...)
	})
	referenceIndex := t.KeyColumnCount + len(corpusColumns) - 1
	t.Rows = slices.DeleteFunc(t.Rows, func(row []table.Cell) bool { return math.IsNaN(row[referenceIndex].Value) })
	t.Notes = append(r.buildSystemNotes(v.systems),
		"Only corpora with a reference accuracy in the study file are shown. "+
			"Reference accuracies were not measured on these folds, so no significance test applies.")
	return t.OmitEmptyColumns()
}

// buildScoresTable returns the confidence intervals and standard deviations of each ranked system on each corpus.
func (r *Report) buildScoresTable() *table.Table {
	t := &table.Table{
		Name:           "scores",
		Title:          "Accuracy (%), with 95% CI and standard deviations",
		KeyColumnCount: 2,
		Columns: table.ParseColumns("corpus:Corpus", "tagger:Tagger",
			"accuracy:All, pooled", "oov_accuracy:OOV, pooled", "test_tokens:Test tokens", "oov_tokens:OOV test tokens",
			"fold_mean:Mean over folds", "fold_sd:SD over folds", "seed_sd:SD over seeds"),
	}
	for _, corpus := range r.analysis.Corpora {
		for _, system := range corpus.Ranking.Order {
			score := &corpus.Scores[system]
			t.AddRow(
				r.newCorpusCell(corpus), table.NewText(r.getSystemName(system)),
				newEstimateCell(score.All), newEstimateCell(score.OOV),
				table.NewInteger(corpus.TestTokens), table.NewInteger(corpus.OOVTokens),
				table.NewNumber(score.FoldMean, 2), table.NewNumber(score.FoldSD, 2), table.NewNumber(score.SeedSD, 2),
			)
		}
	}
	return t
}
