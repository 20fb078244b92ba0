package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/escape"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/plots"
)

// tagDistribution maps each coarse tag to its percentage of one corpus's tokens.
type tagDistribution map[string]float64

func computeTagDistribution(countByTag map[string]int) tagDistribution {
	tokenCount := 0
	for _, count := range countByTag {
		tokenCount += count
	}
	distribution := tagDistribution{}
	for tag, count := range countByTag {
		distribution[tag] = 100 * float64(count) / float64(tokenCount)
	}
	return distribution
}

// buildCoarseTagsFigure plots the relative frequency of each coarse tag in each language group.
func (r *Report) buildCoarseTagsFigure(v view) *figure {
	// With at most this many corpora, each corpus without a group is a separate series.
	const maxUngroupedSeriesCount = 6
	v = v.applyDefaults("", "Coarse tags by language group")
	corpora := sliceutil.Filter(r.sortCorporaByGroup(), func(corpus *eval.ScoredDataset) bool {
		return len(corpus.CoarseTagCounts) > 0
	})
	var groups []string
	distributionsByGroup := map[string][]tagDistribution{}
	totals := map[string]float64{}
	for _, corpus := range corpora {
		group := cmp.Or(corpus.Group, "no group")
		if corpus.Group == "" && len(corpora) <= maxUngroupedSeriesCount {
			group = corpus.Name
		}
		if distributionsByGroup[group] == nil {
			groups = append(groups, group)
		}
		distribution := computeTagDistribution(corpus.CoarseTagCounts)
		for tag, percentage := range distribution {
			totals[tag] += percentage
		}
		distributionsByGroup[group] = append(distributionsByGroup[group], distribution)
	}
	tags := slices.SortedFunc(maps.Keys(totals), func(a, b string) int {
		return cmp.Or(cmp.Compare(totals[b], totals[a]), cmp.Compare(a, b))
	})
	chart := &plots.DotPlot{
		Title:           r.formatTitle(v.title),
		X:               plots.Axis{Label: "Relative frequency (% of tokens)", IsPercentage: true, HasZeroLine: true},
		DodgeLevelCount: len(groups),
	}
	for _, tag := range tags {
		chart.Rows = append(chart.Rows, plots.Row{Name: escape.ReplaceControlCharacters(tag)})
	}
	for i, group := range groups {
		series := buildGroupSeries(group, distributionsByGroup[group], tags)
		series.Style = i
		chart.Series = append(chart.Series, series)
	}
	notes := []string{"Markers are means over the corpora of a group; lines span the minimum and the maximum."}
	unmapped := r.findCorpusNames(func(corpus *eval.ScoredDataset) bool { return len(corpus.CoarseTagCounts) == 0 })
	if unmapped != nil {
		notes = append(notes, "Omitted for lack of UPOS tags or a mapping: "+joinCorpusNames(unmapped)+".")
	}
	chart.Notes = r.buildFigureNotes(nil, notes...)
	return &figure{v.name, chart}
}

// buildGroupSeries returns one point for each of tags: its mean, minimum and maximum over distributions.
func buildGroupSeries(group string, distributions []tagDistribution, tags []string) plots.Series {
	series := plots.Series{
		Name:       escape.ReplaceControlCharacters(group),
		Annotation: "(" + formatCount(len(distributions), "corpus", "corpora") + ")",
	}
	for rowIndex, tag := range tags {
		point := plots.Point{Y: float64(rowIndex), Low: 100}
		for _, distribution := range distributions {
			point.X += distribution[tag] / float64(len(distributions))
			point.Low = min(point.Low, distribution[tag])
			point.High = max(point.High, distribution[tag])
		}
		point.Tooltip = escape.ReplaceControlCharacters(fmt.Sprintf("%s, %s: %.1f%%", group, tag, point.X))
		series.Points = append(series.Points, point)
	}
	return series
}
