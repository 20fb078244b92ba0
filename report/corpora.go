package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/report/internal/table"
)

// findCorpusNames returns the names of the corpora that satisfy predicate.
func (r *Report) findCorpusNames(predicate func(*eval.ScoredDataset) bool) []string {
	var names []string
	for _, corpus := range sliceutil.Filter(r.analysis.Corpora, predicate) {
		names = append(names, corpus.Name)
	}
	return names
}

// isBelowSampleSize reports whether corpus is smaller than the requested sample size.
func isBelowSampleSize(corpus *eval.ScoredDataset) bool { return corpus.BelowSampleSize }

// getProtocol returns the protocol of corpus, which defaults to the study's.
func (r *Report) getProtocol(corpus *eval.ScoredDataset) *eval.Protocol {
	return cmp.Or(corpus.Protocol, &r.study.Protocol)
}

// sortCorporaByGroup returns the corpora sorted by language group, with groups in order of first occurrence.
func (r *Report) sortCorporaByGroup() []*eval.ScoredDataset {
	corpora := r.analysis.Corpora
	getGroupIndex := func(corpus *eval.ScoredDataset) int {
		return slices.IndexFunc(corpora, func(other *eval.ScoredDataset) bool { return other.Group == corpus.Group })
	}
	return slices.SortedStableFunc(slices.Values(corpora), func(a, b *eval.ScoredDataset) int {
		return getGroupIndex(a) - getGroupIndex(b)
	})
}

// describeScope returns " on CORPUS" or ", mean of N corpora", the suffix of the title of an overall result.
func (r *Report) describeScope() string {
	corpora := r.analysis.Overall.Corpora
	if len(corpora) == 1 {
		return " on " + r.formatCorpusLabel(corpora[0])
	}
	return fmt.Sprintf(", mean of %d corpora", len(corpora))
}

// getScopeCorpora returns the corpus that describeScope names, or nil if it names none.
func (r *Report) getScopeCorpora() []*eval.ScoredDataset {
	if corpora := r.analysis.Overall.Corpora; len(corpora) == 1 {
		return corpora
	}
	return nil
}

// buildCorpusTable returns a table with one row for each corpus: its group, its name, and buildCells(corpus).
func (r *Report) buildCorpusTable(
	v view, columns []table.Column, buildCells func(*eval.ScoredDataset) []table.Cell,
) *table.Table {
	keyColumns := []table.Column{
		{Key: "group", Label: "Group", IsSecondary: true},
		{Key: "corpus", Label: "Corpus", IsPinned: true},
	}
	t := &table.Table{Name: v.name, Title: v.title, KeyColumnCount: 2, Columns: slices.Concat(keyColumns, columns)}
	for _, corpus := range r.sortCorporaByGroup() {
		keyCells := []table.Cell{table.NewText(corpus.Group), r.newCorpusCell(corpus)}
		t.AddRow(append(keyCells, buildCells(corpus)...)...)
	}
	return t
}
