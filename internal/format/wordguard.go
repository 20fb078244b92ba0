package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
)

// wordGuard prevents a sentence from being parsed as one word. A word may contain
// spaces ("New York", "10 000"), so every cell with a space is checked individually.
type wordGuard struct {
	// isKnownWord reports whether a word is in the model's vocabulary. It may be nil.
	isKnownWord func(word string) bool
	// isTokenised is set if a header, markup or punctuation rows show that each row is one token.
	isTokenised     bool
	hasOtherColumns bool
	hasTagColumn    bool
	// isWordList selects the remedy in errors.
	isWordList bool
}

// newWordGuard returns nil if no check is required: every word has a tag, or config selects the word column.
func newWordGuard(config Config, layout table.Layout, columns table.Columns) *wordGuard {
	if config.RequireTags || config.Selectors.Word != "" {
		return nil
	}
	return &wordGuard{
		isKnownWord:     config.IsKnownWord,
		isTokenised:     layout.Names != nil || hasPunctuationRows(layout.ListValues(columns.Word)),
		hasOtherColumns: layout.Width > 1,
		hasTagColumn:    max(columns.UPOS, columns.XPOS) < layout.Width,
	}
}

// isSingleWord reports whether cell, which contains a space, is unambiguously one word.
func (g *wordGuard) isSingleWord(cell string) bool {
	const (
		maxWordFields          = 3
		maxAnnotatedWordFields = 5
	)
	fields := textfile.SplitFields(cell)
	switch {
	case g.isKnownWord != nil && g.isKnownWord(nfc.NormaliseString(cell)),
		isGroupedNumber(fields),
		isAllPunctuation(strings.Join(fields, "")):
		return true
	case g.hasOtherColumns:
		return !isTokenisedSentence(cell) && (g.hasTagColumn || len(fields) <= maxAnnotatedWordFields)
	}
	return g.isTokenised && len(fields) <= maxWordFields && !isTokenisedSentence(cell) &&
		!strings.ContainsAny(cell, "!?")
}

// checkWord fails if word may be a sentence.
func (p *rowParser) checkWord(lines *textfile.Lines, word string) error {
	if p.guard == nil || strings.IndexByte(word, ' ') < 0 || p.guard.isSingleWord(word) {
		return nil
	}
	message := fmt.Sprintf("%q contains spaces, so it may be a sentence or one word", textfile.TruncateText(word))
	if p.guard.isWordList {
		return lines.Errorf("%s; use %v for one tokenised sentence per line, or %v for one word per line",
			message, suggestFormat(textName), suggestFormat(wordsName))
	}
	return lines.Errorf("%s; write one token per row or, if it is one word, use %v",
		message, hint.Option{Name: table.WordOption.Name, Value: strconv.Itoa(p.Word + 1)})
}

func isGroupedNumber(fields []string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool {
		return !table.IsNumeric(strings.ReplaceAll(field, ",", "."))
	})
}

func isAllPunctuation(text string) bool {
	return text != "" && strings.TrimFunc(text, unicode.IsPunct) == ""
}

// isTokenisedSentence reports whether line has words followed by a sentence-final punctuation token.
func isTokenisedSentence(line string) bool {
	isTerminal := func(r rune) bool { return r == '…' || unicode.Is(unicode.Sentence_Terminal, r) }
	fields := textfile.SplitFields(line)
	for len(fields) > 1 && isAllPunctuation(fields[len(fields)-1]) {
		if strings.ContainsFunc(fields[len(fields)-1], isTerminal) {
			return strings.ContainsFunc(line, unicode.IsLetter)
		}
		fields = fields[:len(fields)-1] // Skip a closing quote or bracket.
	}
	return false
}

// hasPunctuationRows reports whether a row that is only a comma or a full stop
// follows a non-blank row, which implies one token per row.
func hasPunctuationRows(rows []string) bool {
	for i := 1; i < len(rows); i++ {
		runes := []rune(textfile.TrimPadding(rows[i]))
		if len(runes) == 1 && unicode.Is(unicode.Terminal_Punctuation, runes[0]) && !textfile.IsBlank(rows[i-1]) {
			return true
		}
	}
	return false
}
