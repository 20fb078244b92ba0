// Package table splits lines into cells, detects header rows, and infers which
// columns contain the words, the tags and the numbering.
package table

import (
	"html"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/textfile"
)

// Dialect defines how a line splits into cells. Unlike encoding/csv it keeps
// each cell's offsets, so that one cell of a line can be replaced, and it
// accepts an unescaped quotation mark as a word.
type Dialect struct {
	// Separator is a tab, a comma, a semicolon, or a space for any run of spaces and tabs.
	Separator byte
	// CollapsesTabs treats a run of tabs as one separator, as in visually aligned columns.
	CollapsesTabs bool
	// QuotesAll is set if the file quotes cells that do not require quoting.
	QuotesAll bool
	// UsesEntities is set if cells use XML entities instead of quoting.
	UsesEntities bool
}

// Span is a half-open range of byte offsets. The span of a cell includes its quotes and padding.
type Span struct{ Start, End int }

// DetectDialect returns the dialect of the lines in head, given their separator.
func DetectDialect(separator byte, head []string) Dialect {
	d := Dialect{Separator: separator}
	lines := slices.DeleteFunc(slices.Clone(head), textfile.IsBlank)
	d.QuotesAll = separator != ' ' && sliceutil.MeasureFraction(lines, func(line string) bool {
		cells, _ := d.SplitLine(nil, line)
		return slices.ContainsFunc(cells, func(cell Span) bool {
			return IsQuoted(textfile.TrimPadding(line[cell.Start:cell.End]))
		})
	}) > 0.6
	return d
}

// ChooseSeparator returns the first of candidates with the highest MeasureRegularity.
func ChooseSeparator(lines []string, candidates string) byte {
	best := candidates[0]
	maxRegularity := 0.0
	for _, separator := range []byte(candidates) {
		if regularity := MeasureRegularity(lines, separator); regularity > maxRegularity {
			best = separator
			maxRegularity = regularity
		}
	}
	return best
}

// MeasureRegularity returns the fraction of rows that have the modal width, or 0 if that width is 1.
func MeasureRegularity(lines []string, separator byte) float64 {
	rows := DetectDialect(separator, lines).ParseRows(lines)
	width := FindModalWidth(rows)
	return sliceutil.MeasureFraction(rows, func(row []string) bool { return width > 1 && len(row) == width })
}

// IsCSV reports whether the separator is a comma or a semicolon.
func (d Dialect) IsCSV() bool { return d.Separator == ',' || d.Separator == ';' }

// SplitLine appends the cells of line, and reports whether a quoted cell is unterminated.
func (d Dialect) SplitLine(cells []Span, line string) (_ []Span, isUnterminated bool) {
	if d.IsCSV() {
		return d.splitCSVLine(cells, line)
	}
	start := 0
	skipsEmpty := d.CollapsesTabs || d.Separator == ' '
	for i := range len(line) {
		if c := line[i]; c == '\t' || c == d.Separator {
			if start < i || !skipsEmpty {
				cells = append(cells, Span{start, i})
			}
			start = i + 1
		}
	}
	if start < len(line) || !skipsEmpty {
		cells = append(cells, Span{start, len(line)})
	}
	return cells, false
}

func (d Dialect) splitCSVLine(cells []Span, line string) (_ []Span, isUnterminated bool) {
	for start := 0; ; {
		rest := strings.TrimLeft(line[start:], " ")
		offset := len(line) - len(rest)
		if strings.HasPrefix(rest, `"`) {
			if end := findClosingQuote(rest); end < 0 {
				isUnterminated = isUnterminated || len(rest) > 1 && rest[1] != d.Separator
			} else if after := strings.TrimLeft(rest[end+1:], " "); after == "" || after[0] == d.Separator {
				offset += end
			}
		}
		length := strings.IndexByte(line[offset:], d.Separator)
		if length < 0 {
			return append(cells, Span{start, len(line)}), isUnterminated
		}
		cells = append(cells, Span{start, offset + length})
		start = offset + length + 1
	}
}

// findClosingQuote returns the index of the quote that matches text[0], or -1.
func findClosingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			if i+1 == len(text) || text[i+1] != '"' {
				return i
			}
			i++
		}
	}
	return -1
}

// IsQuoted reports whether cell is one CSV-quoted string.
func IsQuoted(cell string) bool {
	return len(cell) >= 2 && cell[0] == '"' && findClosingQuote(cell) == len(cell)-1
}

// QuoteCell quotes text as in CSV.
func QuoteCell(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

var entityPattern = textfile.NewLazyRegexp(`&(amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);`)

// DecodeCell returns the value of cell, without padding, quoting and entities.
func (d Dialect) DecodeCell(cell string) string {
	cell = textfile.TrimPadding(cell)
	switch {
	case d.UsesEntities && strings.IndexByte(cell, '&') >= 0:
		return entityPattern().ReplaceAllStringFunc(cell, html.UnescapeString)
	case cell == "" || cell[0] != '"' || d.UsesEntities || d.Separator == ' ' || !IsQuoted(cell):
		return cell
	}
	// In TSV, quotes are part of the value unless it contains a character that spreadsheets quote.
	if inner := cell[1 : len(cell)-1]; d.IsCSV() || d.QuotesAll || strings.ContainsAny(inner, `",;`) {
		return textfile.TrimPadding(strings.ReplaceAll(inner, `""`, `"`))
	}
	return cell
}

var entityEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// EscapeEntities replaces "&", "<" and ">" in text with XML entities.
func EscapeEntities(text string) string { return entityEscaper.Replace(text) }

// EncodeCell is the inverse of DecodeCell. ok is false if the dialect cannot represent text.
func (d Dialect) EncodeCell(text string) (cell string, ok bool) {
	ok = text != "" && text == textfile.TrimPadding(text) && !strings.ContainsAny(text, "\t\r\n") &&
		!strings.HasPrefix(text, textfile.ByteOrderMark)
	switch {
	case d.UsesEntities:
		return EscapeEntities(text), ok
	case d.Separator == ' ':
		return text, ok && !strings.Contains(text, " ")
	case d.QuotesAll || d.IsCSV() && strings.ContainsAny(text, `",;`):
		return QuoteCell(text), ok
	}
	return text, ok && d.DecodeCell(text) == text
}

// ParseRow returns the decoded cells of line, without trailing empty ones.
func (d Dialect) ParseRow(line string) []string {
	cells, _ := d.SplitLine(nil, line)
	values := make([]string, len(cells))
	for i, cell := range cells {
		values[i] = d.DecodeCell(line[cell.Start:cell.End])
	}
	for len(values) > 0 && values[len(values)-1] == "" {
		values = values[:len(values)-1]
	}
	return values
}

// ParseRows returns the non-empty rows of lines.
func (d Dialect) ParseRows(lines []string) [][]string {
	var rows [][]string
	for _, line := range lines {
		if row := d.ParseRow(line); len(row) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// FormatFieldCount returns a phrase such as "2 tab-separated fields".
func (d Dialect) FormatFieldCount(count int) string {
	return textfile.FormatCount(count, textfile.SeparatorNames[d.Separator]+"-separated field")
}
