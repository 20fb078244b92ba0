package brown

import (
	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/internal/unlabelled"
)

// The side of a word on which a neighbour occurs.
const (
	rightSide = iota
	leftSide
)

// groupBigrams returns one row per word ID. Each bigram token is stored in the row
// of its less frequent word, which is inserted into the window last, as
// 2·otherWord + side. It is a parallel counting sort with one text shard per worker.
func groupBigrams(text *unlabelled.Text, workerCount int) sparse.Ragged {
	wordCount := len(text.Words)
	cursors := make([][]int32, workerCount)
	parallel.For(workerCount, workerCount, func(_, shard int) {
		counts := make([]int32, wordCount)
		visitBigrams(text, shard, workerCount, func(word, _ int32) { counts[word]++ })
		cursors[shard] = counts
	})
	// An exclusive prefix sum converts the counts to write offsets.
	offsets := make([]int32, wordCount+1)
	for word := range wordCount {
		end := offsets[word]
		for _, shardCursors := range cursors {
			count := shardCursors[word]
			shardCursors[word] = end
			end += count
		}
		offsets[word+1] = end
	}
	neighbours := make([]int32, offsets[wordCount])
	parallel.For(workerCount, workerCount, func(_, shard int) {
		shardCursors := cursors[shard]
		visitBigrams(text, shard, workerCount, func(word, neighbour int32) {
			neighbours[shardCursors[word]] = neighbour
			shardCursors[word]++
		})
	})
	return sparse.Ragged{Values: neighbours, Offsets: offsets}
}

// visitBigrams calls visit for each bigram whose second token is in shard, with
// the row index and value that groupBigrams stores.
func visitBigrams(text *unlabelled.Text, shard, shardCount int, visit func(word, neighbour int32)) {
	for i := shard; i < len(text.Chunks); i += shardCount {
		previous := int32(unlabelled.RareID)
		if i > 0 {
			previous = text.Chunks[i-1][len(text.Chunks[i-1])-1]
		}
		for _, word := range text.Chunks[i] {
			if min(previous, word) != unlabelled.RareID {
				side := int32(uint32(previous-word) >> 31) // leftSide if previous < word.
				visit(max(previous, word), 2*min(previous, word)+side)
			}
			previous = word
		}
	}
}
