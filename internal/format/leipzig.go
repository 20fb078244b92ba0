package format

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
)

// leipzigSeparators are the candidate separators between the number and the sentence.
const leipzigSeparators = "\t;,"

// sentenceNumberPattern also matches numbers that a spreadsheet has formatted as 1.0, 1,000 or 1.00E+03.
var sentenceNumberPattern = textfile.NewLazyRegexp(
	`^"?[0-9]+(([.,' \x{a0}\x{202f}][0-9]{3})*([.,]0+)?|([.,][0-9]+)?[eE]\+?[0-9]+)"?$`)

// leipzigParser parses numbered, untokenised sentences, as published in the
// Leipzig Corpora Collection or as exported from a spreadsheet.
type leipzigParser struct {
	table.Dialect
	// usesCSVQuoting is set if quotes around a whole sentence are CSV quoting, not text.
	usesCSVQuoting bool
	cells          []table.Span
}

// newLeipzigParser returns a parser and the fraction of the lines in head that are a number and a sentence.
func newLeipzigParser(head []string) (best *leipzigParser, numberedFraction float64) {
	for _, separator := range []byte(leipzigSeparators) {
		p := &leipzigParser{Separator: separator}
		fraction := p.measureNumberedLines(head, func(cellCount int) bool { return cellCount == 2 })
		if best == nil || fraction > numberedFraction {
			best = p
			numberedFraction = fraction
		}
	}
	best.usesCSVQuoting = best.IsCSV() || best.detectCSVQuoting(head)
	return best, numberedFraction
}

// isNumberedTable reports whether most lines have a number and then several cells.
func isNumberedTable(head []string) bool {
	return slices.ContainsFunc([]byte(leipzigSeparators), func(separator byte) bool {
		p := &leipzigParser{Separator: separator}
		return p.measureNumberedLines(head, func(cellCount int) bool { return cellCount > 2 }) > 0.5
	})
}

// measureNumberedLines returns the fraction of non-empty lines that start with a number and satisfy isValidWidth.
func (p *leipzigParser) measureNumberedLines(head []string, isValidWidth func(cellCount int) bool) float64 {
	lines := slices.DeleteFunc(slices.Clone(head), func(line string) bool { return len(p.splitCells(line)) == 0 })
	return sliceutil.MeasureFraction(lines, func(line string) bool {
		cells := p.splitCells(line)
		return isValidWidth(len(cells)) && isSentenceNumber(line, cells[0]) &&
			(p.Separator == '\t' || !isSeparatorInText(line, cells[0]))
	})
}

// isSeparatorInText reports whether the separator after firstCell is part of tokenised text, as in "1 , a" or "3,5 km".
func isSeparatorInText(line string, firstCell table.Span) bool {
	before := line[firstCell.End-1 : firstCell.End]
	after := line[firstCell.End+1 : firstCell.End+2]
	return before == " " || firstCell.Start == 0 && textfile.IsDigits(before) && textfile.IsDigits(after)
}

// splitCells returns the cells of line, without leading and trailing empty ones. The next call reuses the result.
func (p *leipzigParser) splitCells(line string) []table.Span {
	p.cells, _ = p.SplitLine(p.cells[:0], line)
	isEmpty := func(cell table.Span) bool {
		text := textfile.TrimPadding(line[cell.Start:cell.End])
		return text == "" || text == `""`
	}
	cells := p.cells
	for len(cells) > 0 && isEmpty(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	for len(cells) > 0 && isEmpty(cells[0]) {
		cells = cells[1:]
	}
	return cells
}

func isSentenceNumber(line string, cell table.Span) bool {
	number := textfile.TrimPadding(line[cell.Start:cell.End])
	return textfile.IsDigits(number) || sentenceNumberPattern().MatchString(number)
}

// extractSentence returns the text of line that cells[1:] span.
func extractSentence(line string, cells []table.Span) string {
	if len(cells) < 2 {
		return ""
	}
	return textfile.TrimPadding(line[cells[1].Start:cells[len(cells)-1].End])
}

// detectCSVQuoting reports whether every inner quote is escaped and quoting is consistent: either the
// sentences that contain a quote are quoted, or at least minQuotedCount lines are quoted and they
// include every sentence that contains a comma, or every sentence.
func (p *leipzigParser) detectCSVQuoting(head []string) bool {
	const minQuotedCount = 3
	var quoted, unquoted []string
	for _, line := range head {
		cells := p.splitCells(line)
		text := extractSentence(line, cells)
		if table.IsQuoted(text) {
			if line[cells[0].Start] == '"' {
				return true // Only CSV writers quote a number.
			}
			quoted = append(quoted, text[1:len(text)-1])
		} else if text != "" {
			unquoted = append(unquoted, text)
		}
	}
	anyContains := func(texts []string, substring string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, substring) })
	}
	isConsistent := len(unquoted) == 0 || anyContains(quoted, ",") && !anyContains(unquoted, ",")
	return !anyContains(unquoted, `"`) && (anyContains(quoted, `"`) || len(quoted) >= minQuotedCount && isConsistent)
}

// appendWords appends the tokens of line, which is the current line of lines in NFC.
func (p *leipzigParser) appendWords(words []string, lines *textfile.Lines, line string) ([]string, error) {
	cells := p.splitCells(line)
	if len(cells) == 0 {
		return words, nil
	}
	if !isSentenceNumber(line, cells[0]) {
		return nil, lines.Errorf("missing Leipzig sentence number; remove any title or header, "+
			"and write one sentence per line; for tokenised text, use %v", suggestFormat(textName))
	}
	text := extractSentence(line, cells)
	// Doubled inner quotes imply CSV quoting, even if the sample had none.
	if table.IsQuoted(text) && (p.usesCSVQuoting || strings.Contains(text[1:len(text)-1], `"`)) {
		text = strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	}
	// Unlike tokenised text, prose has no-break spaces between tokens, as before a French "!".
	for field := range strings.FieldsSeq(text) {
		words = appendTokens(words, field)
	}
	return words, nil
}

// appendTokens splits leading and trailing punctuation from field, and keeps inner punctuation.
func appendTokens(words []string, field string) []string {
	rest := strings.TrimLeftFunc(field, unicode.IsPunct)
	words = appendPunctuation(words, field[:len(field)-len(rest)])
	word := strings.TrimRightFunc(rest, unicode.IsPunct)
	if word != "" {
		words = append(words, word)
	}
	return appendPunctuation(words, rest[len(word):])
}

// appendPunctuation appends each run of one character, such as "...", as one token.
func appendPunctuation(words []string, punctuation string) []string {
	for punctuation != "" {
		_, size := utf8.DecodeRuneInString(punctuation)
		rest := strings.TrimLeft(punctuation, punctuation[:size])
		words = append(words, punctuation[:len(punctuation)-len(rest)])
		punctuation = rest
	}
	return words
}
