package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/textfile"
)

const (
	leipzigName = "leipzig"
	// maxTextLineBytes is high because unlabelled text may be a single line.
	maxTextLineBytes = 128 << 20
)

// ScanUnlabelled passes the words of each line, in NFC, to yield until it returns false.
// formatName is "text", "leipzig", or empty for detection. A line of more than
// MaxSentenceTokens tokens is yielded in parts, and the slice is reused.
func ScanUnlabelled(lines *textfile.Lines, formatName string, yield func(words []string) bool) error {
	lines.MaxBytes = maxTextLineBytes
	lines.AllowManyFields = true
	leipzig, err := detectLeipzig(lines, formatName)
	if err != nil {
		return err
	}
	if leipzig != nil {
		lines.MaxBytes = maxRecordBytes
	}
	isOversized := func(word string) bool { return len(word) > maxRecordBytes }
	var words []string
	for lines.Next() {
		for rest := nfc.NormaliseString(lines.Text()); rest != ""; {
			if leipzig == nil {
				words, rest = textfile.AppendFieldsUpTo(words[:0], rest, MaxSentenceTokens)
			} else {
				if words, err = leipzig.appendWords(words[:0], lines, rest); err != nil {
					return err
				}
				rest = ""
			}
			if len(lines.Text()) > maxRecordBytes && slices.ContainsFunc(words, isOversized) {
				return lines.Errorf("token length exceeds the limit of %d MiB; separate tokens with spaces",
					maxRecordBytes>>20)
			}
			if len(words) > 0 && !yield(words) {
				return nil
			}
		}
	}
	return lines.Err()
}

// detectLeipzig returns the parser for Leipzig sentences, or nil for tokenised text.
func detectLeipzig(lines *textfile.Lines, formatName string) (*leipzigParser, error) {
	const sampleLineCount = 200
	if formatName == textName {
		return nil, nil
	}
	if formatName != "" && formatName != leipzigName {
		return nil, fmt.Errorf("invalid format %q for unlabelled text, expected text or leipzig", formatName)
	}
	head := lines.Peek(func(head []string) bool { return len(head) == sampleLineCount })
	head = slices.DeleteFunc(head, textfile.IsBlank)
	for i, line := range head {
		head[i] = line[:min(len(line), textfile.ChunkBytes)] // The whole text may be one line.
	}
	leipzig, numberedFraction := newLeipzigParser(head)
	isNumbered := numberedFraction > 0.5
	hasColumns := sliceutil.MeasureFraction(head, func(line string) bool {
		return textfile.HasInnerTab(line) && !strings.Contains(textfile.TrimPadding(line), " ")
	}) > 0.5
	switch {
	case formatName == leipzigName:
		return leipzig, nil
	case !isNumbered && hasColumns || hasAnnotation(head):
		return nil, textfile.Errorf(lines.Name(), 0, "got a tagged corpus, expected plain text; "+
			"run 'tagbench convert %v' on it, or use %v", suggestConversion(textName), suggestFormat(textName))
	case isNumbered:
		return leipzig, nil
	case isNumberedTable(head):
		return nil, textfile.Errorf(lines.Name(), 0, "got numbered lines with more than 2 columns; "+
			"expected only a number and a sentence; remove the other columns, or use %v", suggestFormat(textName))
	}
	return nil, nil
}

// hasAnnotation recognises CoNLL-U, word/TAG, word_TAG and markup.
func hasAnnotation(head []string) bool {
	var fields []string
	for _, line := range head {
		if strings.HasPrefix(line, sentenceIDPrefix) || isSentenceEndTag(line) || strings.HasPrefix(line, "<?xml") {
			return true
		}
		fields = textfile.AppendFields(fields, line)
	}
	return measureInlineTags(fields) >= 0.9
}
