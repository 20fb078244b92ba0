package features

import (
	"cmp"
	"slices"
	"unicode"

	"github.com/tagbench/tagbench/dataset"
)

// maxNGramLength includes the word boundary markers. A marker alone is not an n-gram.
const maxNGramLength = 4

// visitNGrams calls visit for each n-gram of word, with the ID of its (n-1)-gram
// prefix and its last character. visit returns the ID of the n-gram, or a
// negative value to skip its extensions.
func visitNGrams(word string, lowerCase bool, visit func(parent int32, char rune) int32) {
	chars := make([]rune, 0, 64)
	for _, char := range word {
		if lowerCase {
			char = unicode.ToLower(char)
		}
		chars = append(chars, char)
	}
	chars = append(chars, wordEndMarker)
	for start := -1; start < len(chars)-1; start++ {
		id := int32(rootID)
		if start < 0 {
			id = wordStartID
		}
		for _, char := range chars[max(start, 0):min(start+maxNGramLength, len(chars))] {
			id = visit(id, char)
			if id < 0 {
				break
			}
		}
	}
}

// selectTopNGrams returns the limit n-grams with the highest token frequency. Ties
// are broken by first occurrence, so every n-gram is preceded by its prefixes.
func selectTopNGrams(words *dataset.Vocabulary, limit int, lowerCase bool) *trie {
	all := newTrie()
	var counts []int
	for i, word := range words.Items {
		visitNGrams(word, lowerCase, func(parent int32, char rune) int32 {
			id := all.addEdge(parent, char)
			if int(id) == len(counts) {
				counts = append(counts, 0)
			}
			counts[id] += int(words.Counts[i])
			return id
		})
	}
	ranked := slices.Clone(all.edges)
	slices.SortFunc(ranked, func(a, b edge) int {
		return cmp.Or(counts[b.idPlusOne-1]-counts[a.idPlusOne-1], int(a.idPlusOne-b.idPlusOne))
	})
	selected := newTrie()
	newIDs := map[int32]int32{rootID: rootID, wordStartID: wordStartID}
	for _, e := range ranked[:min(limit, len(ranked))] {
		newIDs[e.idPlusOne-1] = selected.addEdge(newIDs[e.parent], e.char)
	}
	return selected
}

func (x *Extractor) appendNGrams(dst []int32, word string) []int32 {
	start := len(dst)
	visitNGrams(word, x.lowerNGrams, func(parent int32, char rune) int32 {
		id := x.ngrams.findSlot(parent, char).idPlusOne - 1
		if id >= 0 {
			dst = appendUnique(dst, start, x.ngramOffset+id)
		}
		return id
	})
	return dst
}
