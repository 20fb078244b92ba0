package textfile

import (
	"math"
	"regexp"
	"strings"
	"sync"
)

// IsBlank reports whether line is empty or only Unicode whitespace.
func IsBlank(line string) bool {
	return line == "" || (line[0] <= ' ' || line[0] >= 0x80) && strings.TrimSpace(line) == ""
}

// TrimPadding removes leading and trailing spaces and tabs. It keeps no-break spaces, which can be tokens.
func TrimPadding(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	for text != "" && (text[len(text)-1] == ' ' || text[len(text)-1] == '\t') {
		text = text[:len(text)-1]
	}
	return text
}

// HasInnerTab reports whether line contains a tab other than padding.
func HasInnerTab(line string) bool { return strings.Contains(TrimPadding(line), "\t") }

// SplitFields splits text at runs of spaces and tabs.
func SplitFields(text string) []string { return AppendFields(nil, text) }

// AppendFields appends the substrings of text between runs of spaces and tabs.
func AppendFields(fields []string, text string) []string {
	fields, _ = AppendFieldsUpTo(fields, text, math.MaxInt)
	return fields
}

// AppendFieldsUpTo is like AppendFields, but stops once fields has maxCount items, and returns the rest of text.
func AppendFieldsUpTo(fields []string, text string, maxCount int) (_ []string, rest string) {
	start := 0
	for i := range len(text) {
		if c := text[i]; c == ' ' || c == '\t' {
			if start < i {
				fields = append(fields, text[start:i])
				if len(fields) == maxCount {
					return fields, text[i:]
				}
			}
			start = i + 1
		}
	}
	if start < len(text) {
		fields = append(fields, text[start:])
	}
	return fields, ""
}

// IsDigits reports whether text is one or more ASCII digits.
func IsDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// NewLazyRegexp returns a function that compiles expression on first use, to reduce start-up time.
func NewLazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
