package format

import (
	"io"
	"strings"

	"github.com/tagbench/tagbench/internal/textfile"
)

// lineParser parses one line-based format.
type lineParser interface {
	// parseLine adds the tokens of the current line, and reports whether that
	// line ends a sentence. At EOF it is called once more with an empty line.
	parseLine(lines *textfile.Lines) (endsSentence bool, err error)
}

// editableLineParser is the lineParser of a format whose newEditor is newLineEditor.
type editableLineParser interface {
	// newTagReplacer fails if the format cannot represent one of tags.
	newTagReplacer(tags []string) (tagReplacer, error)
}

// lineScanner is the parser that passes each line to a lineParser.
type lineScanner struct {
	reader *Reader
	lines  *textfile.Lines
	parser lineParser
}

func (s *lineScanner) parseFile() error {
	const maxLinesWithoutTokens = 1000
	r := s.reader
	for s.lines.Next() {
		endsSentence, err := s.parser.parseLine(s.lines)
		if err != nil {
			return err
		}
		if r.keepsLines {
			s.recordLine()
			if len(r.sentence.Source) > maxSentenceLines {
				return s.lines.Errorf("sentence exceeds the limit of %d lines", maxSentenceLines)
			}
		}
		if endsSentence || len(r.sentence.Tokens) == 0 && len(r.sentence.Source) > maxLinesWithoutTokens {
			if err := r.endSentence(); err != nil {
				return err
			}
		}
	}
	if err := s.lines.Err(); err != nil {
		return err
	}
	_, err := s.parser.parseLine(s.lines)
	return err
}

// recordLine appends the current line to the source of the sentence.
func (s *lineScanner) recordLine() {
	sentence := &s.reader.sentence
	line := s.lines.Number()
	tokenCount := 0
	for tokenCount < len(sentence.Tokens) && sentence.Tokens[len(sentence.Tokens)-1-tokenCount].Line == line {
		tokenCount++
	}
	sentence.Source = append(sentence.Source, Segment{Text: s.lines.RawLine(), tokenCount: tokenCount, line: line})
}

// peekHead returns the lines from which the format and columns are detected. If
// incremental is set and more input would block, it stops after the first sentence.
func peekHead(lines *textfile.Lines, incremental bool) ([]string, error) {
	const minLineCount = 300
	hasWords := false
	head := lines.Peek(func(head []string) bool {
		if len(head) == 0 {
			return false
		}
		last := head[len(head)-1]
		hasWords = hasWords || !textfile.IsBlank(last) && !isComment(last) && !isMarkup(last) &&
			!strings.HasPrefix(last, documentMarker)
		if len(head) >= minLineCount && hasWords {
			return true
		}
		if !incremental || lines.HasBufferedLine() {
			return false
		}
		fields := textfile.SplitFields(last)
		return hasWords && (len(fields) == 0 || isSentenceEndTag(last)) ||
			len(fields) > 1 && measureInlineTags(fields) == 1
	})
	return head, lines.Err()
}

// newLineEditor implements Format.newEditor for a format with an editableLineParser.
func newLineEditor(w io.Writer, r *Reader) (Output, error) {
	return newSourceEditor(w, r, r.parser.(*lineScanner).parser.(editableLineParser).newTagReplacer)
}
