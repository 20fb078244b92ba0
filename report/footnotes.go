package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/escape"
	"github.com/tagbench/tagbench/report/internal/table"
)

// The footnote marks that follow a corpus's name.
const (
	sampleSizeMark = " †"
	syntheticMark  = " ‡"
)

const syntheticStudyNote = "The data is synthetic: the languages are artificial, " +
	"and the results do not generalise to natural languages."

func (r *Report) hasSyntheticData() bool {
	return slices.ContainsFunc(r.study.Datasets, func(data eval.Dataset) bool { return data.Synthetic })
}

func (r *Report) isFullySynthetic() bool {
	hasRealData := slices.ContainsFunc(r.study.Datasets, func(data eval.Dataset) bool { return !data.Synthetic })
	return r.hasSyntheticData() && !hasRealData
}

// newCorpusCell returns the name of corpus, with a footnote mark if it is
// smaller than the requested sample, or synthetic in a study that also has real data.
func (r *Report) newCorpusCell(corpus *eval.ScoredDataset) table.Cell {
	cell := table.NewText(corpus.Corpus)
	if corpus.Sweep == eval.NoSweep {
		cell.Text = corpus.Name
	}
	if corpus.BelowSampleSize {
		cell.FootnoteMark += sampleSizeMark
	}
	if corpus.Synthetic && !r.isFullySynthetic() {
		cell.FootnoteMark += syntheticMark
	}
	return cell
}

func (r *Report) formatCorpusLabel(corpus *eval.ScoredDataset) string {
	return escape.ReplaceControlCharacters(r.newCorpusCell(corpus).String())
}

// formatTitle returns title without control characters, and with a suffix if all data is synthetic.
func (r *Report) formatTitle(title string) string {
	if r.isFullySynthetic() {
		title += " (synthetic data)"
	}
	return escape.ReplaceControlCharacters(title)
}

func (r *Report) buildSampleSizeNote() string {
	hasOwnSampleSize := func(corpus *eval.ScoredDataset) bool {
		return corpus.BelowSampleSize && corpus.Protocol != nil
	}
	if slices.ContainsFunc(r.analysis.Corpora, hasOwnSampleSize) {
		return "† Smaller than the requested sample, and used in full."
	}
	return fmt.Sprintf("† Smaller than the %s tokens requested, and used in full.",
		formatInteger(r.study.Protocol.Tokens))
}

// buildSyntheticNotes returns the note that is appended to every table and figure of a study with synthetic data.
func (r *Report) buildSyntheticNotes() []string {
	switch {
	case r.isFullySynthetic():
		return []string{syntheticStudyNote}
	case r.hasSyntheticData():
		return []string{"‡ Synthetic data: an artificial language."}
	}
	return nil
}

// addFootnotes formats the title of t, appends the notes on undersized and synthetic corpora, and returns t.
func (r *Report) addFootnotes(t *table.Table) *table.Table {
	t.Title = r.formatTitle(t.Title)
	hasSampleSizeMark := func(cell table.Cell) bool { return strings.Contains(cell.FootnoteMark, sampleSizeMark) }
	if t.HasCell(hasSampleSizeMark) || strings.Contains(t.Title, sampleSizeMark) {
		t.Notes = append(t.Notes, r.buildSampleSizeNote())
	}
	t.Notes = append(t.Notes, r.buildSyntheticNotes()...)
	return t
}

// buildFigureNotes returns notes followed by the footnotes for labelledCorpora, without control characters.
func (r *Report) buildFigureNotes(labelledCorpora []*eval.ScoredDataset, notes ...string) []string {
	if slices.ContainsFunc(labelledCorpora, isBelowSampleSize) {
		notes = append(notes, r.buildSampleSizeNote())
	}
	notes = append(notes, r.buildSyntheticNotes()...)
	for i, note := range notes {
		notes[i] = escape.ReplaceControlCharacters(note)
	}
	return notes
}
