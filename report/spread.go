package report

import (
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/plots"
)

// buildSpreadFigure plots every system's accuracy on each corpus. Grid points form one grey
// series; v.referenceSystem, or else the best grid point, is highlighted.
func (r *Report) buildSpreadFigure(v view) *figure {
	const (
		// highlightStyle is a vermilion diamond, which contrasts with the grey circles.
		highlightStyle = 3
		// maxTotalLevelCount limits the dodge levels of all rows, so that the figure fits on one page.
		maxTotalLevelCount = 84
	)
	v = v.applyDefaults("", "Accuracy of each configuration")
	corpora := r.sortCorporaByGroup()
	chart := r.newCorpusDotPlot(v.title, accuracyAxis, corpora)
	var foreground, background []int
	for _, system := range v.systems {
		if r.isTuned(system) {
			background = append(background, r.getGridPoints(system)...)
		} else {
			foreground = append(foreground, system)
		}
	}
	highlighted := v.referenceSystem
	annotation := ""
	if len(background) > 0 {
		name := formatCount(len(background), "configuration", "configurations")
		series := plots.Series{Name: name, IsBackground: true}
		for _, system := range background {
			series.Points = append(series.Points, r.buildAccuracyPoints(corpora, system)...)
		}
		chart.Series = append(chart.Series, series)
		if highlighted == noSystem {
			highlighted = sortByTestAccuracy(corpora, background)[0]
			annotation = "(highest mean, selected on these test scores)"
		}
	}
	if highlighted != noSystem {
		// The last series is drawn on top.
		foreground = slices.DeleteFunc(foreground, func(system int) bool { return system == highlighted })
		foreground = append(foreground, highlighted)
	}
	for _, system := range foreground {
		series := r.newSeries(foreground, system)
		series.Points = r.buildAccuracyPoints(corpora, system)
		if system == highlighted {
			series.Annotation = annotation
		}
		if len(foreground) == 1 && len(background) > 0 {
			series.Style = highlightStyle
		}
		chart.Series = append(chart.Series, series)
	}
	chart.DodgeLevelCount = max(2, maxTotalLevelCount/max(1, len(corpora)))
	notes := slices.Concat(r.describeMissingScores(corpora, v.systems), buildHollowMarkerNotes(corpora))
	chart.Notes = r.buildFigureNotes(corpora, notes...)
	return &figure{v.name, chart}
}

// buildAccuracyPoints returns the accuracy of system on each of corpora, as the points of a dot plot.
func (r *Report) buildAccuracyPoints(corpora []*eval.ScoredDataset, system int) []plots.Point {
	points := make([]plots.Point, len(corpora))
	for i, corpus := range corpora {
		accuracy := corpus.Scores[system].All.Value
		points[i] = r.newCorpusPoint(corpus, system, accuracy, float64(i), fmt.Sprintf("%.2f%%", accuracy))
	}
	return points
}
