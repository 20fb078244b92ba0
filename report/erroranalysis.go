package report

import (
	"slices"
	"strings"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/report/internal/table"
)

// maxConfusionCount is the number of confusions listed for each system and corpus.
const maxConfusionCount = 8

// buildErrorTables returns the error analysis of each corpus. The first column of
// every table is the corpus, so that tables with the same name can be merged.
func (r *Report) buildErrorTables() [][]*table.Table {
	tablesByCorpus := make([][]*table.Table, len(r.analysis.Corpora))
	parallel.For(r.threadCount, len(tablesByCorpus), func(_, i int) {
		corpus := r.analysis.Corpora[i]
		breakdown := corpus.AnalyseErrors(maxConfusionCount)
		tablesByCorpus[i] = []*table.Table{
			r.buildClassTable(corpus, breakdown.Frequency,
				"by-frequency", "Accuracy (%) by word frequency in the training data", "Training frequency"),
			r.buildClassTable(corpus, breakdown.Ambiguity,
				"by-ambiguity", "Accuracy (%) by ambiguity class", "Ambiguity class"),
			r.buildClassTable(corpus, breakdown.POS,
				"by-part-of-speech", "Full-tag accuracy (%) by gold part of speech", "Part of speech"),
			r.buildClassTable(corpus, breakdown.Features,
				"by-feature", "Accuracy (%) by morphological feature, where the gold tag has the feature", "Feature"),
			r.buildConfusionsTable(corpus, breakdown.Confusions),
			r.buildDisagreementsTable(corpus, breakdown.Disagreements),
		}
	})
	return tablesByCorpus
}

// mergeErrorTables concatenates the rows of the tables at the same index of each corpus.
func mergeErrorTables(tablesByCorpus [][]*table.Table) []*table.Table {
	var merged []*table.Table
	for _, tables := range tablesByCorpus {
		for i, t := range tables {
			if i == len(merged) {
				empty := *t
				empty.Rows = nil
				merged = append(merged, &empty)
			}
			merged[i].Rows = append(merged[i].Rows, t.Rows...)
		}
	}
	return merged
}

// buildClassTable returns the accuracy of each ranked system on each of classes.
func (r *Report) buildClassTable(
	corpus *eval.ScoredDataset, classes []eval.TokenClass, name, title, classLabel string,
) *table.Table {
	systems := r.analysis.ListRankableSystems()
	columns := table.ParseColumns("corpus:Corpus", "class:"+classLabel, "tokens:Test tokens", "share:Proportion (%)")
	columns = append(columns, r.buildSystemColumns(systems, "accuracy")...)
	t := &table.Table{Name: name, Title: title, KeyColumnCount: 2, Columns: columns}
	for _, class := range classes {
		var accuracies []table.Cell
		for _, system := range systems {
			accuracies = append(accuracies, table.NewNumber(class.Accuracy[system], 1))
		}
		if slices.ContainsFunc(accuracies, func(cell table.Cell) bool { return cell.Value != accuracies[0].Value }) {
			table.MarkBest(accuracies)
		}
		cells := []table.Cell{
			r.newCorpusCell(corpus), table.NewText(class.Name),
			table.NewInteger(class.Tokens), table.NewPercentage(class.Tokens, corpus.TestTokens),
		}
		t.AddRow(append(cells, accuracies...)...)
	}
	return t
}

// newExampleCell returns the word at occurrence, highlighted, with up to five words of context on each side.
func newExampleCell(occurrence eval.Occurrence) table.Cell {
	const contextSize = 5
	if occurrence.Words == nil {
		return table.NewText("")
	}
	left := occurrence.Words[:occurrence.Position]
	if len(left) > contextSize {
		left = slices.Concat([]string{"…"}, left[len(left)-contextSize:])
	}
	right := occurrence.Words[occurrence.Position+1:]
	if len(right) > contextSize {
		right = slices.Concat(right[:contextSize], []string{"…"})
	}
	// The empty element adds a space between a non-empty context and the word.
	prefix := strings.Join(slices.Concat(left, []string{""}), " ")
	suffix := strings.Join(slices.Concat([]string{""}, right), " ")
	return table.NewHighlightedText(prefix, occurrence.Words[occurrence.Position], suffix)
}

func (r *Report) buildFirstSeedNotes() []string {
	if r.getMaxSeedCount() > 1 {
		return []string{"Counts are for the first seed."}
	}
	return nil
}

func (r *Report) buildConfusionsTable(corpus *eval.ScoredDataset, confusions []eval.Confusion) *table.Table {
	t := &table.Table{
		Name:           "confusions",
		Title:          "Most frequent confusions",
		KeyColumnCount: 2,
		Columns: table.ParseColumns("corpus:Corpus", "tagger:Tagger", "gold:Gold tag", "predicted:Predicted tag",
			"count:Count", "share:Proportion of errors (%)", "example:Example"),
		Notes: r.buildFirstSeedNotes(),
	}
	for _, confusion := range confusions {
		t.AddRow(
			r.newCorpusCell(corpus), table.NewText(r.getSystemName(confusion.System)),
			table.NewText(confusion.Gold), table.NewText(confusion.Predicted),
			table.NewInteger(confusion.Count), table.NewPercentage(confusion.Count, confusion.TotalErrors),
			newExampleCell(confusion.Example),
		)
	}
	return t
}

func (r *Report) buildDisagreementsTable(corpus *eval.ScoredDataset, disagreements []eval.Disagreement) *table.Table {
	t := &table.Table{
		Name:           "disagreements",
		Title:          "Pairwise disagreements",
		KeyColumnCount: 3,
		Columns: table.ParseColumns("corpus:Corpus", "a:Tagger A", "b:Tagger B",
			"only_a:Only A correct", "only_b:Only B correct", "neither:Neither correct",
			"gold:Most frequent gold tag", "example:Example", "tag_a:Predicted by A", "tag_b:Predicted by B"),
		Notes: r.buildFirstSeedNotes(),
	}
	for _, pair := range disagreements {
		t.AddRow(
			r.newCorpusCell(corpus), table.NewText(r.getSystemName(pair.A)), table.NewText(r.getSystemName(pair.B)),
			table.NewInteger(pair.OnlyA), table.NewInteger(pair.OnlyB), table.NewInteger(pair.Neither),
			table.NewText(pair.Gold), newExampleCell(pair.Example), table.NewText(pair.TagA), table.NewText(pair.TagB),
		)
	}
	return t
}
