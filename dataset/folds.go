package dataset

import (
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/internal/random"
)

// SampleSentences selects whole sentences at random, up to maxTokens tokens, and returns
// their indices in corpus order. It selects every sentence if they all fit or
// maxTokens is not positive. The result depends only on seed and the sentence
// lengths, so it is the same for every layer.
func SampleSentences(sentences []Sentence, maxTokens int, seed uint64) []int {
	var selected []int
	remaining := maxTokens
	for _, i := range random.New(seed, "sample").Perm(len(sentences)) {
		if length := len(sentences[i].Words); length <= remaining || maxTokens <= 0 {
			selected = append(selected, i)
			remaining -= length
		}
	}
	slices.Sort(selected)
	return selected
}

// Split is a method of dividing a corpus into folds.
type Split string

// The values of Split.
const (
	// SplitCV assigns sentences to folds at random.
	SplitCV Split = "cv"
	// SplitDocument assigns whole documents to folds at random.
	SplitDocument Split = "document"
	// SplitContiguous divides the text into consecutive ranges.
	SplitContiguous Split = "contiguous"
	// SplitOfficial takes the train, dev and test parts from the file names.
	SplitOfficial Split = "official"
)

// MakeFolds divides sentences into foldCount folds with approximately equal token counts, so
// that every sentence is in exactly one test set. A sentence with the same words as an
// earlier one is assigned to that one's fold, whatever its document or position. The
// result does not depend on the tags, and every Dev is empty.
func MakeFolds(sentences []Sentence, split Split, foldCount int, seed uint64) ([]Fold, error) {
	if split != SplitCV && split != SplitDocument && split != SplitContiguous {
		return nil, fmt.Errorf("invalid split %q for folds; expected cv, document or contiguous", split)
	}
	if foldCount < 2 {
		return nil, fmt.Errorf("invalid fold count %d for cross-validation; expected at least 2", foldCount)
	}
	unitIDs, sizes := groupIntoUnits(sentences, split == SplitDocument)
	if len(sizes) < foldCount && split == SplitDocument {
		return nil, fmt.Errorf("%d folds by document require %d documents, got %d; use fewer folds or the split %q",
			foldCount, foldCount, len(sizes), SplitContiguous)
	}
	if len(sizes) < foldCount {
		return nil, fmt.Errorf("%d folds require %d distinct sentences, got %d; use fewer folds or more text",
			foldCount, foldCount, len(sizes))
	}
	var unitFolds []int
	if split == SplitContiguous {
		unitFolds = assignContiguousFolds(sizes, foldCount, CountTokens(sentences))
	} else {
		unitFolds = assignRandomFolds(sizes, foldCount, CountTokens(sentences), seed)
	}
	folds := make([]Fold, foldCount)
	for f := range folds {
		for i, unit := range unitIDs {
			if unitFolds[unit] == f {
				folds[f].Test = append(folds[f].Test, i)
			} else {
				folds[f].Train = append(folds[f].Train, i)
			}
		}
	}
	return folds, nil
}

// groupIntoUnits groups the sentences that must share a fold, and counts each group's tokens.
func groupIntoUnits(sentences []Sentence, byDocument bool) (unitIDs, sizes []int) {
	unitIDs = make([]int, len(sentences))
	documentUnits := map[int]int{}
	for i, first := range FindFirstOccurrences(sentences) {
		unit, known := documentUnits[sentences[i].Document]
		if first < i {
			unit = unitIDs[first]
		} else if !known {
			unit = len(sizes)
			sizes = append(sizes, 0)
			if byDocument {
				documentUnits[sentences[i].Document] = unit
			}
		}
		unitIDs[i] = unit
		sizes[unit] += len(sentences[i].Words)
	}
	return unitIDs, sizes
}

// assignRandomFolds assigns each unit, in random order, to the fold with the fewest tokens.
// Units of at least 1/50 of a fold are assigned first, largest first, to keep the folds balanced.
func assignRandomFolds(sizes []int, foldCount, tokenCount int, seed uint64) []int {
	bucketSize := max(1, tokenCount/(foldCount*50))
	order := random.New(seed, "folds").Perm(len(sizes))
	slices.SortStableFunc(order, func(a, b int) int { return sizes[b]/bucketSize - sizes[a]/bucketSize })
	unitFolds := make([]int, len(sizes))
	foldSizes := make([]int, foldCount)
	for _, unit := range order {
		unitFolds[unit] = slices.Index(foldSizes, slices.Min(foldSizes))
		foldSizes[unitFolds[unit]] += max(sizes[unit], 1)
	}
	return unitFolds
}

// assignContiguousFolds assigns each unit to the fold that contains its midpoint,
// ⌊(offset + size/2)·foldCount / tokenCount⌋, clamped so that no fold is empty.
func assignContiguousFolds(sizes []int, foldCount, tokenCount int) []int {
	unitFolds := make([]int, len(sizes))
	offset := 0
	previous := -1
	for unit, size := range sizes {
		fold := (2*offset + size) * foldCount / max(2*tokenCount, 1)
		fold = min(max(fold, previous, foldCount-(len(sizes)-unit)), previous+1, foldCount-1)
		unitFolds[unit] = fold
		previous = fold
		offset += size
	}
	return unitFolds
}
