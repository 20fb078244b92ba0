package crf

import (
	"sync"

	"github.com/tagbench/tagbench/features"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/tagger"
)

// model holds the weights of the CRF.
type model struct {
	extractor *features.Extractor
	tags      []string
	// Both are indexed by attribute: the tags seen with it in training, and its weights.
	attributeTags sparse.Ragged
	emissions     *weightTable
	// Row x of bigrams lists the tags seen after tag x. transitions contains a weight in
	// [0, maxTransitionWeight] for each element of bigrams.Values.
	bigrams     sparse.Ragged
	transitions []float32
	// An attribute ID below lexiconTagCount is a tag in the word's lexicon entry, and
	// adds lexiconWeight to that tag's score. The weight is shared so that it also
	// applies to tags that are too rare to train a per-tag weight.
	lexiconTagCount int32
	lexiconWeight   [1]float32

	// Inference state, computed lazily from the final weights.
	getTransitionMatrices func() *transitionMatrices
	decoderPool           sync.Pool
}

// maxTransitionWeight keeps alpha and beta well within the range of float32.
const maxTransitionWeight = 20

func newModel(header *tagger.Header, extractor *features.Extractor) *model {
	m := &model{extractor: extractor, tags: header.Tags.Items}
	if header.Resources.Lexicon != nil {
		m.lexiconTagCount = int32(len(m.tags))
	}
	m.getTransitionMatrices = sync.OnceValue(func() *transitionMatrices {
		return newTransitionMatrices(m.bigrams, m.transitions)
	})
	getTransitionTable := sync.OnceValue(func() *transitionTable {
		return newTransitionTable(m.bigrams, m.transitions)
	})
	m.decoderPool.New = func() any { return newViterbiDecoder(m, getTransitionTable()) }
	return m
}

// roundUpToLanes rounds n up to a multiple of laneCount.
func roundUpToLanes(n int) int { return (n + laneCount - 1) / laneCount * laneCount }

// addAttributeScores adds the weights of attributes to scores, which is indexed by
// tag. It overwrites attributes.
func (m *model) addAttributeScores(scores []float32, attributes []int32) {
	table := m.emissions
	denseOffsets := attributes[:0]
	for _, attribute := range attributes {
		if attribute < m.lexiconTagCount {
			scores[attribute] += m.lexiconWeight[0]
		}
		row := table.rows[attribute]
		if row.isDense() {
			denseOffsets = append(denseOffsets, row.offset)
			continue
		}
		tags, weights := table.getSparseRow(row)
		for i, tag := range tags {
			scores[tag] += weights[i]
		}
	}
	kernel.AddRows(scores, table.weights, denseOffsets)
}

// Encode implements tagger.Tagger.
func (m *model) Encode(e *tagger.Encoder) {
	m.extractor.Encode(e)
	m.attributeTags.Encode(e)
	m.bigrams.Encode(e)
	m.encodeWeights(e)
}

func (m *model) encodeWeights(e *tagger.Encoder) {
	e.Float32s(m.emissions.weights)
	e.Float32s(m.transitions)
	e.Float64(float64(m.lexiconWeight[0]))
}

func decodeModel(d *tagger.Decoder, header *tagger.Header) (tagger.Tagger, error) {
	m := newModel(header, features.Decode(d, header))
	m.attributeTags = sparse.DecodeRagged(d, m.extractor.Len(), len(m.tags))
	m.bigrams = sparse.DecodeRagged(d, len(m.tags), len(m.tags))
	m.emissions = newWeightTable(m.attributeTags, len(m.tags))
	m.decodeWeights(d)
	return m, d.Err()
}

func (m *model) decodeWeights(d *tagger.Decoder) {
	m.emissions.weights = d.Float32s()
	m.transitions = d.Float32s()
	m.lexiconWeight[0] = float32(d.Float64())
	d.Require(len(m.emissions.weights) == m.emissions.weightCount() && len(m.transitions) == len(m.bigrams.Values))
}
