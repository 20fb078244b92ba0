package table

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/tagbench/tagbench/internal/escape"
)

// The maximum line widths, in terminal columns.
const (
	maxTableWidth     = 120
	maxParagraphWidth = 100
)

// FormatTerminal returns the title, the table and its notes as plain text.
// A table wider than 120 terminal columns is split.
func (t *Table) FormatTerminal() string {
	var output strings.Builder
	output.WriteString(WrapParagraph("", t.Title))
	for _, part := range t.splitColumns((*Table).IsWithinTerminalWidth) {
		output.WriteString("\n" + strings.Join(part.formatLines(), "\n") + "\n")
	}
	output.WriteString("\n")
	for _, note := range t.getNotesWithLegend("*", "~") {
		output.WriteString(WrapParagraph("", note))
	}
	return output.String()
}

// IsWithinTerminalWidth reports whether FormatTerminal can print the table without splitting it.
func (t *Table) IsWithinTerminalWidth() bool {
	return !slices.ContainsFunc(t.formatLines(), func(line string) bool { return measureWidth(line) > maxTableWidth })
}

// formatLines returns the header and the rows with aligned columns.
func (t *Table) formatLines() []string {
	grid := t.formatCellTexts()
	widths := make([]int, len(t.Columns))
	for _, row := range grid {
		for i, text := range row {
			widths[i] = max(widths[i], measureWidth(text))
		}
	}
	separator := "  "
	var lines []string
	if t.hasColumnGroups() {
		// Group rules delimit the columns, so a narrower separator suffices.
		separator = " "
		lines = t.formatGroupHeader(widths, separator)
	}
	for _, row := range grid {
		for i, text := range row {
			padding := strings.Repeat(" ", widths[i]-measureWidth(text))
			if t.IsNumeric(i) {
				row[i] = padding + text
			} else {
				row[i] = text + padding
			}
		}
		lines = append(lines, strings.Join(row, separator))
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

// formatCellTexts returns the unpadded texts of the header row and all other rows.
// Each ends in a one-character suffix, a marker or a space, so that digits align.
func (t *Table) formatCellTexts() [][]string {
	labels := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		labels[i] = escape.ReplaceControlCharacters(column.Label) + " "
	}
	grid := [][]string{labels}
	for _, row := range slices.Concat(t.Rows, t.FooterRows) {
		texts := make([]string, len(row))
		for i, cell := range row {
			suffix := " "
			if cell.IsBest {
				suffix = "*"
			} else if cell.IsTied {
				suffix = "~"
			}
			texts[i] = escape.ReplaceControlCharacters(cell.String()) + suffix
		}
		grid = append(grid, texts)
	}
	return grid
}

// formatGroupHeader returns a line of centred group headings and a line of rules below them.
// It increases widths where a heading is wider than its columns.
func (t *Table) formatGroupHeader(widths []int, separator string) []string {
	var headings, rules []string
	for _, span := range t.getColumnSpans() {
		spanWidth := len(separator)*(span.end-span.start-1) - 1 // The last column's suffix is excluded.
		for _, width := range widths[span.start:span.end] {
			spanWidth += width
		}
		heading := escape.ReplaceControlCharacters(span.group)
		padding := spanWidth - measureWidth(heading)
		if padding < 0 {
			widths[span.start] -= padding
			spanWidth -= padding
			padding = 0
		}
		ruleCharacter := "-"
		if heading == "" {
			ruleCharacter = " "
		}
		headings = append(headings, strings.Repeat(" ", padding/2)+heading+strings.Repeat(" ", padding-padding/2))
		rules = append(rules, strings.Repeat(ruleCharacter, spanWidth))
	}
	return []string{strings.Join(headings, " "+separator), strings.Join(rules, " "+separator)}
}

// WrapParagraph wraps prefix + paragraph at 100 terminal columns. Continuation lines
// are indented by the length of prefix, and every line ends in a newline.
func WrapParagraph(prefix, paragraph string) string {
	var output strings.Builder
	output.WriteString(prefix)
	lineWidth := 0
	for word := range strings.SplitSeq(escape.ReplaceControlCharacters(paragraph), " ") {
		switch {
		case lineWidth > 0 && lineWidth+1+measureWidth(word) > maxParagraphWidth-len(prefix):
			output.WriteString("\n" + strings.Repeat(" ", len(prefix)))
			lineWidth = 0
		case lineWidth > 0:
			output.WriteByte(' ')
			lineWidth++
		}
		output.WriteString(word)
		lineWidth += measureWidth(word)
	}
	return output.String() + "\n"
}

// measureWidth returns the display width of text in terminal columns, independently of the locale.
func measureWidth(text string) int { return (&runewidth.Condition{}).StringWidth(text) }
