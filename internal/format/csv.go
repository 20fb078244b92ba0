package format

import (
	"slices"
	"strconv"

	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
)

const (
	csvExtension  = ".csv"
	csvSeparators = ",;"
)

// csvFormat has one token per row, in comma- or semicolon-separated columns.
var csvFormat = &Format{
	Name:                   "csv",
	IsSpreadsheet:          true,
	HasOtherColumns:        true,
	extensions:             []string{csvExtension},
	hasAmbiguousExtensions: true,
	lines: &lineSyntax{
		open: delimitedSyntax{separators: csvSeparators}.open,
		rules: detectionRules{
			byHeader:             newRule(func(s *sample) bool { return s.hasHeader(',') || s.hasHeader(';') }),
			byAmbiguousExtension: newRule(func(s *sample) bool { return s.extension == csvExtension }),
			bySeparator:          newRule(hasCSVRows),
		},
	},
	encoder:   encoder{writeHeader: writeSpreadsheetHeader, writeToken: writeSpreadsheetToken, writeRow: writeCSVRow},
	newEditor: newLineEditor,
}

var digitGroupPattern = textfile.NewLazyRegexp(`\d,\d`)

func hasCSVRows(s *sample) bool {
	// A single word, or numbers such as "1,000", do not indicate columns.
	if s.isShortWordList() &&
		(len(s.lines) == 1 || sliceutil.MeasureFraction(s.lines, digitGroupPattern().MatchString) == 1) {
		return false
	}
	separator := table.ChooseSeparator(s.lines, csvSeparators)
	return !s.hasChunkColumns() && table.MeasureRegularity(s.lines, separator) >= 0.8 && s.measureWideRows(3) < 0.5
}

func writeSpreadsheetHeader(w *Writer, otherNames []string) {
	w.writeRow(slices.Concat([]string{"document", "sentence", "word", "tag"}, otherNames))
}

func writeSpreadsheetToken(w *Writer) {
	row := []string{strconv.Itoa(w.documentNumber), strconv.Itoa(w.sentenceNumber), w.token.Word, w.tag}
	w.writeRow(append(row, w.token.OtherCells...))
}

var formulaPattern = textfile.NewLazyRegexp(`^(=.*[\pL\d]|[-+@].*\pL.*[(!]|[-+@].*\pL\|')`)

func writeCSVRow(w *Writer, row []string) {
	w.rejectOutputIf(slices.ContainsFunc(row, formulaPattern().MatchString),
		"a spreadsheet would evaluate it as a formula, which xlsx prevents")
	w.writeQuotedRow(',', row)
}
