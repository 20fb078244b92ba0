// Package columns writes sentences with one word per line, followed by a tab and its tag.
// It has no dependencies, so that a tagger can use it without linking the file formats.
package columns

// AppendSentence appends a sentence to text, with one line for each word and then a blank
// line. Each word is followed by a tab and its tag, unless tags is nil.
func AppendSentence(text []byte, words, tags []string) []byte {
	for i, word := range words {
		if tags == nil {
			text = append(append(text, word...), '\n')
		} else {
			text = AppendTaggedWord(text, word, tags[i])
		}
	}
	return append(text, '\n')
}

// AppendTaggedWord appends the line "word\ttag\n" to text.
func AppendTaggedWord(text []byte, word, tag string) []byte {
	text = append(append(text, word...), '\t')
	return append(append(text, tag...), '\n')
}
