package format

import (
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
)

const tsvName = "tsv"

var tsvExtensions = []string{".tsv", ".tab"}

// tsvFormat has one token per row, in tab-separated columns.
var tsvFormat = &Format{
	Name:                   tsvName,
	IsSpreadsheet:          true,
	HasOtherColumns:        true,
	extensions:             tsvExtensions,
	hasAmbiguousExtensions: true,
	compatibleExtensions:   []string{conllExtension},
	lines: &lineSyntax{
		open: delimitedSyntax{separators: "\t"}.open,
		rules: detectionRules{
			byHeader:    newRule(func(s *sample) bool { return s.hasHeader('\t') }),
			byNumbering: newRule(func(s *sample) bool { return s.getCoNLLFormat() == tsvName }),
			byAmbiguousExtension: newRule(func(s *sample) bool {
				return s.extension == csvExtension && table.ChooseSeparator(s.lines, ",;\t") == '\t'
			}),
			bySeparator: newRule(func(s *sample) bool {
				return sliceutil.MeasureFraction(s.lines, textfile.HasInnerTab) >= 0.5
			}),
			byDefault: newRule(func(s *sample) bool {
				return s.config.RequireTags && slices.Contains(tsvExtensions, s.extension)
			}),
		},
	},
	encoder:   encoder{writeHeader: writeTSVHeader, writeToken: writeTSVToken, writeRow: writeTSVRow},
	newEditor: newLineEditor,
}

func writeTSVHeader(w *Writer, otherNames []string) {
	if otherNames != nil {
		writeTSVRow(w, slices.Concat([]string{"word", "tag"}, otherNames))
	}
}

func writeTSVToken(w *Writer) {
	dialect := table.Dialect{Separator: '\t'}
	if w.sentenceNumber == 1 {
		head := []string{w.token.Word + "\t" + w.tag}
		w.rejectOutputIf(table.FindFullHeader(head, dialect, table.Selectors{}) == 0, "it would be read as a header")
	}
	w.writeTokenRow(dialect.Separator, w.listCells()...)
}

func writeTSVRow(w *Writer, row []string) {
	for _, text := range row {
		w.rejectOutputIf(strings.ContainsAny(text, "\t\r\n"),
			"a cell contains a tab or a line break, which csv and xlsx allow")
	}
	w.writeQuotedRow('\t', row)
}
