package pruned

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tagbench/tagbench/tagger"
)

// The feature templates. Their values are part of the hashes in model files.
const (
	formFeature = iota + 1
	previousWordFeature
	nextWordFeature
	leftBigramFeature
	rightBigramFeature
	rarityFeature
	shapeFeature
	prefixFeature
	suffixFeature
	lexiconFeature
)

// extractor extracts token features. A feature's key is a 32-bit hash of its
// template and value, so a model stores no strings. Colliding features share weights.
type extractor struct {
	header         *tagger.Header
	rareThreshold  int32
	maxAffixLength int
	lowerAffixes   bool
	index          featureIndex
}

func newExtractor(h *tagger.Header) extractor {
	x := extractor{
		header:         h,
		rareThreshold:  int32(rareThreshold.In(h.Settings)),
		maxAffixLength: maxAffixLength.In(h.Settings),
		lowerAffixes:   lowerAffixes.In(h.Settings),
	}
	x.index.rebuildSlots()
	return x
}

// combineHash returns hash updated with value.
func combineHash(hash, value uint64) uint64 {
	high, low := bits.Mul64(hash^0x9e3779b97f4a7c15, (value+1)*0xbf58476d1ce4e5b9)
	return high ^ low
}

func hashString(s string) uint64 {
	hash := uint64(0)
	for i := range len(s) {
		hash = combineHash(hash, uint64(s[i]))
	}
	return hash
}

// wordType holds the hash and the context-independent features of a word form.
type wordType struct {
	hash uint64
	token
}

// extractWordFeatures sets every field of w except dictionaryTags[trainingDictionary],
// reusing its slices. count is the frequency of form in the training data.
func (x *extractor) extractWordFeatures(w *wordType, form string, count int32) {
	w.hash = hashString(form)
	w.features = w.features[:0]
	w.dictionaryTags[lexiconDictionary] = w.dictionaryTags[lexiconDictionary][:0]
	addFeature := func(template, value uint64) (added bool) {
		previousLength := len(w.features)
		w.features = x.index.appendID(w.features, combineHash(template, value))
		return len(w.features) > previousLength
	}
	addFeature(formFeature, w.hash)
	if lexicon := x.header.Resources.Lexicon; lexicon != nil {
		names, _ := lexicon.Find(form)
		for _, name := range names {
			addFeature(lexiconFeature, hashString(name))
			if tag, known := x.header.Tags.ID(name); known {
				w.dictionaryTags[lexiconDictionary] = append(w.dictionaryTags[lexiconDictionary], tag)
			}
		}
	}
	if count >= x.rareThreshold {
		addFeature(rarityFeature, 0)
		return
	}
	addFeature(rarityFeature, 1)
	lower := strings.ToLower(form)
	if lower != form {
		addFeature(formFeature, hashString(lower))
	}
	addFeature(shapeFeature, computeShape(form))
	if x.lowerAffixes {
		form = lower
	}
	// Each loop stops at the first unknown affix, because its extensions are also unknown.
	rest := form
	hash := uint64(0)
	for n := 0; n < x.maxAffixLength && rest != ""; n++ {
		r, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
		hash = combineHash(hash, uint64(r))
		if !addFeature(prefixFeature, hash) {
			break
		}
	}
	rest = form
	hash = 0
	for n := 0; n < x.maxAffixLength && rest != ""; n++ {
		r, size := utf8.DecodeLastRuneInString(rest)
		rest = rest[:len(rest)-size]
		hash = combineHash(hash, uint64(r))
		if !addFeature(suffixFeature, hash) {
			break
		}
	}
}

// computeShape returns a bit mask of the character classes in form.
func computeShape(form string) (shape uint64) {
	for _, r := range form {
		switch {
		case unicode.IsLower(r):
			shape |= 1
		case unicode.IsUpper(r):
			shape |= 2
		case unicode.IsDigit(r):
			shape |= 4
		case r == '-':
			shape |= 8
		}
	}
	return shape
}

// appendContextFeatures appends the context features of a token, given the hashes
// of the previous, current and next words. A sentence boundary has hash 0.
func (x *extractor) appendContextFeatures(features []int32, previous, current, next uint64) []int32 {
	features = x.index.appendID(features, combineHash(previousWordFeature, previous))
	features = x.index.appendID(features, combineHash(nextWordFeature, next))
	features = x.index.appendID(features, combineHash(combineHash(leftBigramFeature, previous), current))
	return x.index.appendID(features, combineHash(combineHash(rightBigramFeature, next), current))
}

// featureIndex maps feature keys to IDs by linear probing. The keys are already
// hashes, so it loads several times faster than a Go map.
type featureIndex struct {
	keys  []int32 // Indexed by ID.
	slots []slot  // The length is a power of two, and the load factor is below 1/2.
	// insertUnknown makes appendID assign an ID to an unknown key instead of skipping it.
	insertUnknown bool
}

// slot is a hash table entry. It is empty if idPlusOne is 0.
type slot struct{ key, idPlusOne int32 }

func (x *featureIndex) rebuildSlots() {
	x.slots = make([]slot, 2<<bits.Len(uint(len(x.keys))))
	clear(x.slots) // Reading a new page before writing it would cause two page faults.
	for id, key := range x.keys {
		*x.findSlot(key) = slot{key, int32(id) + 1}
	}
}

// findSlot returns the slot of key, or the empty slot that ends its probe sequence.
func (x *featureIndex) findSlot(key int32) *slot {
	for i := int(key); ; i++ {
		if s := &x.slots[i&(len(x.slots)-1)]; s.key == key || s.idPlusOne == 0 {
			return s
		}
	}
}

// appendID appends the ID of the feature with the given hash, if the feature is indexed.
func (x *featureIndex) appendID(ids []int32, hash uint64) []int32 {
	s := x.findSlot(int32(hash))
	if s.idPlusOne > 0 {
		return append(ids, s.idPlusOne-1)
	}
	if !x.insertUnknown {
		return ids
	}
	x.keys = append(x.keys, int32(hash))
	*s = slot{int32(hash), int32(len(x.keys))}
	if 2*len(x.keys) >= len(x.slots) {
		x.rebuildSlots()
	}
	return append(ids, int32(len(x.keys))-1)
}
