package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/escape"
)

// FormatMarkdown returns a heading, a table in GitHub Flavored Markdown, and one paragraph for each note.
func (t *Table) FormatMarkdown() []byte {
	output := fmt.Appendf(nil, "### %s\n\n|", escapeMarkdown(t.Title))
	var delimiterRow strings.Builder
	for i, column := range t.Columns {
		output = fmt.Appendf(output, " %s |", escapeMarkdown(strings.TrimSpace(column.Group+" "+column.Label)))
		if t.IsNumeric(i) {
			delimiterRow.WriteString("--:|")
		} else {
			delimiterRow.WriteString("---|")
		}
	}
	output = fmt.Appendf(output, "\n|%s\n", delimiterRow.String())
	for _, row := range slices.Concat(t.Rows, t.FooterRows) {
		for _, cell := range row {
			emphasis := ""
			if cell.IsBest {
				emphasis = "**"
			} else if cell.IsTied {
				emphasis = "*"
			}
			output = append(output, "| "+emphasis+escapeMarkdown(cell.String())+emphasis+" "...)
		}
		output = append(output, "|\n"...)
	}
	for _, note := range t.getNotesWithLegend("Bold:", "italic:") {
		output = fmt.Appendf(output, "\n%s\n", escapeMarkdown(note))
	}
	return output
}

// escapeMarkdown escapes the syntax of CommonMark and of GitHub's tables, maths, autolinks and emoji.
func escapeMarkdown(text string) string {
	var output strings.Builder
	text = escape.ReplaceControlCharacters(text)
	for i, character := range text {
		isLinkOrEmoji := character == ':' && !strings.HasPrefix(text[i:], ": ") ||
			character == '.' && strings.HasSuffix(text[:i], "www")
		if isLinkOrEmoji || strings.ContainsRune("\\`*_[]<>|&~$#!@^", character) {
			output.WriteByte('\\')
		}
		output.WriteRune(character)
	}
	return output.String()
}
