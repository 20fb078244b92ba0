package crf

import (
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/kernel"
)

// The capacity of a scorer's cache and the overhead of one entry, in float32 values.
const (
	cacheCapacity      = 1 << 21
	cacheEntryOverhead = 16
)

// scorer computes the emission scores of a sentence. It caches the summed weights
// of each word's context-independent attributes.
type scorer struct {
	model *model
	// cacheIndex maps a word to its index in cachedFormIDs and its row in cachedScores.
	cacheIndex    map[string]int32
	cachedFormIDs []int32
	cachedScores  []float32

	// The cache index and form ID of each word in the current sentence.
	cacheEntries, formIDs []int32
	attributes            []int32
}

func newScorer(m *model) *scorer {
	return &scorer{model: m, cacheIndex: map[string]int32{}, cachedScores: make([]float32, 0, cacheCapacity)}
}

// setSentence sets the current sentence. It clears the cache first if sentence might not fit.
func (s *scorer) setSentence(sentence []string) {
	if (len(s.cacheIndex)+len(sentence))*(s.model.emissions.stride+cacheEntryOverhead) > cacheCapacity {
		clear(s.cacheIndex)
		s.cachedFormIDs = s.cachedFormIDs[:0]
		s.cachedScores = s.cachedScores[:0]
	}
	s.cacheEntries = s.cacheEntries[:0]
	s.formIDs = s.formIDs[:0]
	for _, word := range sentence {
		entry, found := s.cacheIndex[word]
		if !found {
			entry = s.cacheWordScores(word)
		}
		s.cacheEntries = append(s.cacheEntries, entry)
		s.formIDs = append(s.formIDs, s.cachedFormIDs[entry])
	}
}

// cacheWordScores adds word to the cache and returns its index.
func (s *scorer) cacheWordScores(word string) int32 {
	m := s.model
	entry := int32(len(s.cachedFormIDs))
	offset := len(s.cachedScores)
	s.cacheIndex[strings.Clone(word)] = entry // word may be a substring of a large buffer.
	s.cachedFormIDs = append(s.cachedFormIDs, m.extractor.FormID(word))
	s.cachedScores = slices.Grow(s.cachedScores, m.emissions.stride)[:offset+m.emissions.stride]
	clear(s.cachedScores[offset:])
	s.attributes = m.extractor.AppendWordAttributes(s.attributes[:0], word)
	m.addAttributeScores(s.cachedScores[offset:], s.attributes)
	return entry
}

// addEmissionScores adds the emission scores of token i to scores, a padded row.
func (s *scorer) addEmissionScores(scores []float32, i int) {
	kernel.Add(scores, s.cachedScores[int(s.cacheEntries[i])*len(scores):][:len(scores)])
	s.attributes = s.model.extractor.AppendWindowAttributes(s.attributes[:0], s.formIDs, i)
	s.model.addAttributeScores(scores, s.attributes)
}
