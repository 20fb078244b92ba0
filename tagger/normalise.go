package tagger

import (
	"maps"
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/nfc"
)

// normalise returns the resources with their words and tags in NFC, as the
// file readers return them. Only a resource that changes is copied.
func (r Resources) normalise() Resources {
	return Resources{
		Clusters: r.Clusters.normalise(),
		Vectors:  r.Vectors.normalise(),
		Lexicon:  normaliseLexicon(r.Lexicon),
	}
}

// normalise converts the words to NFC. Of canonically equivalent words, it keeps
// the NFC spelling, or else the first in sort order.
func (c Clusters) normalise() Clusters {
	var changed []string
	for word := range c {
		if !isNFC(word) {
			changed = append(changed, word)
		}
	}
	if changed == nil {
		return c
	}
	slices.Sort(changed)
	normalised := maps.Clone(c)
	for _, word := range changed {
		delete(normalised, word)
		if _, found := normalised[nfc.NormaliseString(word)]; !found {
			normalised[nfc.NormaliseString(word)] = c[word]
		}
	}
	return normalised
}

// normalise converts the words to NFC. Of canonically equivalent words, it keeps the first row.
func (v *Vectors) normalise() *Vectors {
	if v == nil {
		return nil
	}
	words := nfc.NormaliseStrings(v.Words.Items)
	if slices.Equal(words, v.Words.Items) {
		return v
	}
	normalised := &Vectors{Words: &dataset.Vocabulary{}, Dim: v.Dim}
	for row, word := range words {
		if _, found := normalised.Words.ID(word); !found {
			normalised.Words.Add(word)
			normalised.Values = append(normalised.Values, v.Values[row*v.Dim:][:v.Dim]...)
		}
	}
	return normalised
}

// normaliseLexicon merges the tags of canonically equivalent words.
func normaliseLexicon(lexicon dataset.Lexicon) dataset.Lexicon {
	if isLexiconNFC(lexicon) {
		return lexicon
	}
	normalised := make(dataset.Lexicon, len(lexicon))
	for _, spelling := range listSortedKeys(lexicon) {
		word := nfc.NormaliseString(spelling)
		tags := slices.Concat(normalised[word], nfc.NormaliseStrings(lexicon[spelling]))
		normalised[word] = dataset.NewVocabulary(tags).Items
	}
	return normalised
}

func isLexiconNFC(lexicon dataset.Lexicon) bool {
	for word, tags := range lexicon {
		if !isNFC(word) || !slices.Equal(tags, nfc.NormaliseStrings(tags)) {
			return false
		}
	}
	return true
}

func isNFC(text string) bool { return nfc.NormaliseString(text) == text }
