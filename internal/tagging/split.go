package tagging

import "iter"

// MaxBatchProbabilities is the number of probabilities at which SplitBatches ends a batch.
// A batch can exceed it by its last sentence.
const MaxBatchProbabilities = 1 << 22

// SplitBatches yields consecutive ranges sentences[from:to] whose distributions over
// tagCount tags have about MaxBatchProbabilities values, which bounds memory use.
func SplitBatches(sentences [][]string, tagCount int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from, to := 0, 0; from < len(sentences); from = to {
			for size := 0; to < len(sentences) && size < MaxBatchProbabilities; to++ {
				size += len(sentences[to]) * tagCount
			}
			if !yield(from, to) {
				return
			}
		}
	}
}
