package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// noSeparator is the tag separator of untagged text.
const noSeparator = 0

// newInlineFormat returns a format whose tokens are a word, separator and a tag.
func newInlineFormat(name string, separator byte, rule detectionRule) *Format {
	return &Format{
		Name: name,
		lines: &lineSyntax{
			open:  func(r *Reader, head []string) (lineParser, error) { return newInlineParser(r, head, separator) },
			rules: detectionRules{byInlineTags: rule},
		},
		encoder:   encoder{writeToken: func(w *Writer) { writeInlineToken(w, separator) }},
		newEditor: newLineEditor,
	}
}

// hasInlineTags reports whether at least 70% of the fields are a word, separator and a tag.
func (s *sample) hasInlineTags(separator byte) bool {
	return measureTaggedFields(slices.Concat(s.getRows()...), separator) >= 0.7 && !s.isShortWordList()
}

// inlineParser parses one sentence per line: word/TAG, word_TAG or untagged words.
type inlineParser struct {
	reader    *Reader
	separator byte
	// hasOneTokenPerLine is set for files such as Mac-Morpho. Blank lines then
	// end sentences or, if hasNoBlankLines is set, final punctuation does.
	hasOneTokenPerLine bool
	hasNoBlankLines    bool
	fields             []string
}

func newInlineParser(r *Reader, head []string, separator byte) (lineParser, error) {
	if err := r.checkNoSelectors(); err != nil {
		return nil, err
	}
	first := slices.IndexFunc(head, func(line string) bool { return !textfile.IsBlank(line) })
	for len(head) > 0 && textfile.IsBlank(head[len(head)-1]) {
		head = head[:len(head)-1]
	}
	head = head[max(first, 0):]
	hasSeveralTokens := func(line string) bool { return len(textfile.SplitFields(line)) > 1 }
	p := &inlineParser{
		reader:             r,
		separator:          separator,
		hasOneTokenPerLine: sliceutil.MeasureFraction(head, hasSeveralTokens) < 0.02,
		hasNoBlankLines:    !slices.ContainsFunc(head, textfile.IsBlank),
	}
	fields := textfile.SplitFields(strings.Join(head, " "))
	if err := p.checkRepeatedSeparators(fields, first+1); err != nil {
		return nil, err
	}
	if r.config.Target != nil && r.config.Format == "" {
		return p, p.checkReplaceable(fields, first+1)
	}
	return p, nil
}

func (r *Reader) checkNoSelectors() error {
	if r.config.Selectors != (table.Selectors{}) {
		return r.errorf(0, "format %s has no columns to select", r.format.Name)
	}
	return nil
}

// checkReplaceable fails for tokens such as word/gloss, whose gloss the tag would overwrite.
func (p *inlineParser) checkReplaceable(fields []string, line int) error {
	var layout table.Layout
	for _, field := range fields {
		word, tag, _ := cutTag(field, p.separator)
		layout.Rows = append(layout.Rows, []string{word, tag})
	}
	if p.reader.config.Target.AreKnownTags(layout.ListInformativeCells(1, 0)) {
		return nil
	}
	return p.reader.errorf(line, "the suffix after %c in tokens such as %q is not in the model's tagset; "+
		"use %v to replace it, %v to treat it as part of the word, or 'tagbench convert %v' to keep it as a column",
		p.separator, textfile.TruncateText(fields[0]),
		suggestFormat(p.reader.format.Name), suggestFormat(textName), suggestConversion(tsvName))
}

// checkRepeatedSeparators detects word/lemma/TAG, and tags that contain the separator.
// It warns if at least 1/3 of the fields match, and requires an explicit format if at least 70% match.
func (p *inlineParser) checkRepeatedSeparators(fields []string, line int) error {
	r := p.reader
	repeated := slices.DeleteFunc(slices.Clone(fields), func(field string) bool {
		word, _, _ := cutTag(field, p.separator)
		_, _, found := cutTag(word, p.separator)
		return !found
	})
	if len(repeated) < 3 || 3*len(repeated) < len(fields) {
		return nil
	}
	word, tag, _ := cutTag(repeated[0], p.separator)
	word = textfile.TruncateText(word)
	tag = textfile.TruncateText(tag)
	if r.config.Format == "" && 10*len(repeated) >= 7*len(fields) {
		return r.errorf(line, "most tokens have more than one %c, as in word%[1]clemma%[1]cTAG; "+
			"convert the file to columns or, to read the word %q with the tag %q, use %v",
			p.separator, word, tag, suggestFormat(r.format.Name))
	}
	r.addWarning("many tokens of %s have more than one %c and are split at the last, as into the word %q and "+
		"the tag %q; if that is incorrect, convert the file to columns", r.name, p.separator, word, tag)
	return nil
}

// cutTag splits field at its last separator. The tag may be the separator itself.
func cutTag(field string, separator byte) (word, tag string, found bool) {
	last := strings.LastIndexByte(field, separator)
	if last > 0 && last == len(field)-1 && field[last-1] == separator {
		last--
	}
	if last < 1 || last == len(field)-1 {
		return field, "", false
	}
	return field[:last], field[last+1:], true
}

// measureTaggedFields returns the fraction of fields that cutTag can split.
func measureTaggedFields(fields []string, separator byte) float64 {
	return sliceutil.MeasureFraction(fields, func(field string) bool {
		_, _, found := cutTag(field, separator)
		return found
	})
}

// measureInlineTags returns the greater fraction of word/TAG and of word_TAG in fields.
func measureInlineTags(fields []string) float64 {
	return max(measureTaggedFields(fields, '/'), measureTaggedFields(fields, '_'))
}

// isValidInlineTag reports whether cutTag recovers tag after separator.
func isValidInlineTag(tag string, separator byte) bool {
	_, parsed, _ := cutTag("word"+string(separator)+tag, separator)
	return parsed == tag && tag != "" && !strings.ContainsAny(tag, " \t\r\n")
}

func (p *inlineParser) parseLine(lines *textfile.Lines) (bool, error) {
	if textfile.IsBlank(lines.Text()) {
		return true, nil
	}
	p.fields = textfile.AppendFields(p.fields[:0], lines.Text())
	tag := tagset.Blank
	for i, word := range p.fields {
		if p.separator != noSeparator {
			var found bool
			word, tag, found = cutTag(word, p.separator)
			if !found {
				return false, lines.Errorf("token %d (%s) has no %cTAG", i+1, textfile.TruncateText(word), p.separator)
			}
		}
		if err := p.reader.addToken(word, newXPOSAnnotation(tag), lines.Number()); err != nil {
			return false, err
		}
	}
	isFinalPunctuation := tag == "." || tag == "!" || tag == "?"
	return !p.hasOneTokenPerLine || len(p.fields) > 1 || p.hasNoBlankLines && isFinalPunctuation, nil
}

func (p *inlineParser) newTagReplacer(tags []string) (tagReplacer, error) {
	for _, tag := range tags {
		if !isValidInlineTag(tag, p.separator) {
			return nil, p.reader.newUnrepresentableTagError(tag)
		}
	}
	var cells []table.Span
	return func(out []byte, line string, tags []string) []byte {
		cells, _ = table.Dialect{Separator: ' '}.SplitLine(cells[:0], line)
		offset := 0
		for i, cell := range cells {
			word, _, _ := cutTag(line[cell.Start:cell.End], p.separator)
			out = append(out, line[offset:cell.Start+len(word)+1]...)
			out = append(out, tags[i]...)
			offset = cell.End
		}
		return append(out, line[offset:]...)
	}, nil
}

func writeInlineToken(w *Writer, separator byte) {
	w.rejectOutputIf(strings.ContainsAny(w.token.Word, " \t"), "spaces separate its tokens")
	w.buffer.WriteString(w.token.Word)
	if separator != noSeparator {
		if !isValidInlineTag(w.tag, separator) {
			w.rejectOutputIf(true, fmt.Sprintf("its tags cannot contain a space or %c", separator))
		}
		w.buffer.WriteByte(separator)
		w.buffer.WriteString(w.tag)
	}
	if w.endsSentence {
		w.buffer.WriteByte('\n')
	} else {
		w.buffer.WriteByte(' ')
	}
}
