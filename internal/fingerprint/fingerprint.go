// Package fingerprint records which sentences a model was trained on, without storing their text.
package fingerprint

import (
	"hash/crc32"
	"iter"

	"github.com/tagbench/tagbench/dataset"
)

// Set is a Bloom filter over the word sequences of a set of sentences.
// It has no false negatives and under 1% false positives. Words are hashed by
// their ID in the training vocabulary, so a query requires the same vocabulary.
// The zero value is the empty set.
//
// The hash functions are part of the model file format.
type Set struct{ bits []byte }

var checksumTable = crc32.MakeTable(crc32.Castagnoli)

const (
	bitsPerSentence = 10
	hashCount       = 7
	// minBytes makes false positives negligible in small sets.
	minBytes = 32
)

func allocateSet(sentenceCount int) Set {
	if sentenceCount == 0 {
		return Set{}
	}
	return Set{make([]byte, minBytes+sentenceCount*bitsPerSentence/8)}
}

// FromIndexed returns the fingerprint of data's sentences, for queries with data.Words.
func FromIndexed(data *dataset.Indexed) Set {
	f := allocateSet(data.Len())
	for i := range data.Len() {
		wordIDs, _ := data.Sentence(i)
		var hash uint64
		for _, id := range wordIDs {
			hash = extendHash(hash, uint64(id))
		}
		f.addHash(hash)
	}
	return f
}

// FromSentences returns the fingerprint of sentences, which may contain words that are not in vocabulary.
func FromSentences(sentences []dataset.Sentence, vocabulary *dataset.Vocabulary) Set {
	f := allocateSet(len(sentences))
	for _, sentence := range sentences {
		f.addHash(hashWords(sentence.Words, vocabulary))
	}
	return f
}

// FromBytes is the inverse of Set.Bytes.
func FromBytes(bits []byte) Set { return Set{bits} }

// Bytes returns the bit array of the filter.
func (f Set) Bytes() []byte { return f.bits }

// Contains reports whether the set probably contains the sentence words, which must be in NFC.
func (f Set) Contains(words []string, vocabulary *dataset.Vocabulary) bool {
	if len(f.bits) == 0 {
		return false
	}
	for bit := range f.iterateBitIndices(hashWords(words, vocabulary)) {
		if f.bits[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

func (f Set) addHash(hash uint64) {
	for bit := range f.iterateBitIndices(hash) {
		f.bits[bit/8] |= 1 << (bit % 8)
	}
}

func (f Set) iterateBitIndices(hash uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for i := range uint64(hashCount) {
			if !yield(extendHash(hash, i) % (8 * uint64(len(f.bits)))) {
				return
			}
		}
	}
}

func hashWords(words []string, vocabulary *dataset.Vocabulary) uint64 {
	const oovFlag = 1 << 32 // Separates the checksums of OOV words from IDs.
	var hash uint64
	for _, word := range words {
		if id, known := vocabulary.ID(word); known {
			hash = extendHash(hash, uint64(id))
		} else {
			hash = extendHash(hash, oovFlag|uint64(crc32.Checksum([]byte(word), checksumTable)))
		}
	}
	return hash
}

// extendHash mixes value into hash with one step of SplitMix64.
func extendHash(hash, value uint64) uint64 {
	x := hash + (value+1)*0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}
