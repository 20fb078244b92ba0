package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/escape"
	"github.com/tagbench/tagbench/plots"
	"github.com/tagbench/tagbench/report/internal/table"
)

// sweepKind describes the table and figures of a sweep: datasets from one corpus that differ in one variable.
type sweepKind struct {
	id                     eval.Sweep
	title, axisLabel, note string
	getX                   func(*eval.ScoredDataset) float64
	// omittedColumns are the keys of the table's columns that do not describe the variable.
	omittedColumns []string
}

var sweepKinds = []sweepKind{
	{
		id:             eval.LearningCurve,
		title:          "Learning curve",
		axisLabel:      "Training tokens",
		note:           "Only the training set size varies.",
		getX:           getTrainingTokenCount,
		omittedColumns: []string{"layer", "tags"},
	},
	{
		id:             eval.GranularitySweep,
		title:          "Granularity sweep",
		axisLabel:      "Distinct tags",
		note:           "The language and the text are fixed; only the tagset varies.",
		getX:           getTagCount,
		omittedColumns: []string{"train_tokens"},
	},
}

// groupSweepSteps returns the datasets of sweep for each corpus, in ascending order of sweep.getX.
func (r *Report) groupSweepSteps(sweep sweepKind) [][]*eval.ScoredDataset {
	var stepsByCorpus [][]*eval.ScoredDataset
	for _, step := range r.analysis.Sweeps {
		if step.Sweep != sweep.id {
			continue
		}
		i := slices.IndexFunc(stepsByCorpus, func(steps []*eval.ScoredDataset) bool {
			return steps[0].Corpus == step.Corpus
		})
		if i >= 0 {
			stepsByCorpus[i] = append(stepsByCorpus[i], step)
		} else {
			stepsByCorpus = append(stepsByCorpus, []*eval.ScoredDataset{step})
		}
	}
	for _, steps := range stepsByCorpus {
		slices.SortStableFunc(steps, func(a, b *eval.ScoredDataset) int {
			return cmp.Compare(sweep.getX(a), sweep.getX(b))
		})
	}
	return stepsByCorpus
}

func (r *Report) buildSweepTable(sweep sweepKind) *table.Table {
	systems := r.analysis.ListRankableSystems()
	steps := slices.Concat(r.groupSweepSteps(sweep)...)
	keyColumns := table.ParseColumns("corpus:Corpus", "layer:Layer", "tags:Tags", "train_tokens:Training tokens")
	t := &table.Table{
		Name:           string(sweep.id),
		Title:          sweep.title + ": accuracy (%)",
		KeyColumnCount: len(keyColumns),
		Columns:        slices.Concat(keyColumns, r.buildSystemColumns(systems, "accuracy")),
		Notes:          append([]string{sweep.note}, r.describeMissingScores(steps, systems)...),
	}
	for _, step := range steps {
		keyCells := []table.Cell{
			r.newCorpusCell(step), table.NewText(step.Layer),
			table.NewInteger(step.Tags), table.NewNumber(step.TrainTokens, 0),
		}
		t.AddRow(append(keyCells, buildAccuracyCells(step, systems)...)...)
	}
	return t.OmitColumns(sweep.omittedColumns...)
}

// buildSweepFigures returns one figure for each corpus, with unique names.
func (r *Report) buildSweepFigures(sweep sweepKind) []*figure {
	var figures []*figure
	usedNames := map[string]bool{}
	for i, steps := range r.groupSweepSteps(sweep) {
		name := string(sweep.id) + "-" + sanitiseStem(steps[0].Corpus)
		for strings.HasSuffix(name, "-") || usedNames[name] {
			name = fmt.Sprintf("%s-%d", strings.TrimRight(name, "-"), i+1)
		}
		usedNames[name] = true
		figures = append(figures, &figure{name, r.buildSweepChart(sweep, steps)})
	}
	return figures
}

func (r *Report) buildSweepChart(sweep sweepKind, steps []*eval.ScoredDataset) *plots.ScatterPlot {
	chart := &plots.ScatterPlot{
		Title: r.formatTitle(sweep.title + ": " + r.formatCorpusLabel(steps[0])),
		X:     plots.Axis{Label: sweep.axisLabel + " (log scale)", IsLogarithmic: true},
		Y:     accuracyAxis,
		Notes: r.buildFigureNotes(steps[:1], sweep.note+" "+errorBarNote),
	}
	systems := r.analysis.ListRankableSystems()
	for _, system := range systems {
		series := r.newSeries(systems, system)
		for _, step := range steps {
			accuracy := step.Scores[system].All
			x := sweep.getX(step)
			valueText := fmt.Sprintf("%.2f%% at %s %s",
				accuracy.Value, table.FormatNumber(x, 0), strings.ToLower(sweep.axisLabel))
			point := r.newCorpusPoint(step, system, max(1, x), accuracy.Value, valueText)
			point.Low = accuracy.Low
			point.High = accuracy.High
			point.IsHollow = false // The title includes the corpus's footnote mark.
			series.Points = append(series.Points, point)
		}
		series.Line = series.Points
		chart.Series = append(chart.Series, series)
	}
	if sweep.id == eval.GranularitySweep {
		chart.ReferenceLines = buildLayerLines(steps)
	}
	return chart
}

// buildLayerLines returns a reference line for each of steps, labelled with its layer.
// A layer that extends the previous step's is abbreviated to the suffix, such as "+Case".
func buildLayerLines(steps []*eval.ScoredDataset) []plots.ReferenceLine {
	lines := make([]plots.ReferenceLine, len(steps))
	for i, step := range steps {
		label := step.Layer
		if i > 0 && strings.HasPrefix(label, steps[i-1].Layer+"+") {
			label = strings.TrimPrefix(label, steps[i-1].Layer)
		}
		lines[i] = plots.ReferenceLine{Label: escape.ReplaceControlCharacters(label), X: getTagCount(step)}
	}
	return lines
}
