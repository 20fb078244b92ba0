package dataset

// Counts are the size statistics of a list of sentences.
type Counts struct {
	Sentences int `json:"sentences"`
	Tokens    int `json:"tokens"`
	// Types and Tags count distinct words and tags.
	Types     int `json:"types"`
	Tags      int `json:"tags"`
	Documents int `json:"documents"`
	// MaxSentenceLength is the number of tokens in the longest sentence.
	MaxSentenceLength int `json:"longest_sentence"`
}

// MeasureSentences returns the size statistics of sentences.
func MeasureSentences(sentences []Sentence) Counts {
	data := Index(sentences)
	c := Counts{Sentences: len(sentences), Tokens: len(data.WordIDs), Types: data.Words.Len(), Tags: data.Tags.Len()}
	for i, sentence := range sentences {
		c.MaxSentenceLength = max(c.MaxSentenceLength, len(sentence.Words))
		if i == 0 || sentence.Document != sentences[i-1].Document {
			c.Documents++
		}
	}
	return c
}
