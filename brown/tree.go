package brown

import (
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/unlabelled"
)

// merge holds the IDs of two merged clusters, with left < right. With n words,
// cluster i < n is the singleton of word i, and cluster n+i is the result of merge i.
type merge struct{ left, right int32 }

// buildEntries assigns a path to each word. Only the last leafCount-1 merges add
// path bits; earlier merges are within a leaf.
func buildEntries(text *unlabelled.Text, merges []merge, leafCount int) []Entry {
	wordCount := len(text.Words)
	paths := make([]string, wordCount+len(merges))
	if leafCount == 1 {
		paths[len(paths)-1] = "0" // The paths format cannot represent an empty path.
	}
	for i, m := range slices.Backward(merges) {
		path := paths[wordCount+i]
		if i >= wordCount-leafCount {
			paths[m.left] = path + "0"
			paths[m.right] = path + "1"
		} else {
			paths[m.left] = path
			paths[m.right] = path
		}
	}
	entries := make([]Entry, wordCount)
	for i, word := range text.Words {
		entries[i] = Entry{paths[i], word, int(text.Counts[i])}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries
}
