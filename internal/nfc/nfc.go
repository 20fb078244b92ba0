// Package nfc normalises words and tags to Unicode NFC, the form in which they are compared.
package nfc

import (
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/tagbench/tagbench/dataset"
)

// NormaliseWords returns sentences with every word in NFC. It never modifies
// its argument, and allocates only if a word changes.
func NormaliseWords(sentences [][]string) [][]string {
	normalised := sentences
	cloned := false
	for i, words := range sentences {
		if isAllNFC(words) {
			continue
		}
		if !cloned {
			normalised = slices.Clone(sentences)
			cloned = true
		}
		normalised[i] = NormaliseStrings(words)
	}
	return normalised
}

// NormaliseStrings returns items in NFC: items itself if none changes, and otherwise a copy.
func NormaliseStrings(items []string) []string {
	if isAllNFC(items) {
		return items
	}
	normalised := make([]string, len(items))
	for i, item := range items {
		normalised[i] = NormaliseString(item)
	}
	return normalised
}

// NormaliseSentences returns a copy of sentences with words and tags in NFC.
// The copy shares the slices that are already in NFC.
func NormaliseSentences(sentences []dataset.Sentence) []dataset.Sentence {
	normalised := slices.Clone(sentences)
	for i, sentence := range sentences {
		normalised[i].Words = NormaliseStrings(sentence.Words)
		normalised[i].Tags = NormaliseStrings(sentence.Tags)
	}
	return normalised
}

// NormaliseIndexed returns x with words and tags in NFC, merging canonically
// equivalent spellings. It never modifies x.
func NormaliseIndexed(x *dataset.Indexed) *dataset.Indexed {
	normalised := *x
	normalised.Words, normalised.WordIDs = normaliseTokens(x.Words, x.WordIDs)
	normalised.Tags, normalised.TagIDs = normaliseTokens(x.Tags, x.TagIDs)
	return &normalised
}

func normaliseTokens(vocabulary *dataset.Vocabulary, ids []int32) (*dataset.Vocabulary, []int32) {
	if isAllNFC(vocabulary.Items) {
		return vocabulary, ids
	}
	items := NormaliseStrings(vocabulary.Items)
	merged := &dataset.Vocabulary{}
	mergedIDs := make([]int32, len(ids))
	for i, id := range ids {
		mergedIDs[i] = merged.Add(items[id])
	}
	return merged, mergedIDs
}

func isAllNFC(items []string) bool {
	for _, item := range items {
		if NormaliseString(item) != item {
			return false
		}
	}
	return true
}

// NormaliseString returns text in NFC.
func NormaliseString(text string) string {
	for i := range len(text) {
		if text[i] >= 0xCC { // Text with only code points below U+0300 (0xCC 0x80) is in NFC.
			return norm.NFC.String(text)
		}
	}
	return text
}
