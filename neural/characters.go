package neural

import (
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/internal/sparse"
)

// The reserved character IDs.
const (
	unknownCharID = iota
	wordStartID
	wordEndID
	reservedCharCount
)

// maxWordLength bounds the cost of encoding a word. A longer word, such as a URL,
// is truncated to its first and last maxWordLength/2 characters.
const maxWordLength = 64

// alphabet maps the characters of the training words to IDs.
type alphabet struct {
	// ids is indexed by code point, up to the highest in the training words.
	ids  []int32
	size int
}

// newAlphabet omits the characters that occur only once, so that they train the
// embedding of unknownCharID. wordCounts[i] is the frequency of words[i].
func newAlphabet(words []string, wordCounts []int32) alphabet {
	a := alphabet{size: reservedCharCount}
	var charCounts []int32
	for i, word := range words {
		for _, char := range word {
			if missingCount := int(char) + 1 - len(charCounts); missingCount > 0 {
				charCounts = append(charCounts, make([]int32, missingCount)...)
				a.ids = append(a.ids, make([]int32, missingCount)...)
			}
			if a.ids[char] != unknownCharID {
				continue
			}
			charCounts[char] += wordCounts[i]
			if charCounts[char] > 1 {
				a.ids[char] = int32(a.size)
				a.size++
			}
		}
	}
	return a
}

func (a alphabet) getID(char rune) int32 {
	if int(char) >= len(a.ids) {
		return unknownCharID
	}
	return a.ids[char]
}

// charEmbedding is an alphabet with an embedding for each character.
type charEmbedding struct {
	alphabet
	embedding nn.Embedding
	// dropoutRate is the probability that training replaces a character with unknownCharID.
	dropoutRate float64
}

// convertToIDs returns the character IDs of each word, padded with startCount
// copies of wordStartID and endCount copies of wordEndID.
func (e charEmbedding) convertToIDs(c *nn.Context, words []string, startCount, endCount int) sparse.Ragged {
	capacity := 0
	for _, word := range words {
		capacity += startCount + len(word) + endCount
	}
	sequences := c.AllocRagged(len(words), capacity)
	for _, word := range words {
		ids := sequences.Values
		for range startCount {
			ids = append(ids, wordStartID)
		}
		start := len(ids)
		for _, char := range word {
			id := e.getID(char)
			if e.dropoutRate > 0 && c.IsTraining() && c.RNG.Float64() < e.dropoutRate {
				id = unknownCharID
			}
			ids = append(ids, id)
		}
		if len(ids)-start > maxWordLength {
			ids = append(ids[:start+maxWordLength/2], ids[len(ids)-maxWordLength/2:]...)
		}
		for range endCount {
			ids = append(ids, wordEndID)
		}
		sequences.Values = ids
		sequences.EndRow()
	}
	return sequences
}

// Forward returns the embedding of each character of sequences. Its Source has one row per distinct character.
func (e charEmbedding) Forward(c *nn.Context, sequences sparse.Ragged) nn.Selection {
	// oneBasedRows maps a character ID to its row plus 1, or to 0 before its first occurrence.
	oneBasedRows := c.AllocInts(e.size)
	clear(oneBasedRows)
	rows := c.AllocInts(len(sequences.Values))
	distinct := c.AllocRagged(e.size, e.size)
	for i, id := range sequences.Values {
		if oneBasedRows[id] == 0 {
			distinct.Values = append(distinct.Values, id)
			distinct.EndRow()
			oneBasedRows[id] = int32(distinct.Len())
		}
		rows[i] = oneBasedRows[id] - 1
	}
	return nn.Selection{Source: e.embedding.Forward(c, distinct), Indices: rows}
}
