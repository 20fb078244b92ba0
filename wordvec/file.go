package wordvec

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/internal/unlabelled"
	"github.com/tagbench/tagbench/tagger"
)

// Coverage measures the fraction of a corpus that a .vec file covers.
type Coverage = unlabelled.Coverage

// Write writes vectors as a .vec file: a header with the word count and dimension,
// then one line per word, with values rounded to five significant digits.
func Write(w io.Writer, vectors *tagger.Vectors) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, vectors.Words.Len(), vectors.Dim)
	var line []byte
	for id, word := range vectors.Words.Items {
		if word == "" || strings.ContainsAny(word, " \t\r\n") {
			return fmt.Errorf("invalid word %q for a .vec file: empty or contains a space, tab or line break", word)
		}
		line = append(line[:0], word...)
		for _, value := range vectors.Values[id*vectors.Dim:][:vectors.Dim] {
			line = strconv.AppendFloat(append(line, ' '), float64(value), 'g', 5, 32)
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}

// Read reads a .vec file, in which the header is optional. An empty encoding means
// UTF-8. It retains the rows of the words in vocabulary and their lower-cased forms,
// or all rows if vocabulary is nil. Among duplicate rows for a word, the first is used.
func Read(path, encoding string, vocabulary *dataset.Vocabulary) (*tagger.Vectors, Coverage, error) {
	name := strings.TrimSuffix(strings.ToLower(path), ".gz")
	if strings.HasSuffix(name, ".bin") || strings.HasSuffix(name, ".ftz") {
		return nil, Coverage{}, &textfile.Error{File: path, Err: errBinaryModel}
	}
	lines, err := textfile.Open(path, encoding)
	if err != nil {
		return nil, Coverage{}, err
	}
	defer lines.Close()
	return parseVectors(lines, path, vocabulary)
}
