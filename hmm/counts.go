package hmm

import (
	"unicode"
	"unicode/utf8"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/tagger"
)

// counts holds the trained parameters. A state is a tag (in tnt, a tag and a
// capitalisation flag) or the sentence boundary.
type counts struct {
	variant       variant
	boundaryState int32 // The highest state ID.

	bigrams sparse.CountMatrix // f(b,c): states × states.
	// trigrams is f(a,b,c): one row per entry of bigrams and one column per state. A row index
	// is a context; one extra row is the sentence-initial context.
	trigrams        sparse.CountMatrix
	emissions       sparse.CountMatrix // f(c,w): words × states.
	bigramEmissions sparse.CountMatrix // f(b,c,w): entries of emissions × previous states; hunpos only.

	// lambda and mu are the interpolation weights of transitions and emissions; see model.
	lambda, mu [3]float64
}

func (v variant) statesPerTag() int32 {
	if v == tnt {
		return 2
	}
	return 1
}

func (v variant) stateToTag(state int32) int32 {
	if v == tnt {
		return state / 2
	}
	return state
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) || unicode.IsTitle(first)
}

// assignStates returns the state of each token in data.
func (v variant) assignStates(data *dataset.Indexed) []int32 {
	if v != tnt {
		return data.TagIDs
	}
	capitalFlags := make([]int32, data.Words.Len())
	for id, word := range data.Words.Items {
		if isCapitalised(word) {
			capitalFlags[id] = 1
		}
	}
	states := make([]int32, len(data.TagIDs))
	for i, tag := range data.TagIDs {
		states[i] = 2*tag + capitalFlags[data.WordIDs[i]]
	}
	return states
}

func (v variant) newCounts(tagCount int) (c *counts, stateCount int) {
	c = &counts{variant: v, boundaryState: int32(tagCount) * v.statesPerTag(), mu: [3]float64{0, 1, 0}}
	return c, int(c.boundaryState) + 1
}

// collectCounts counts the n-grams of data and estimates the interpolation weights.
func (v variant) collectCounts(data *dataset.Indexed) *counts {
	c, stateCount := v.newCounts(data.Tags.Len())
	states := v.assignStates(data)
	sequence := append(make([]int32, 0, len(states)+len(data.Starts)), c.boundaryState)
	for i := range data.Len() {
		sequence = append(sequence, states[data.Starts[i]:data.Starts[i+1]]...)
		sequence = append(sequence, c.boundaryState)
	}
	var entries []int32
	c.bigrams, entries = sparse.CountPairs(sequence[:len(sequence)-1], sequence[1:], stateCount, stateCount)
	// Shift entries right by one, so that entries[i] is the context of transition i.
	context := int32(c.bigrams.Len())
	for i, entry := range entries {
		entries[i] = context
		context = entry
		if sequence[i+1] == c.boundaryState {
			context = int32(c.bigrams.Len())
		}
	}
	c.trigrams, _ = sparse.CountPairs(entries, sequence[1:], c.bigrams.Len()+1, stateCount)
	c.lambda = c.estimateTransitionWeights()

	c.emissions, entries = sparse.CountPairs(data.WordIDs, states, data.Words.Len(), stateCount)
	if v == hunpos {
		previousStates := append(append(sequence[:0], c.boundaryState), states[:len(states)-1]...)
		for _, start := range data.Starts[:data.Len()] {
			previousStates[start] = c.boundaryState
		}
		c.bigramEmissions, _ = sparse.CountPairs(entries, previousStates, c.emissions.Len(), stateCount)
		c.mu = c.estimateEmissionWeights(data.Words.Counts)
	}
	return c
}

// getLastState returns the state b of the trigram context (a,b).
func (c *counts) getLastState(context int) int32 {
	if context < c.bigrams.Len() {
		return c.bigrams.Columns[context]
	}
	return c.boundaryState
}

func sumCounts(counts []int32) float64 {
	total := 0
	for _, count := range counts {
		total += int(count)
	}
	return float64(total)
}

func sumRows(m *sparse.CountMatrix) []int32 {
	sums := make([]int32, m.RowCount())
	for row := range sums {
		_, counts := m.Row(int32(row))
		sums[row] = int32(sumCounts(counts))
	}
	return sums
}

func (c *counts) Encode(e *tagger.Encoder) {
	c.bigrams.Encode(e)
	c.trigrams.Encode(e)
	c.emissions.Encode(e)
	if c.variant == hunpos {
		c.bigramEmissions.Encode(e)
	}
	for order := range c.lambda {
		e.Float64(c.lambda[order])
		e.Float64(c.mu[order])
	}
}

func (v variant) decodeCounts(d *tagger.Decoder, h *tagger.Header) *counts {
	c, stateCount := v.newCounts(h.Tags.Len())
	c.bigrams = sparse.DecodeCountMatrix(d, stateCount, stateCount, 0)
	c.trigrams = sparse.DecodeCountMatrix(d, c.bigrams.Len()+1, stateCount, 0)
	c.emissions = sparse.DecodeCountMatrix(d, h.Words.Len(), stateCount-1, 1)
	if v == hunpos {
		c.bigramEmissions = sparse.DecodeCountMatrix(d, c.emissions.Len(), stateCount, 1)
	}
	for order := range c.lambda {
		c.lambda[order] = d.Float64()
		c.mu[order] = d.Float64()
		d.Require(min(c.lambda[order], c.mu[order]) >= 0)
	}
	return c
}
