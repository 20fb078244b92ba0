package dataset

import "slices"

// FindFirstOccurrences returns, for each sentence, the index of the first sentence with the same words.
func FindFirstOccurrences(sentences []Sentence) []int {
	firstOccurrences := make([]int, len(sentences))
	indices := make(map[string]int, len(sentences))
	var key []byte
	for i, sentence := range sentences {
		key = key[:0]
		for _, word := range sentence.Words {
			key = append(append(key, word...), 0)
		}
		first, known := indices[string(key)]
		if !known {
			first = i
			indices[string(key)] = i
		}
		firstOccurrences[i] = first
	}
	return firstOccurrences
}

// FindOverlap returns the indices of the test sentences whose word sequence equals that of a training sentence.
func FindOverlap(train, test []Sentence) (indices []int) {
	if len(train) == 0 || len(test) == 0 {
		return nil
	}
	for i, first := range FindFirstOccurrences(slices.Concat(train, test))[len(train):] {
		if first < len(train) {
			indices = append(indices, i)
		}
	}
	return indices
}
