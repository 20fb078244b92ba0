package format

import (
	"github.com/tagbench/tagbench/internal/table"

	"github.com/tagbench/tagbench/internal/sliceutil"
)

const conll2000Name = "conll2000"

// conll2000Format has one token per row, in space-separated columns: word, tag and chunk tag.
var conll2000Format = &Format{
	Name:                 conll2000Name,
	extensions:           []string{".conll2000"},
	compatibleExtensions: []string{conllExtension},
	lines: &lineSyntax{
		open:  delimitedSyntax{separators: " "}.open,
		rules: detectionRules{byAlignment: newRule(hasCoNLL2000Columns)},
	},
	encoder:   encoder{writeToken: func(w *Writer) { w.writeTokenRow(' ', w.token.Word, w.tag, "O") }},
	newEditor: newLineEditor,
}

func hasCoNLL2000Columns(s *sample) bool {
	width := s.findAlignedWidth()
	if s.hasChunkColumns() {
		return width <= 3
	}
	return width > 0 && s.config.RequireTags && (width == 2 || s.config.Predicted || s.config.Selectors.Tag != "")
}

// findAlignedWidth returns the field count of at least 80% of the rows, or 0 if there is none above 1.
func (s *sample) findAlignedWidth() int {
	width := table.FindModalWidth(s.getRows())
	if width < 2 || sliceutil.MeasureFraction(s.getRows(), func(row []string) bool { return len(row) == width }) < 0.8 {
		return 0
	}
	return width
}

// hasChunkColumns reports whether the rows are aligned, and the extension,
// documentMarker or a last column of chunk tags indicates CoNLL-2000 or CoNLL-2003.
func (s *sample) hasChunkColumns() bool {
	rows := s.getRows()
	endsWithChunkTag := func(row []string) bool { return table.IsChunkTag(row[len(row)-1]) }
	return s.findAlignedWidth() > 0 && (s.extension == conllExtension || rows[0][0] == documentMarker ||
		sliceutil.MeasureFraction(rows, endsWithChunkTag) >= 0.9)
}
