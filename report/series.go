package report

import (
	"image/color"
	"slices"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/escape"
	"github.com/tagbench/tagbench/plots"
)

var accuracyAxis = plots.Axis{Label: "Accuracy (%)", IsPercentage: true}

const errorBarNote = "Error bars show the 95% CI."

// newSeries returns an empty series for system, which is one of shownSystems. A system has
// the same style in every figure, unless two of shownSystems would then share a colour.
func (r *Report) newSeries(shownSystems []int, system int) plots.Series {
	styleOrder := r.analysis.ListRankableSystems()
	colours := map[color.RGBA]bool{}
	for _, shown := range shownSystems {
		if style := slices.Index(styleOrder, shown); style >= 0 {
			colours[plots.GetColour(style)] = true
		}
	}
	if len(colours) < len(shownSystems) {
		styleOrder = shownSystems
	}
	name := escape.ReplaceControlCharacters(r.getSystemName(system))
	return plots.Series{Name: name, Style: slices.Index(styleOrder, system)}
}

// newCorpusPoint returns the point (x, y) for system on corpus, with valueText in its tooltip.
// It is hollow if corpus is smaller than the requested sample.
func (r *Report) newCorpusPoint(corpus *eval.ScoredDataset, system int, x, y float64, valueText string) plots.Point {
	tooltip := r.formatCorpusLabel(corpus) + ", " + r.getSystemName(system) + ": " + valueText
	return plots.Point{X: x, Y: y, IsHollow: corpus.BelowSampleSize, Tooltip: escape.ReplaceControlCharacters(tooltip)}
}

func buildHollowMarkerNotes(corpora []*eval.ScoredDataset) []string {
	if slices.ContainsFunc(corpora, isBelowSampleSize) {
		return []string{"Hollow markers denote the corpora marked †."}
	}
	return nil
}

// newDotPoint returns a dot plot's point for estimate, with its confidence interval as the error bar.
func newDotPoint(label string, rowIndex int, estimate eval.Estimate) plots.Point {
	return plots.Point{
		X: estimate.Value, Y: float64(rowIndex),
		Low: estimate.Low, High: estimate.High,
		Tooltip: label + ": " + newEstimateCell(estimate).String(),
	}
}

// newCorpusDotPlot returns a dot plot with one row for each of corpora and no series.
func (r *Report) newCorpusDotPlot(title string, axis plots.Axis, corpora []*eval.ScoredDataset) *plots.DotPlot {
	chart := &plots.DotPlot{Title: r.formatTitle(title), X: axis}
	hasGroups := slices.ContainsFunc(corpora, func(corpus *eval.ScoredDataset) bool { return corpus.Group != "" })
	for _, corpus := range corpora {
		row := plots.Row{Group: escape.ReplaceControlCharacters(corpus.Group), Name: r.formatCorpusLabel(corpus)}
		if hasGroups && row.Group == "" {
			row.Group = "No group"
		}
		chart.Rows = append(chart.Rows, row)
	}
	return chart
}

// buildCorpusLines returns a reference line at getX(corpus) for each corpus whose element of hasPoint is true.
func (r *Report) buildCorpusLines(hasPoint []bool, getX func(*eval.ScoredDataset) float64) []plots.ReferenceLine {
	var lines []plots.ReferenceLine
	for i, corpus := range r.analysis.Corpora {
		if hasPoint[i] {
			lines = append(lines, plots.ReferenceLine{Label: r.formatCorpusLabel(corpus), X: getX(corpus)})
		}
	}
	return lines
}

func getTagCount(corpus *eval.ScoredDataset) float64 { return float64(corpus.Tags) }

func getTrainingTokenCount(corpus *eval.ScoredDataset) float64 { return corpus.TrainTokens }
