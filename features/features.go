// Package features extracts the boolean attributes of Horsmann and Zesch's (2017)
// CRF: the lower-cased words in a context window, frequent character n-grams,
// prefixes of Brown cluster paths, and lexicon tags.
//
// Word attributes depend only on the word form, so a caller can cache them per
// word type. Window attributes also depend on the context.
package features

import (
	"iter"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// unknownForm is the form ID of a word that is out of vocabulary even when lower-cased.
const unknownForm = -1

// Extractor maps attributes to IDs in [0, Len). It is safe for concurrent use.
type Extractor struct {
	resources     tagger.Resources
	lowerNGrams   bool
	lowerClusters bool
	// windowSize is the number of words in the window, or 0 if option words is false.
	windowSize int32

	// Attribute IDs are assigned in this order: lexicon tags, the bias, n-grams,
	// cluster prefixes, window forms.
	lexiconTags                                   *dataset.Vocabulary
	ngrams                                        *trie
	prefixes, forms                               *dataset.Vocabulary
	biasID, ngramOffset, prefixOffset, formOffset int32
}

// New returns the extractor for the settings, training vocabulary and resources in header.
func New(header *tagger.Header) *Extractor {
	ngrams := selectTopNGrams(header.Words, NGrams.In(header.Settings), lowerNGrams.In(header.Settings))
	return newExtractor(header, ngrams)
}

// Encode writes the n-gram trie, because recomputing it from the header in Decode would be slow.
func (x *Extractor) Encode(e *tagger.Encoder) {
	var flat []int32
	for _, ngram := range x.ngrams.edges {
		flat = append(flat, ngram.parent, ngram.char)
	}
	e.Varints(flat)
}

// Decode restores the extractor that New returned for header.
func Decode(d *tagger.Decoder, header *tagger.Header) *Extractor {
	ngrams := newTrie()
	for flat := d.Varints(); len(flat) >= 2; flat = flat[2:] {
		ngrams.addEdge(flat[0], flat[1])
	}
	return newExtractor(header, ngrams)
}

func newExtractor(header *tagger.Header, ngrams *trie) *Extractor {
	x := &Extractor{
		resources:     header.Resources,
		lowerNGrams:   lowerNGrams.In(header.Settings),
		lowerClusters: lowerClusters.In(header.Settings),
		lexiconTags:   &dataset.Vocabulary{},
		ngrams:        ngrams,
		prefixes:      &dataset.Vocabulary{},
		forms:         &dataset.Vocabulary{},
	}
	if useWords.In(header.Settings) {
		x.windowSize = int32(2*windowRadius.In(header.Settings) + 1)
	}
	if x.resources.Lexicon != nil {
		x.lexiconTags = dataset.NewVocabulary(header.Tags.Items)
	}
	for _, word := range header.Words.Items {
		for _, tag := range x.findLexiconTags(word) {
			x.lexiconTags.Add(tag)
		}
		for prefix := range x.iterateClusterPrefixes(word) {
			x.prefixes.Add(prefix)
		}
		if x.windowSize > 0 {
			x.forms.Add(strings.ToLower(word))
		}
	}
	x.biasID = int32(x.lexiconTags.Len())
	x.ngramOffset = x.biasID + 1
	x.prefixOffset = x.ngramOffset + int32(len(x.ngrams.edges))
	x.formOffset = x.prefixOffset + int32(x.prefixes.Len())
	return x
}

// Len returns the number of attributes.
func (x *Extractor) Len() int { return int(x.formOffset + (x.paddingFormID()+1)*x.windowSize) }

// paddingFormID returns the form ID of window positions outside the sentence.
func (x *Extractor) paddingFormID() int32 { return int32(x.forms.Len()) }

// AppendWordAttributes appends to dst the distinct context-independent attributes
// of word, which always include the bias.
//
// With a lexicon, an attribute ID below the number of training tags means that
// the lexicon entry of word contains the tag with that ID.
func (x *Extractor) AppendWordAttributes(dst []int32, word string) []int32 {
	start := len(dst)
	dst = append(dst, x.biasID)
	for _, tag := range x.findLexiconTags(word) {
		if id, found := x.lexiconTags.ID(tag); found {
			dst = appendUnique(dst, start, id)
		}
	}
	for prefix := range x.iterateClusterPrefixes(word) {
		if id, found := x.prefixes.ID(prefix); found {
			dst = append(dst, x.prefixOffset+id)
		}
	}
	return x.appendNGrams(dst, word)
}

// FormID returns the ID of the lower-cased word, or -1 if it is out of vocabulary.
func (x *Extractor) FormID(word string) int32 {
	if id, found := x.forms.ID(strings.ToLower(word)); found {
		return id
	}
	return unknownForm
}

// AppendWindowAttributes appends to dst the attributes of the window centred on
// position i. formIDs contains the FormID of each word in the sentence.
func (x *Extractor) AppendWindowAttributes(dst, formIDs []int32, i int) []int32 {
	for slot := range x.windowSize {
		formID := x.paddingFormID()
		if position := i + int(slot-x.windowSize/2); 0 <= position && position < len(formIDs) {
			formID = formIDs[position]
		}
		if formID != unknownForm {
			dst = append(dst, x.formOffset+formID*x.windowSize+slot)
		}
	}
	return dst
}

// findLexiconTags returns the lexicon entry of word, falling back to its lower-cased form.
func (x *Extractor) findLexiconTags(word string) []string {
	tags, _ := x.resources.Lexicon.Find(word)
	return tags
}

// iterateClusterPrefixes yields the prefixes of length 2, 4, 6, ... of the cluster
// path of word, and then the full path. A word without a cluster has the empty path.
func (x *Extractor) iterateClusterPrefixes(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if x.resources.Clusters == nil {
			return
		}
		if x.lowerClusters {
			word = strings.ToLower(word)
		}
		path, _ := x.resources.Clusters.FindPath(word)
		for length := 2; length < len(path); length += 2 {
			if !yield(path[:length]) {
				return
			}
		}
		yield(path)
	}
}

// appendUnique appends id unless dst[start:] contains it.
func appendUnique(dst []int32, start int, id int32) []int32 {
	if slices.Contains(dst[start:], id) {
		return dst
	}
	return append(dst, id)
}
