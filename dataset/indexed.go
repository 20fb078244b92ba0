package dataset

// Indexed is tagged text as word and tag IDs.
type Indexed struct {
	Words, Tags *Vocabulary
	// WordIDs and TagIDs contain one ID per token, in sentence order.
	WordIDs, TagIDs []int32
	// Sentence i spans the tokens [Starts[i], Starts[i+1]).
	Starts []int32
}

// Index assigns IDs to the words and tags of sentences, omitting empty sentences.
func Index(sentences []Sentence) *Indexed {
	tokenCount := CountTokens(sentences)
	x := &Indexed{
		Words:   &Vocabulary{},
		Tags:    &Vocabulary{},
		WordIDs: make([]int32, 0, tokenCount),
		TagIDs:  make([]int32, 0, tokenCount),
		Starts:  make([]int32, 1, len(sentences)+1),
	}
	for _, sentence := range sentences {
		for i, word := range sentence.Words {
			x.WordIDs = append(x.WordIDs, x.Words.Add(word))
			x.TagIDs = append(x.TagIDs, x.Tags.Add(sentence.Tags[i]))
		}
		if len(sentence.Words) > 0 {
			x.Starts = append(x.Starts, int32(len(x.WordIDs)))
		}
	}
	return x
}

// Len returns the number of sentences.
func (x *Indexed) Len() int { return len(x.Starts) - 1 }

// Sentence returns the word and tag IDs of sentence i.
func (x *Indexed) Sentence(i int) (words, tags []int32) {
	from := x.Starts[i]
	to := x.Starts[i+1]
	return x.WordIDs[from:to], x.TagIDs[from:to]
}
