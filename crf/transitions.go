package crf

import (
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
)

// transitionMatrices holds the sparse matrix exp(transition) − 1 and its
// transpose, for the forward and backward recurrences.
type transitionMatrices struct {
	// The rows of forward are indexed by next tag, and those of backward by previous tag.
	forward, backward *kernel.Sparse
	// For each seen tag bigram: its index in forward.Values and backward.Values, and exp(weight).
	forwardIndices, backwardIndices []int32
	potentials                      []float32
}

func newTransitionMatrices(bigrams sparse.Ragged, weights []float32) *transitionMatrices {
	previousTags := make([]int32, 0, len(bigrams.Values))
	for tag := range bigrams.Len() {
		for range bigrams.Row(tag) {
			previousTags = append(previousTags, int32(tag))
		}
	}
	t := &transitionMatrices{potentials: make([]float32, len(weights))}
	size := roundUpToLanes(bigrams.Len())
	t.forward, t.forwardIndices = kernel.NewSparse(size, bigrams.Values, previousTags)
	t.backward, t.backwardIndices = kernel.NewSparse(size, previousTags, bigrams.Values)
	t.setWeights(weights)
	return t
}

func (t *transitionMatrices) setWeights(weights []float32) {
	kernel.ExpSum(t.potentials, weights, 0)
	forward, backward := t.forward.Values, t.backward.Values
	for bigram, potential := range t.potentials {
		forward[t.forwardIndices[bigram]] = potential - 1
		backward[t.backwardIndices[bigram]] = potential - 1
	}
}
