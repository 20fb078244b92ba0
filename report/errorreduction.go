package report

import (
	"math"
	"slices"

	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/plots"
	"github.com/tagbench/tagbench/report/internal/table"
)

// buildErrorReductionFigure plots each system's relative error reduction over v.referenceSystem against training size.
func (r *Report) buildErrorReductionFigure(v view) *figure {
	referenceName := r.getSystemName(v.referenceSystem)
	v = v.applyDefaults("", "Relative error reduction over "+referenceName+", by training set size")
	chart := &plots.ScatterPlot{
		Title: r.formatTitle(v.title),
		X:     plots.Axis{Label: "Training tokens (log scale)", IsLogarithmic: true},
		Y:     plots.Axis{Label: "Relative error reduction (%)", HasZeroLine: true},
	}
	corpora := r.analysis.Corpora
	systems := sliceutil.Filter(v.systems, func(system int) bool { return system != v.referenceSystem })
	hasPoint := make([]bool, len(corpora))
	for _, system := range systems {
		series := r.newSeries(systems, system)
		for i, corpus := range corpora {
			referenceAccuracy := corpus.Scores[v.referenceSystem].All.Value
			reduction := table.NewNumber(computeErrorReduction(corpus.Scores[system].All.Value, referenceAccuracy), 1)
			if !math.IsNaN(reduction.Value) && corpus.TrainTokens > 0 {
				hasPoint[i] = true
				valueText := reduction.Text + "% relative error reduction"
				point := r.newCorpusPoint(corpus, system, corpus.TrainTokens, reduction.Value, valueText)
				series.Points = append(series.Points, point)
			}
		}
		chart.Series = append(chart.Series, series)
	}
	chart.ReferenceLines = r.buildCorpusLines(hasPoint, getTrainingTokenCount)
	notes := slices.Concat(
		[]string{"The line at 0 is " + referenceName +
			". Values are percentages of its errors, not differences in accuracy."},
		r.buildSystemNotes(append(systems, v.referenceSystem)),
		buildHollowMarkerNotes(corpora),
	)
	chart.Notes = r.buildFigureNotes(corpora, notes...)
	return &figure{v.name, chart}
}
