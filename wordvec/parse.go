package wordvec

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/internal/unlabelled"
	"github.com/tagbench/tagbench/tagger"
)

var errBinaryModel = errors.New("got a binary fastText or word2vec model, expected vectors in text format; " +
	"use the .vec file that fastText writes to the same directory")

// parser accumulates the rows of a .vec file.
type parser struct {
	vectors    *tagger.Vectors
	isSelected func(word string) bool
	// declaredRowCount is the row count in the header, or -1 if there is no header.
	declaredRowCount int
	rowCount         int
}

func parseVectors(
	lines *textfile.Lines, path string, vocabulary *dataset.Vocabulary,
) (*tagger.Vectors, Coverage, error) {
	p := &parser{
		vectors:          &tagger.Vectors{Words: &dataset.Vocabulary{}},
		isSelected:       unlabelled.NewWordFilter(vocabulary),
		declaredRowCount: -1,
	}
	for lines.Next() {
		if err := p.parseLine(lines.Text()); err != nil {
			return nil, Coverage{}, lines.Errorf("%w", err)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, Coverage{}, err
	}
	if p.declaredRowCount >= 0 && p.rowCount != p.declaredRowCount {
		return nil, Coverage{}, &textfile.Error{File: path, Err: fmt.Errorf(
			"header declares %d rows, got %d; copy or download the file again, "+
				"or correct or remove the header if the file was edited", p.declaredRowCount, p.rowCount)}
	}
	if p.rowCount == 0 {
		err := errors.New("file contains no vectors; expected a word and its values on each line")
		return nil, Coverage{}, &textfile.Error{File: path, Err: err}
	}
	hasWord := func(word string) bool { return p.vectors.FindRow(word) != nil }
	coverage, err := unlabelled.MeasureCoverage(path, vocabulary, p.rowCount, hasWord)
	if err != nil {
		return nil, coverage, err
	}
	return p.vectors, coverage, nil
}

func (p *parser) parseLine(line string) error {
	line = normaliseSeparators(line)
	if line == "" {
		return nil
	}
	word, values, _ := strings.Cut(line, " ")
	valueCount := strings.Count(line, " ")
	v := p.vectors
	if v.Dim == 0 {
		rowCount, rowCountErr := strconv.ParseUint(word, 10, 31)
		dim, dimErr := strconv.ParseUint(values, 10, 31)
		isHeader := rowCountErr == nil && dimErr == nil
		v.Dim = valueCount
		if isHeader {
			p.declaredRowCount = int(rowCount)
			v.Dim = int(dim)
		}
		if v.Dim < 1 || v.Dim > maxDimension {
			return fmt.Errorf("invalid dimension %d; expected a word and 1 to %d space-separated numbers per line",
				v.Dim, maxDimension)
		}
		if isHeader {
			return nil
		}
	}
	// Some words in GloVe files contain spaces.
	for ; valueCount > v.Dim; valueCount-- {
		field, rest, _ := strings.Cut(values, " ")
		if _, err := strconv.ParseFloat(field, 32); err == nil {
			break
		}
		word = line[:len(word)+1+len(field)]
		values = rest
	}
	if valueCount != v.Dim {
		return fmt.Errorf("got %d values, expected %d from the first line; the file is truncated or corrupt",
			valueCount, v.Dim)
	}
	p.rowCount++
	word = nfc.NormaliseString(word)
	if _, isDuplicate := v.Words.ID(word); p.isSelected(word) && !isDuplicate {
		v.Words.Add(strings.Clone(word))
		return appendValues(&v.Values, values)
	}
	if p.rowCount == 1 { // The first row is always validated, to detect a file in another format.
		return appendValues(new([]float32), values)
	}
	return nil
}

func appendValues(dst *[]float32, values string) error {
	for field := range strings.SplitSeq(values, " ") {
		value, err := strconv.ParseFloat(field, 32)
		if err != nil || !isFinite(float32(value)) {
			return fmt.Errorf("invalid value %.40q; expected a word followed by finite numbers such as -0.25", field)
		}
		*dst = append(*dst, float32(value))
	}
	return nil
}

// normaliseSeparators joins the fields of line with single spaces. Only spaces and
// tabs are separators, because a no-break space is a valid word.
func normaliseSeparators(line string) string {
	line = strings.Trim(line, " \t")
	if !strings.Contains(line, "\t") && !strings.Contains(line, "  ") {
		return line
	}
	return strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' }), " ")
}

func isFinite(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 }
