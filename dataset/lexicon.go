package dataset

import "strings"

// Lexicon maps each word to its possible tags.
type Lexicon map[string][]string

// Find returns the tags listed for word, or else for its lower-case form.
func (l Lexicon) Find(word string) (tags []string, listed bool) {
	tags, listed = l[word]
	if !listed && l != nil {
		tags, listed = l[strings.ToLower(word)]
	}
	return tags, listed
}
