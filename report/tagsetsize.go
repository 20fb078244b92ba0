package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/statistics"
	"github.com/tagbench/tagbench/plots"
	"github.com/tagbench/tagbench/report/internal/table"
)

func (r *Report) getTagsetSizes() []float64 {
	sizes := make([]float64, len(r.analysis.Corpora))
	for i, corpus := range r.analysis.Corpora {
		sizes[i] = getTagCount(corpus)
	}
	return sizes
}

// getAccuracies returns metric m of system on each corpus, with NaN for a missing score.
func (r *Report) getAccuracies(system int, m accuracyMetric) []float64 {
	accuracies := make([]float64, len(r.analysis.Corpora))
	for i, corpus := range r.analysis.Corpora {
		accuracies[i] = m.getValue(&corpus.Scores[system])
	}
	return accuracies
}

func (m accuracyMetric) getTagsetTitle() string { return m.name + " against tagset size" }

// buildTagsetFigure plots the metric against tagset size, with a regression line for each system.
func (m accuracyMetric) buildTagsetFigure(r *Report, v view) *figure {
	v = v.applyDefaults("tagset-size"+m.fileSuffix, m.getTagsetTitle())
	corpora := r.analysis.Corpora
	sizes := r.getTagsetSizes()
	chart := &plots.ScatterPlot{
		Title: r.formatTitle(v.title),
		X:     plots.Axis{Label: "Tagset size (distinct tags in the sample)"},
		Y:     plots.Axis{Label: m.name + " (%)", IsPercentage: true},
	}
	var unfitted []int
	hasPoint := make([]bool, len(corpora))
	for _, system := range v.systems {
		series := r.newSeries(v.systems, system)
		accuracies := r.getAccuracies(system, m)
		minSize := math.Inf(1)
		maxSize := 0.0
		for i, corpus := range corpora {
			if math.IsNaN(accuracies[i]) {
				continue
			}
			hasPoint[i] = true
			minSize = min(minSize, sizes[i])
			maxSize = max(maxSize, sizes[i])
			valueText := fmt.Sprintf("%.2f%% at %d tags", accuracies[i], corpus.Tags)
			series.Points = append(series.Points, r.newCorpusPoint(corpus, system, sizes[i], accuracies[i], valueText))
		}
		if trend, ok := statistics.FitTrend(sizes, accuracies); ok {
			series.Line = []plots.Point{
				{X: minSize, Y: trend.PredictAccuracy(minSize)},
				{X: maxSize, Y: trend.PredictAccuracy(maxSize)},
			}
			series.Annotation = fmt.Sprintf("%s per 100 tags (%s)",
				table.NewSignedNumber(trend.Slope.Value), newEstimateCell(eval.Estimate(trend.Slope)).FormatInterval())
		} else {
			unfitted = append(unfitted, system)
		}
		chart.Series = append(chart.Series, series)
	}
	chart.ReferenceLines = r.buildCorpusLines(hasPoint, getTagCount)
	notes := r.buildRegressionNotes(v.systems, unfitted)
	withoutOOV := r.findCorpusNames(func(corpus *eval.ScoredDataset) bool { return corpus.OOVTokens == 0 })
	if m.name == oovAccuracy.name && withoutOOV != nil {
		notes = append(notes, "No OOV tokens in "+joinCorpusNames(withoutOOV)+".")
	}
	notes = slices.Concat(notes, r.buildSystemNotes(v.systems), buildHollowMarkerNotes(corpora))
	chart.Notes = r.buildFigureNotes(corpora, notes...)
	return &figure{v.name, chart}
}

// buildRegressionNotes describes the regression lines of systems. unfitted lists the systems without a regression line.
func (r *Report) buildRegressionNotes(systems, unfitted []int) []string {
	reason := fmt.Sprintf(
		"too few distinct tagset sizes (a fit requires %d, the largest at least %g times the smallest).",
		statistics.MinTagsetSizeCount, statistics.MinTagsetSizeRatio)
	if len(unfitted) == len(systems) {
		return []string{"No regression lines: " + reason}
	}
	notes := []string{"Lines are least-squares fits; slopes are in percentage points, with 95% CI. " +
		"Tagset size is confounded with other differences between the corpora."}
	if len(unfitted) > 0 {
		notes = append(notes, "No regression line for "+r.joinSystemNames(unfitted)+": "+reason)
	}
	return notes
}

func (r *Report) buildSlopesTable() *table.Table {
	t := &table.Table{
		Name:           "slopes",
		Title:          "Regression slopes (percentage points per 100 tags)",
		KeyColumnCount: 2,
		Columns: table.ParseColumns("measure:Tokens", "tagger:Tagger", "slope:Slope (95% CI)",
			"intercept:Intercept", "corpora:Corpora"),
	}
	for _, m := range accuracyMetrics {
		for _, system := range r.analysis.ListRankableSystems() {
			if trend, ok := statistics.FitTrend(r.getTagsetSizes(), r.getAccuracies(system, m)); ok {
				t.AddRow(table.NewText(m.tokenLabel), table.NewText(r.getSystemName(system)),
					newEstimateCell(eval.Estimate(trend.Slope)),
					table.NewNumber(trend.Intercept, 2), table.NewInteger(trend.PointCount))
			}
		}
	}
	return t
}

func (r *Report) buildSlopeDifferencesTable() *table.Table {
	t := &table.Table{
		Name:           "slope-differences",
		Title:          "Differences between regression slopes (percentage points per 100 tags)",
		KeyColumnCount: 3,
		Columns: table.ParseColumns("measure:Tokens", "tagger:Tagger", "other:Compared with",
			"difference:Difference (95% CI)", "p_holm:p (Holm)", "significant:Significant"),
		Notes: []string{"A positive difference means that the first tagger's accuracy decreases less " +
			"with tagset size. The p-values are corrected for multiple comparisons; the CIs are not."},
	}
	systems := r.analysis.ListRankableSystems()
	slices.Reverse(systems) // The baseline is usually first, and should be the subtrahend.
	names := r.getSystemNames(systems)
	for _, m := range accuracyMetrics {
		var accuracies [][]float64
		for _, system := range systems {
			accuracies = append(accuracies, r.getAccuracies(system, m))
		}
		for _, difference := range statistics.CompareTrends(r.getTagsetSizes(), accuracies) {
			t.AddRow(table.NewText(m.tokenLabel),
				table.NewText(names[difference.A]), table.NewText(names[difference.B]),
				newEstimateCell(eval.Estimate(difference.Slope)),
				table.NewPValue(difference.P), table.NewBoolean(difference.P < statistics.Alpha))
		}
	}
	return t
}
