package external

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/columns"
)

const byteOrderMark = "\ufeff"

// escapeField returns text as one non-empty field of one line. It replaces every character that a
// program may treat as a field or line separator with a space.
func escapeField(text string) string {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if r < ' ' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text))
	if text == "" {
		return "_"
	}
	return text
}

// escapeFields applies escapeField to each item. It returns nil for nil.
func escapeFields(items []string) []string {
	escaped := slices.Clone(items)
	for i, item := range items {
		escaped[i] = escapeField(item)
	}
	return escaped
}

// writeSentences writes one word per line to path, followed by its tag if the sentence has tags.
func writeSentences(path string, sentences []dataset.Sentence) error {
	var text []byte
	for _, s := range sentences {
		if len(s.Words) > 0 {
			text = columns.AppendSentence(text, escapeFields(s.Words), escapeFields(s.Tags))
		}
	}
	return os.WriteFile(path, text, 0o600)
}

// parseOutput returns the predicted tags in output. Its words must equal those of sentences, so that a
// dropped or split word cannot misalign the following tags.
func parseOutput(output string, sentences [][]string, trainingTags []string) ([][]string, error) {
	tagsByEscapedText := map[string]string{}
	for _, tag := range trainingTags {
		if escaped := escapeField(tag); escaped == tag || tagsByEscapedText[escaped] == "" {
			tagsByEscapedText[escaped] = tag
		}
	}
	rest := strings.TrimPrefix(output, byteOrderMark)
	lineNumber := 0
	readLine := func() (line string) {
		for line == "" && rest != "" {
			line, rest, _ = strings.Cut(rest, "\n")
			line = strings.TrimSpace(line)
			lineNumber++
		}
		return line
	}
	tags := make([][]string, len(sentences))
	for i, words := range sentences {
		tags[i] = make([]string, len(words))
		for j, word := range words {
			line := readLine()
			expected := escapeField(word)
			got, tag, _ := strings.Cut(line, "\t")
			isSameWord := strings.TrimPrefix(got, byteOrderMark) == strings.TrimPrefix(expected, byteOrderMark)
			switch {
			case line == "":
				return nil, fmt.Errorf("OUTPUT ends before word %d of sentence %d, %.60q", j+1, i+1, expected)
			case !isSameWord || tag == "" || strings.Contains(tag, "\t"):
				return nil, fmt.Errorf("OUTPUT line %d: got %.100q, expected the word %.60q, a tab and a tag",
					lineNumber, line, expected)
			}
			tags[i][j] = tagsByEscapedText[tag]
			if tags[i][j] == "" {
				tags[i][j] = strings.Clone(tag) // The tag is not in trainingTags.
			}
		}
	}
	if line := readLine(); line != "" {
		return nil, fmt.Errorf("OUTPUT line %d: unexpected %.100q after the last word", lineNumber, line)
	}
	return tags, nil
}
