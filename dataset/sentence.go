// Package dataset stores tagged sentences in memory, indexes them, and divides them into samples and folds.
package dataset

// Sentence is a sequence of words, in Unicode NFC, with one tag each.
type Sentence struct {
	Words []string
	Tags  []string
	// Document is the index of the document that contains the sentence.
	Document int
}

// Fold contains the sentence indices of a training set, a dev set for early stopping, and a test set.
type Fold struct {
	Train, Dev, Test []int
}

// SelectSentences returns the sentences at the given indices.
func SelectSentences(sentences []Sentence, indices []int) []Sentence {
	selected := make([]Sentence, len(indices))
	for i, index := range indices {
		selected[i] = sentences[index]
	}
	return selected
}

// ListWords returns the sentences without their tags, as input for a tagger.
func ListWords(sentences []Sentence) [][]string {
	words := make([][]string, len(sentences))
	for i, sentence := range sentences {
		words[i] = sentence.Words
	}
	return words
}

// CountTokens counts the words in sentences.
func CountTokens(sentences []Sentence) int {
	tokenCount := 0
	for _, sentence := range sentences {
		tokenCount += len(sentence.Words)
	}
	return tokenCount
}
