package format

import (
	"cmp"
	"slices"

	"github.com/tagbench/tagbench/internal/textfile"
)

const textName = "text"

// textFormat has one tokenised, untagged sentence per line.
var textFormat = &Format{
	Name:       textName,
	IsUntagged: true,
	lines: &lineSyntax{
		open:        openText,
		ignoresHead: true,
		rules: detectionRules{
			byDefault: newRule(func(s *sample) bool { return !s.config.RequireTags && isTokenisedText(s.head) }),
		},
	},
	encoder: encoder{writeToken: func(w *Writer) { writeInlineToken(w, noSeparator) }},
}

func openText(r *Reader, _ []string) (lineParser, error) {
	return &inlineParser{reader: r}, cmp.Or(r.checkNoSelectors(), r.checkTagsOptional())
}

// isTokenisedText reports whether head contains both one-word lines (so it is not a
// table) and tokenised sentences (so it is not a word list).
func isTokenisedText(head []string) bool {
	hasOneWord := func(line string) bool { return len(textfile.SplitFields(line)) == 1 }
	return slices.ContainsFunc(head, hasOneWord) && slices.ContainsFunc(head, isTokenisedSentence) &&
		!slices.ContainsFunc(head, textfile.HasInnerTab) && !hasPunctuationRows(head)
}
