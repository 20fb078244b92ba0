package neural

import (
	"context"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/nn"
)

// These inference batch sizes saturate the GEMM kernel and still fit in the CPU cache.
const (
	wordTypesPerBatch = 256
	tokensPerBatch    = 768
)

// inferenceState is one goroutine's compute context and word cache.
type inferenceState struct {
	compute *nn.Context
	cache   wordCache
}

// scoreSentences calls emit, in no particular order, with the scores of each non-empty sentence:
// marginal probabilities if normalise is set, otherwise logits. scores is valid only during the call.
func (n *network) scoreSentences(
	ctx context.Context, sentences [][]string, normalise bool, emit func(sentence int, scores kernel.Matrix),
) error {
	state, isPooled := n.inferenceStates.Get().(*inferenceState)
	if !isPooled {
		state = &inferenceState{compute: nn.NewContext(1), cache: newWordCache(n.getEncodingDim())}
	}
	for start := 0; start < len(sentences); {
		tokenRows, firstNewRow := state.cache.reserveRows(sentences[start:])
		if err := n.fillCache(ctx, state, firstNewRow); err != nil {
			return err // The cache has unfilled rows, so state must not return to the pool.
		}
		chunk := sentences[start:][:tokenRows.Len()]
		pending := sortIndicesByLength(chunk)
		for len(pending) > 0 && ctx.Err() == nil {
			sentenceCount, tokenCount := measureNextBatch(chunk, pending)
			indices := pending[:sentenceCount]
			pending = pending[sentenceCount:]

			state.compute.Reset(nil)
			b := newBatch(state.compute, sentenceCount, tokenCount)
			for _, index := range indices {
				b.sentences.Values = append(b.sentences.Values, tokenRows.Row(index)...)
				b.sentences.EndRow()
				b.tokens = append(b.tokens, chunk[index]...)
			}
			scores := n.scoreBatch(state, b, normalise)
			for i, index := range indices {
				emit(start+index, scores.RowRange(int(b.sentences.Offsets[i]), int(b.sentences.Offsets[i+1])))
			}
		}
		start += len(chunk)
	}
	n.inferenceStates.Put(state)
	return ctx.Err()
}

// sortIndicesByLength returns the indices of the non-empty sentences, shortest first.
// Batching sentences of similar length keeps the row count constant across time steps.
func sortIndicesByLength(sentences [][]string) []int {
	var indices []int
	for i, sentence := range sentences {
		if len(sentence) > 0 {
			indices = append(indices, i)
		}
	}
	slices.SortFunc(indices, func(a, b int) int { return len(sentences[a]) - len(sentences[b]) })
	return indices
}

// measureNextBatch returns the length of the shortest prefix of indices whose sentences total
// at least tokensPerBatch tokens, or len(indices) if there is none.
func measureNextBatch(sentences [][]string, indices []int) (sentenceCount, tokenCount int) {
	for sentenceCount < len(indices) && tokenCount < tokensPerBatch {
		tokenCount += len(sentences[indices[sentenceCount]])
		sentenceCount++
	}
	return sentenceCount, tokenCount
}

// fillCache computes the cached encodings from firstRow onwards.
func (n *network) fillCache(ctx context.Context, state *inferenceState, firstRow int) error {
	cache := &state.cache
	newWords := slices.Clone(cache.words.Items[firstRow:])
	slices.Sort(newWords) // Sorting increases prefix sharing within a batch.
	for words := range slices.Chunk(newWords, wordTypesPerBatch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		state.compute.Reset(nil)
		encodings := n.encodeWordTypes(state.compute, words)
		for i, word := range words {
			row, _ := cache.words.ID(word)
			copy(cache.encodings.Row(int(row)), encodings.Row(i))
		}
	}
	return nil
}

// scoreBatch returns one row of scores per token of b, whose sentences index the cached encodings.
func (n *network) scoreBatch(state *inferenceState, b batch, normalise bool) kernel.Matrix {
	a := n.computeActivations(state.compute, nn.Tensor{Matrix: state.cache.encodings}, b)
	if normalise {
		n.output.computeMarginals(state.compute, a)
	}
	return a.logits.Matrix
}
