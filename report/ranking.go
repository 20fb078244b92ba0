package report

import (
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/plots"
	"github.com/tagbench/tagbench/report/internal/table"
)

// buildRankingTable returns one row for each ranked system, in descending order of accuracy.
func (r *Report) buildRankingTable() *table.Table {
	overall := &r.analysis.Overall
	t := &table.Table{
		Name:           "ranking",
		Title:          "Accuracy (%)" + r.describeScope(),
		KeyColumnCount: 1,
		Columns: table.ParseColumns("tagger:Tagger", "accuracy:All (95% CI)", "oov_accuracy:OOV",
			"train_core_seconds:Training CPU time (s)", "verdict:Compared with the best system"),
	}
	for _, system := range overall.Ranking.Order {
		t.AddRow(
			table.NewText(r.getSystemName(system)),
			newEstimateCell(overall.EstimateAccuracy(system)),
			table.NewNumber(overall.ComputeMean(system, oovAccuracy.getValue), 2),
			table.NewMeasurement(r.getTrainingSeconds(system)),
			table.NewText(describeRank(overall.Ranking, system)),
		)
	}
	if len(overall.Corpora) == 1 {
		corpus := overall.Corpora[0]
		t.Notes = append(t.Notes, fmt.Sprintf("%s with %s; %s, of which %s OOV (%s%%).",
			formatCount(corpus.Tokens, "token", "tokens"), formatCount(corpus.Tags, "tag", "tags"),
			formatCount(corpus.TestTokens, "test token", "test tokens"),
			formatInteger(corpus.OOVTokens), newOOVRateCell(corpus).Text))
	}
	t.Notes = append(t.Notes, oovNote)
	return t
}

// describeRank returns the outcome of the test of system against the first system of ranking.
func describeRank(ranking eval.Ranking, system int) string {
	switch {
	case system == ranking.Order[0] && ranking.ListInconclusiveSystems() != nil:
		return "highest score"
	case system == ranking.Order[0]:
		return "best system"
	case slices.Contains(ranking.ListInconclusiveSystems(), system):
		return "lower in this training run"
	case slices.Contains(ranking.ListTiedSystems(), system):
		return "not significantly different"
	}
	return "significantly worse"
}

// buildRankingFigure plots each ranked system's mean accuracy. It returns nil if no system is ranked.
func (r *Report) buildRankingFigure() *figure {
	overall := &r.analysis.Overall
	if len(overall.Ranking.Order) == 0 {
		return nil
	}
	chart := &plots.DotPlot{
		Title: r.formatTitle("Accuracy" + r.describeScope()),
		X:     plots.Axis{Label: "Accuracy (%), with 95% CI", IsPercentage: true},
	}
	for rowIndex, system := range overall.Ranking.Order {
		accuracy := overall.EstimateAccuracy(system)
		series := r.newSeries(r.analysis.ListRankableSystems(), system)
		chart.Rows = append(chart.Rows, plots.Row{Name: series.Name, Value: table.FormatNumber(accuracy.Value, 2)})
		series.Points = []plots.Point{newDotPoint(series.Name, rowIndex, accuracy)}
		series.Name = "" // The row labels replace the legend.
		chart.Series = append(chart.Series, series)
	}
	note := "The tests are paired, so a difference can be significant even if the confidence intervals overlap."
	if overall.IsGeneralisable {
		note = "The confidence intervals treat the corpora as fixed. " +
			"The tests instead assess whether a difference is consistent across corpora."
	}
	chart.Notes = r.buildFigureNotes(r.getScopeCorpora(), note)
	return &figure{"ranking", chart}
}
