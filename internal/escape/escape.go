// Package escape prevents a terminal, a spreadsheet or a shell from interpreting untrusted text.
package escape

import (
	"strings"
	"unicode"
)

// ReplaceControlCharacters replaces tabs and line breaks in s with spaces, and other control characters and
// bidirectional formatting characters with U+FFFD.
func ReplaceControlCharacters(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069':
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// SanitiseCSVCell applies ReplaceControlCharacters to s, and prefixes an apostrophe to text that a spreadsheet would
// evaluate as a formula. It also checks the text after each semicolon, the list separator of some
// locales.
func SanitiseCSVCell(s string) string {
	cells := strings.Split(ReplaceControlCharacters(s), ";")
	for i, cell := range cells {
		if trimmed := strings.TrimLeft(cell, ` "`); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
			cells[i] = "'" + cell
		}
	}
	return strings.Join(cells, ";")
}
