package neural

import (
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
)

// maxCacheFloats limits each goroutine's wordCache to 64 MiB.
const maxCacheFloats = 16 << 20

// wordCache holds the output of network.encodeWordTypes for recently or frequently used words.
type wordCache struct {
	// words maps each cached word to its row of encodings, and its use count.
	words     *dataset.Vocabulary
	encodings kernel.Matrix
	// capacity is the maximum word count, unless a single sentence exceeds it.
	capacity int
	// tokenRows is the buffer that reserveRows returns.
	tokenRows sparse.Ragged
}

func newWordCache(encodingDim int) wordCache {
	return wordCache{
		words:     &dataset.Vocabulary{},
		encodings: kernel.NewMatrix(0, encodingDim),
		capacity:  maxCacheFloats / encodingDim,
	}
}

// reserveRows assigns a row to each word of the longest prefix of sentences that fits,
// at least one sentence. It returns each token's row, valid until the next call. The
// caller must fill the rows of encodings from firstNewRow onwards.
func (c *wordCache) reserveRows(sentences [][]string) (tokenRows sparse.Ragged, firstNewRow int) {
	if c.words.Len()+len(sentences[0]) > c.capacity {
		c.evictWords()
	}
	firstNewRow = c.words.Len()
	c.tokenRows.Reset()
	for i, sentence := range sentences {
		if i > 0 && c.words.Len()+len(sentence) > c.capacity {
			break
		}
		for _, word := range sentence {
			c.tokenRows.Values = append(c.tokenRows.Values, c.words.AddCopy(word))
		}
		c.tokenRows.EndRow()
	}
	c.growEncodings(c.words.Len())
	return c.tokenRows, firstNewRow
}

func (c *wordCache) growEncodings(rowCount int) {
	data := c.encodings.Data
	size := rowCount * c.encodings.Stride
	if size > cap(data) && size > maxCacheFloats/4 {
		// Allocate the maximum once: incremental growth would produce an equal amount of garbage.
		data = append(make([]float32, 0, max(size, maxCacheFloats)), data...)
	}
	c.encodings.Data = slices.Grow(data, size-len(data))[:size]
	c.encodings.Rows = rowCount
}

// evictWords is LFU eviction with ageing: it retains the most frequently used words, up to
// half of capacity, and halves their use counts.
func (c *wordCache) evictWords() {
	maxEvictedCount := int32(1)
	if excess := c.words.Len() - c.capacity/2; excess > 0 {
		maxEvictedCount = slices.Sorted(slices.Values(c.words.Counts))[excess-1]
	}
	retained := &dataset.Vocabulary{}
	for row, useCount := range c.words.Counts {
		if useCount > maxEvictedCount {
			newRow := retained.Add(c.words.Items[row])
			retained.Counts[newRow] = useCount / 2
			copy(c.encodings.Row(int(newRow)), c.encodings.Row(row))
		}
	}
	c.words = retained
	c.encodings.Data = c.encodings.Data[:retained.Len()*c.encodings.Stride]
}
