package unlabelled

import (
	"fmt"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/textfile"
)

// Coverage measures the fraction of a corpus that a cluster or vector file covers.
type Coverage struct {
	// RowCount is the number of rows in the file, before filtering.
	RowCount int
	// Types and Tokens are corpus totals. A word is covered if the file contains
	// it unchanged or lower-cased.
	Types, CoveredTypes, Tokens, CoveredTokens int
}

// String returns the row count and the coverage percentages.
func (c Coverage) String() string {
	if c.Tokens == 0 {
		return fmt.Sprintf("%d words", c.RowCount)
	}
	return fmt.Sprintf("%d words, covering %.1f%% of the corpus's tokens and %.1f%% of its word types",
		c.RowCount, 100*float64(c.CoveredTokens)/float64(c.Tokens), 100*float64(c.CoveredTypes)/float64(c.Types))
}

// Warning returns a warning if token coverage is below 50%, which suggests a
// mismatched file, and nil otherwise.
func (c Coverage) Warning() error {
	if 2*c.CoveredTokens >= c.Tokens {
		return nil
	}
	return fmt.Errorf("%v; check that its language, casing and encoding match the corpus", c)
}

// NewWordFilter returns a predicate that accepts each word of vocabulary and its
// lower-cased form. If vocabulary is nil, it accepts every word.
func NewWordFilter(vocabulary *dataset.Vocabulary) func(word string) bool {
	if vocabulary == nil {
		return func(string) bool { return true }
	}
	accepted := make(map[string]bool, vocabulary.Len())
	for _, word := range vocabulary.Items {
		accepted[word] = true
		accepted[strings.ToLower(word)] = true
	}
	return func(word string) bool { return accepted[word] }
}

// MeasureCoverage returns the coverage of vocabulary, which may be nil, by the file at path.
// Zero coverage is an error, because the file would have no effect.
func MeasureCoverage(
	path string, vocabulary *dataset.Vocabulary, rowCount int, hasWord func(string) bool,
) (Coverage, error) {
	c := Coverage{RowCount: rowCount}
	if vocabulary == nil {
		return c, nil
	}
	c.Types = vocabulary.Len()
	for id, word := range vocabulary.Items {
		c.Tokens += int(vocabulary.Counts[id])
		if hasWord(word) {
			c.CoveredTypes++
			c.CoveredTokens += int(vocabulary.Counts[id])
		}
	}
	if c.Types > 0 && c.CoveredTypes == 0 {
		return c, &textfile.Error{File: path, Err: fmt.Errorf(
			"file covers 0 of %d corpus word types; check its language, casing and encoding",
			c.Types)}
	}
	return c, nil
}
