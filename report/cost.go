package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/plots"
	"github.com/tagbench/tagbench/report/internal/table"
)

// costMetric is a computational cost that accuracy is plotted against.
type costMetric struct {
	figureName, title string
	quantity, unit    string
	// getValue returns the cost of a system, or NaN if it was not measured.
	getValue func(r *Report, system int) float64
}

var (
	trainingTime = costMetric{
		figureName: "training-cost", title: "Accuracy against training CPU time",
		quantity: "Training CPU time per fold", unit: "s", getValue: (*Report).getTrainingSeconds,
	}
	taggingSpeed = costMetric{
		figureName: "tagging-speed", title: "Accuracy against tagging speed",
		quantity: "Tagging speed on one core", unit: "tokens/s", getValue: (*Report).getTokensPerSecond,
	}
)

// getTrainingSeconds returns the mean training CPU time of system per fold.
func (r *Report) getTrainingSeconds(system int) float64 {
	return r.analysis.Overall.ComputeMean(system, func(score *eval.Score) float64 { return score.TrainSeconds })
}

// getTokensPerSecond returns the harmonic mean over corpora of the tagging speed of system.
func (r *Report) getTokensPerSecond(system int) float64 {
	return 1 / r.analysis.Overall.ComputeMean(system, func(score *eval.Score) float64 {
		return 1 / score.TokensPerSecond
	})
}

func (r *Report) buildCostTable() *table.Table {
	t := &table.Table{
		Name:           "cost",
		Title:          "Computational cost per fold" + r.describeScope(),
		KeyColumnCount: 1,
		Columns: table.ParseColumns("tagger:Tagger", "accuracy:Accuracy (%)",
			"train_core_seconds:Training CPU time (s)", "tokens_per_second:Tagging speed (tokens/s)",
			"model_megabytes:Model size (MB)", "settings_tried:Configurations evaluated",
			"resources:External resources"),
		Notes: []string{"Training CPU time includes any grid search, " +
			"but not the induction of clusters or word vectors. " +
			"Only the configurations evaluated in this study are counted."},
	}
	getMegabytes := func(score *eval.Score) float64 { return score.ModelBytes / 1e6 }
	for _, system := range r.analysis.Overall.Ranking.Order {
		defaultResources := "none"
		if entry := r.analysis.Entrants[system]; entry.Tagger == "external" || entry.IsImported() {
			defaultResources = "unknown"
		}
		t.AddRow(
			table.NewText(r.getSystemName(system)),
			table.NewNumber(r.getMeanAccuracy(system), 2),
			table.NewMeasurement(r.getTrainingSeconds(system)),
			table.NewMeasurement(r.getTokensPerSecond(system)),
			table.NewMeasurement(r.analysis.Overall.ComputeMean(system, getMegabytes)),
			table.NewInteger(r.countConfigurations(system)),
			table.NewText(cmp.Or(strings.Join(r.getResources(system), ", "), defaultResources)),
		)
	}
	return t
}

// buildCostFigure plots accuracy against metric. It returns nil if metric was not measured for any system.
func (r *Report) buildCostFigure(metric costMetric) *figure {
	overall := &r.analysis.Overall
	chart := &plots.ScatterPlot{
		Title: r.formatTitle(metric.title + r.describeScope()),
		X:     plots.Axis{Label: fmt.Sprintf("%s (%s, log scale)", metric.quantity, metric.unit), IsLogarithmic: true},
		Y:     accuracyAxis,
	}
	var unmeasured []int
	for _, system := range overall.Ranking.Order {
		cost := metric.getValue(r, system)
		if math.IsNaN(cost) {
			unmeasured = append(unmeasured, system)
			continue
		}
		accuracy := overall.EstimateAccuracy(system)
		series := r.newSeries(r.analysis.ListRankableSystems(), system)
		tooltip := fmt.Sprintf("%s: %.2f%%, %s %s",
			series.Name, accuracy.Value, table.NewMeasurement(cost), metric.unit)
		series.Points = []plots.Point{
			{X: cost, Y: accuracy.Value, Low: accuracy.Low, High: accuracy.High, Tooltip: tooltip},
		}
		chart.Series = append(chart.Series, series)
		chart.ReferenceLines = append(chart.ReferenceLines, plots.ReferenceLine{Label: series.Name, X: cost})
	}
	if len(chart.Series) == 0 {
		return nil
	}
	notes := []string{errorBarNote}
	if unmeasured != nil {
		notes = append(notes, "Not measured for "+r.joinSystemNames(unmeasured)+".")
	}
	chart.Notes = r.buildFigureNotes(r.getScopeCorpora(), notes...)
	return &figure{metric.figureName, chart}
}
