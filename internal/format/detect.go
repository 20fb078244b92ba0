package format

import (
	"bufio"
	"errors"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
)

// evidence ranks the detection rules of line-based formats, strongest first.
type evidence int

const (
	// byMarkup is syntax that is unique to one format.
	byMarkup evidence = iota
	byHeader
	// byNumbering is a token ID at the start of each row.
	byNumbering
	// byAmbiguousExtension is an extension that several formats use.
	byAmbiguousExtension
	byInlineTags
	bySeparator
	// byAlignment is a constant number of space-separated fields.
	byAlignment
	byDefault
	evidenceCount
)

// detectionRule reports whether the sample s matches a format. An error ends detection.
type detectionRule func(s *sample) (bool, error)

// detectionRules maps each kind of evidence to the rule of one format, or nil.
type detectionRules [evidenceCount]detectionRule

// newRule returns the detectionRule for a predicate that cannot fail.
func newRule(predicate func(*sample) bool) detectionRule {
	return func(s *sample) (bool, error) { return predicate(s), nil }
}

// detectBinaryFormat returns the format whose signature matches the start of data, or nil.
func detectBinaryFormat(data *bufio.Reader) (*Format, error) {
	for _, f := range formats {
		if f.binary == nil {
			continue
		}
		if matches, err := f.binary.matchSignature(data); matches || err != nil {
			return f, err
		}
	}
	return nil, nil
}

// detectStreamFormat returns the stream format that extension or the prefix of text indicates, or nil.
func detectStreamFormat(text *bufio.Reader, extension string) *Format {
	if f := findByExtension(extension); f != nil && f.stream != nil {
		return f
	}
	_, _ = text.Peek(1) // The parser reports read errors.
	size := text.Buffered()
	// Blocking for a full buffer is acceptable only if the extension indicates a stream format.
	if valid := ListForPath("name" + extension); valid != nil && valid[0].stream != nil {
		size = text.Size()
	}
	prefix, _ := text.Peek(size)
	return findFormat(func(f *Format) bool { return f.stream != nil && f.stream.matchPrefix(prefix) })
}

// detectLineFormat returns the format of the strongest rule that matches s.
func detectLineFormat(s *sample) (*Format, error) {
	if f := findByExtension(s.extension); f != nil {
		return f, nil
	}
	if len(s.lines) == 0 {
		if s.config.RequireTags {
			return nil, errors.New("file contains no tokens")
		}
		return wordsFormat, nil
	}
	for rank := range evidenceCount {
		for _, f := range formats {
			if f.lines == nil || f.lines.rules[rank] == nil {
				continue
			}
			if matches, err := f.lines.rules[rank](s); matches || err != nil {
				return f, err
			}
		}
	}
	return nil, hint.Errorf("no tags were recognised; if the words have tags, set %v to tsv (word, tab, tag), "+
		"slash (word/TAG), underscore (word_TAG), csv or conll2000 (space-separated columns)", suggestFormat(""))
}

// sample is the input of detection rules.
type sample struct {
	config    Config
	extension string
	// head contains the first lines of the file; lines is head without blank lines and comments.
	head, lines []string

	// The methods of sample cache their results here.
	rows        [][]string
	conllFormat *string
}

func newSample(r *Reader, head []string) *sample {
	lines := slices.DeleteFunc(slices.Clone(head), func(line string) bool {
		return textfile.IsBlank(line) || isComment(line)
	})
	return &sample{config: r.config, extension: r.extension, head: head, lines: lines}
}

// getRows returns the whitespace-separated fields of each line.
func (s *sample) getRows() [][]string {
	if s.rows == nil {
		for _, line := range s.lines {
			s.rows = append(s.rows, textfile.SplitFields(line))
		}
	}
	return s.rows
}

// measureWideRows returns the fraction of rows with at least minWidth fields.
func (s *sample) measureWideRows(minWidth int) float64 {
	return sliceutil.MeasureFraction(s.getRows(), func(row []string) bool { return len(row) >= minWidth })
}

// isShortWordList reports whether s may be a few untagged words, in which
// "and/or" and "1,000" do not indicate tags or columns.
func (s *sample) isShortWordList() bool {
	return !s.config.RequireTags && len(s.lines) < 5 && s.measureWideRows(2) == 0
}

// hasHeader reports whether a full header is found with separator.
func (s *sample) hasHeader(separator byte) bool {
	return table.FindFullHeader(s.head, table.DetectDialect(separator, s.head), s.config.Selectors) >= 0
}

// isComment matches "# text", but not the word "#" followed by its tag.
func isComment(line string) bool { return strings.HasPrefix(line, "# ") && !textfile.HasInnerTab(line) }
