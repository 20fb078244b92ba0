package format

import (
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/tagsyntax"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// newCoNLLRules returns the detection rules of the named format with token IDs.
func newCoNLLRules(name string) detectionRules {
	return detectionRules{byNumbering: newRule(func(s *sample) bool { return s.getCoNLLFormat() == name })}
}

// getCoNLLFormat returns the name of the format that token IDs indicate, or "".
// It returns tsvName for a table, such as one of glosses, that has the width of
// a CoNLL format but values in its tag columns that the target must not overwrite.
func (s *sample) getCoNLLFormat() string {
	if s.conllFormat == nil {
		name := classifyCoNLLRows(s.head, s.lines)
		if name != "" && s.config.Target != nil && !slices.ContainsFunc(s.head, isCoNLLUComment) &&
			!s.hasCoNLLTagColumns(name) {
			name = tsvName
		}
		s.conllFormat = &name
	}
	return *s.conllFormat
}

func isCoNLLUComment(line string) bool {
	return strings.HasPrefix(line, globalColumnsPrefix) || strings.HasPrefix(line, sentenceIDPrefix)
}

// classifyCoNLLRows returns the name of the CoNLL format of lines, or "" if fewer than half start with a token ID.
func classifyCoNLLRows(head, lines []string) string {
	var rows [][]string
	dataLineCount := 0
	for _, line := range lines {
		if !strings.HasPrefix(line, "#") {
			dataLineCount++
		}
		cells := strings.Split(textfile.TrimPadding(line), "\t")
		if len(cells) == 1 {
			cells = textfile.SplitFields(line)
		}
		// A sentence of plain text can also start with a number, but has no blank cells.
		if len(cells) >= minCoNLLWidth && textfile.IsDigits(cells[0]) &&
			(strings.Contains(line, "\t") || slices.Contains(cells, tagset.Blank)) {
			rows = append(rows, cells)
		}
	}
	if len(rows) == 0 || 2*len(rows) < dataLineCount {
		if hasGlobalColumns(head) {
			return conlluName
		}
		return ""
	}
	hasUPOS := func(cells []string) bool { return slices.Contains(tagsyntax.UniversalPOS, cells[3]) }
	hasUPOSOrBlank := func(cells []string) bool { return cells[3] == tagset.Blank || hasUPOS(cells) }
	hasHead := func(cells []string) bool { return textfile.IsDigits(cells[6]) }
	width := table.FindModalWidth(rows)
	switch {
	case width == 10 && (len(rows) < len(lines) || slices.ContainsFunc(head, isComment) ||
		sliceutil.MeasureFraction(rows, hasUPOSOrBlank) > 0.9):
		return conlluName
	// CoNLL-2009 has a lemma in column 4 and features in column 7, where CoNLL-U and CoNLL-X have UPOS and HEAD.
	case width == 10 || sliceutil.MeasureFraction(rows, hasUPOS) > 0.5 ||
		sliceutil.MeasureFraction(rows, hasHead) > 0.9:
		return conllxName
	}
	return conll2009Name
}

// hasCoNLLTagColumns reports whether s has tags and features in the columns that the named format defines.
func (s *sample) hasCoNLLTagColumns(name string) bool {
	const wordColumn = 1
	target := s.config.Target
	layout := table.Layout{Rows: table.Dialect{Separator: '\t'}.ParseRows(s.lines)}
	listCells := func(column int) []string { return layout.ListInformativeCells(column, wordColumn) }
	// A HEAD column with a root confirms the format for any tagset.
	isHeadColumn := func(column int) bool {
		cells := listCells(column)
		return slices.Contains(cells, "0") && sliceutil.MeasureFraction(cells, textfile.IsDigits) > 0.9
	}
	if name == conll2009Name {
		return isHeadColumn(8) || target.AreKnownTags(listCells(5)) && target.AreFeatures(listCells(7))
	}
	if name == conlluName && slices.ContainsFunc(layout.ListValues(3), tagsyntax.IsUniversal) {
		return true
	}
	return isHeadColumn(6) ||
		target.AreKnownTags(listCells(3)) && target.AreKnownTags(listCells(4)) && target.AreFeatures(listCells(5))
}
