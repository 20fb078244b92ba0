package crf

import (
	"cmp"
	"context"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
)

// Distributions returns the marginal tag probabilities of each token.
func (m *model) Distributions(ctx context.Context, sentences [][]string) ([][]float32, error) {
	order := make([]int, len(sentences))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(len(sentences[b]), len(sentences[a])) })
	distributions := make([][]float32, len(sentences))
	decoder := m.decoderPool.Get().(*viterbiDecoder)
	defer m.decoderPool.Put(decoder)
	l := newLattice(len(m.tags))
	for batch := range slices.Chunk(order, laneCount) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		lengths := make([]int, len(batch))
		for lane, sentence := range batch {
			lengths[lane] = len(sentences[sentence])
		}
		l.allocateScores(lengths)
		for lane, sentence := range batch {
			decoder.setSentence(sentences[sentence])
			for i := range lengths[lane] {
				decoder.addEmissionScores(l.getRow(l.scores, lane, i), i)
			}
		}
		l.computeMarginals(m.getTransitionMatrices(), nil)
		for lane, sentence := range batch {
			rows := make([]float32, 0, lengths[lane]*l.tagCount)
			for i := range lengths[lane] {
				row := l.getRow(l.marginals, lane, i)[:l.tagCount]
				kernel.Scale(row, 1/kernel.Sum(row)) // Rounding error accumulates in very long sentences.
				rows = append(rows, row...)
			}
			distributions[sentence] = rows
		}
	}
	return distributions, nil
}
