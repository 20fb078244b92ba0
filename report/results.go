package report

import (
	"math"
	"strings"

	"github.com/tagbench/tagbench/report/internal/table"
)

// buildResultsTable returns the content of results.csv and results.json: one row for each corpus and system.
func (r *Report) buildResultsTable() *table.Table {
	t := &table.Table{Title: "Results", Columns: table.ParseColumns(
		"corpus", "tagger", "tags", "tokens",
		"accuracy", "oov_accuracy",
		"accuracy_low", "accuracy_high",
		"oov_accuracy_low", "oov_accuracy_high",
		"test_tokens", "oov_tokens",
		"folds", "seeds",
		"correct", "oov_correct",
		"fold_mean", "fold_sd", "seed_sd",
		"train_core_seconds", "tokens_per_second", "model_bytes",
		"resources", "grid",
		"short", "synthetic", "missing",
	)}
	for _, corpus := range r.analysis.Corpora {
		for system, entry := range r.analysis.Entrants {
			score := &corpus.Scores[system]
			correctCount := math.NaN()
			oovCorrectCount := math.NaN()
			if score.IsComplete() {
				correctCount = float64(score.Counts.All.Correct)
				oovCorrectCount = float64(score.Counts.OOV.Correct)
			}
			t.AddRow(
				table.NewText(corpus.Name), table.NewText(entry.Name),
				table.NewInteger(corpus.Tags), table.NewInteger(corpus.Tokens),
				table.NewNumber(score.All.Value, 2), table.NewNumber(score.OOV.Value, 2),
				table.NewNumber(score.All.Low, 2), table.NewNumber(score.All.High, 2),
				table.NewNumber(score.OOV.Low, 2), table.NewNumber(score.OOV.High, 2),
				table.NewInteger(corpus.TestTokens), table.NewInteger(corpus.OOVTokens),
				table.NewInteger(len(corpus.Folds)), table.NewInteger(r.countSeeds(corpus, system)),
				table.NewNumber(correctCount, 0), table.NewNumber(oovCorrectCount, 0),
				table.NewNumber(score.FoldMean, 2), table.NewNumber(score.FoldSD, 2), table.NewNumber(score.SeedSD, 2),
				table.NewMeasurement(score.TrainSeconds), table.NewMeasurement(score.TokensPerSecond),
				table.NewMeasurement(score.ModelBytes),
				table.NewText(strings.Join(score.Resources, "+")), table.NewText(entry.Grid),
				table.NewBoolean(corpus.BelowSampleSize), table.NewBoolean(corpus.Synthetic),
				table.NewText(score.MissingReason),
			)
		}
	}
	return t
}
