// Package unlabelled prepares unlabelled text for packages brown and wordvec: it
// maps tokens to word IDs, and filters and measures their files against a vocabulary.
package unlabelled

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/parallel"
)

// MaxTokens limits the text length, so that the sum of any two counts fits in an int32.
const MaxTokens = math.MaxInt32 / 2

// RareID is the ID of every word whose count is below the minimum.
const RareID = -1

// Text is a sequence of word IDs. IDs are assigned by descending frequency, with
// ties broken by byte order.
type Text struct {
	// Words and Counts are indexed by word ID.
	Words  []string
	Counts []int32
	// Chunks partitions the token sequence at sentence boundaries.
	Chunks [][]int32
	// TokenCount includes the tokens of rare words.
	TokenCount int
}

// IndexText reads sentences and assigns IDs to the words that occur at least
// minCount times. A non-empty endToken is appended to each sentence.
func IndexText(
	ctx context.Context, sentences iter.Seq2[[]string, error], minCount int, endToken string, threads int,
) (*Text, error) {
	counter := startWordCounter(threads)
	chunks, err := counter.readChunks(ctx, sentences, endToken)
	if err != nil {
		return nil, err
	}
	text := &Text{Chunks: make([][]int32, len(chunks))}
	idMaps := text.mergeVocabularies(counter.vocabularies, minCount)
	parallel.For(threads, len(chunks), func(_, i int) {
		tokens := chunks[i].tokens
		idMap := idMaps[chunks[i].worker]
		for j, id := range tokens {
			tokens[j] = idMap[id]
		}
		text.Chunks[i] = tokens
	})
	for _, tokens := range text.Chunks {
		text.TokenCount += len(tokens)
	}
	if text.TokenCount == 0 {
		return nil, errors.New("text contains no tokens")
	}
	if len(text.Words) == 0 || len(text.Words) == 1 && text.Words[0] == endToken {
		return nil, fmt.Errorf("no word occurs at least %d times; add text or lower min-count", minCount)
	}
	return text, nil
}

// mergeVocabularies fills t.Words and t.Counts with the words that occur at least
// minCount times in total. It returns, for each vocabulary, a map from its IDs to those of t.
func (t *Text) mergeVocabularies(vocabularies []*dataset.Vocabulary, minCount int) [][]int32 {
	merged := vocabularies[0]
	idMaps := make([][]int32, len(vocabularies))
	for i := 1; i < len(vocabularies); i++ {
		idMaps[i] = make([]int32, len(vocabularies[i].Counts))
		for id, count := range vocabularies[i].Counts {
			idMaps[i][id] = merged.Add(vocabularies[i].Items[id])
			merged.Counts[idMaps[i][id]] += count - 1
		}
	}
	var frequentIDs []int32
	idMaps[0] = make([]int32, len(merged.Counts))
	for id, count := range merged.Counts {
		idMaps[0][id] = RareID
		if int(count) >= minCount {
			frequentIDs = append(frequentIDs, int32(id))
		}
	}
	slices.SortFunc(frequentIDs, func(a, b int32) int {
		if order := cmp.Compare(merged.Counts[b], merged.Counts[a]); order != 0 {
			return order
		}
		return strings.Compare(merged.Items[a], merged.Items[b])
	})
	for rank, id := range frequentIDs {
		idMaps[0][id] = int32(rank)
		t.Words = append(t.Words, merged.Items[id])
		t.Counts = append(t.Counts, merged.Counts[id])
	}
	for _, idMap := range idMaps[1:] {
		for i, id := range idMap {
			idMap[i] = idMaps[0][id]
		}
	}
	return idMaps
}
