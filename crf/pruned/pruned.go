// Package pruned implements a second-order CRF for large tagsets with
// coarse-to-fine pruning, following MarMoT (Müller, Schmid and Schütze 2013).
//
// One set of weights scores a cascade of four stages, each pruned to build the
// next: parts of speech (POS), full tags, tag bigrams and tag trigrams. The score
// of a tag is the sum of its own score and those of its subtags (its POS and
// morphological features), so a rare tag shares weights with every tag that has
// the same case or number. If training prunes the gold tag or path, the stage that
// pruned it receives an early update.
package pruned

import (
	"context"
	"sync"

	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/internal/tagging"
	"github.com/tagbench/tagbench/tagger"
)

var (
	markovOrder  = tagger.Int("order", 2, 1, 2, "Markov order: number of previous tags that a tag depends on")
	epochs       = tagger.Int("epochs", 10, 1, 1000, "number of training epochs")
	learningRate = tagger.Float("rate", 0.15, 1e-6, 1, "initial learning rate; after n epochs it is rate/(1+n)")

	targetTagCandidates = tagger.Float("candidates", 8, 1, 32,
		"mean number of candidate tags per token after pruning, in training")
	rareThreshold = tagger.Int("rare", 30, 1, 1e9,
		"words with a count below this get affix and shape features")
	maxAffixLength = tagger.Int("affix-length", 10, 0, 30,
		"maximum prefix and suffix length, in characters")
	lowerAffixes = tagger.Bool("lower-affixes", true,
		"extract prefixes and suffixes from the lower-cased word").Formerly(false)
	useTopic = tagger.Bool("topic", true,
		"use the prefixes of all words in the sentence as features of subtags").Formerly(false)
)

// Trainer trains the tagger "crf-pruned".
var Trainer = &tagger.Trainer{
	Name:     "crf-pruned",
	Summary:  "pruned higher-order CRF with sub-tag features, in the style of MarMoT",
	Revision: 2,
	Options: []tagger.Option{
		markovOrder.Option, epochs.Option, learningRate.Option, targetTagCandidates.Option, rareThreshold.Option,
		maxAffixLength.Option, lowerAffixes.Option, useTopic.Option, tagger.UseLexicon.Option,
	},
	Probabilistic: true,
	Train:         trainModel,
	Decode:        decodeModel,
	EstimateCost: func(settings tagger.Settings, size tagger.Size) tagger.Cost {
		secondsPerToken := 3e-6 + 3e-9*float64(size.Tags)
		return tagger.Cost{
			Seconds: secondsPerToken * float64(size.Tokens*epochs.In(settings)),
			Bytes:   1500 * int64(size.Tokens),
		}
	},
}

// The pruning stages of the cascade.
const (
	posStage = iota
	tagStage
	bigramStage
	stageCount
)

type model struct {
	*tagger.Header
	*weights
	extractor
	topicIndex featureIndex
	order      int
	// wordTags is the words × tags count matrix. The rows of rare words are empty.
	wordTags sparse.CountMatrix
	// thresholds contains the pruning threshold of each stage: the maximum difference in
	// log probability between a candidate and the best one at its position.
	thresholds  [stageCount]float32
	cascadePool sync.Pool
}

func newModel(h *tagger.Header) *model {
	m := &model{Header: h, extractor: newExtractor(h), order: markovOrder.In(h.Settings)}
	m.cascadePool.New = func() any { return newCascade(m) }
	return m
}

func (m *model) Tag(ctx context.Context, sentences [][]string) ([][]string, error) {
	c := m.cascadePool.Get().(*cascade)
	defer m.cascadePool.Put(c)
	return tagging.MapWindows(ctx, sentences, 1, func(words, tags []string) {
		final := c.buildLattices(words)
		for i, arc := range final.findBestPath()[:len(words)] {
			tags[i] = m.Tags.Items[c.getTargetTag(final, arc)]
		}
	})
}

// Distributions returns the marginals of each token. Pruned tags have probability 0.
func (m *model) Distributions(ctx context.Context, sentences [][]string) ([][]float32, error) {
	c := m.cascadePool.Get().(*cascade)
	defer m.cascadePool.Put(c)
	return tagging.MapWindows(ctx, sentences, m.Tags.Len(), func(words []string, rows []float32) {
		final := c.buildLattices(words)
		final.computeMarginals()
		for i := range words {
			for arc := final.arcOffsets[i]; arc < final.arcOffsets[i+1]; arc++ {
				rows[i*m.Tags.Len()+int(c.getTargetTag(final, arc))] += final.marginals[arc]
			}
		}
	})
}

func (m *model) Encode(e *tagger.Encoder) {
	for _, threshold := range m.thresholds {
		e.Float64(float64(threshold))
	}
	m.wordTags.Encode(e)
	e.Varints(m.index.keys)
	if useTopic.In(m.Settings) {
		e.Varints(m.topicIndex.keys)
	}
	m.encodeWeights(e)
}

func decodeModel(d *tagger.Decoder, h *tagger.Header) (tagger.Tagger, error) {
	m := newModel(h)
	for stage := range m.thresholds {
		m.thresholds[stage] = float32(d.Float64())
	}
	m.wordTags = sparse.DecodeCountMatrix(d, h.Words.Len(), h.Tags.Len(), 0)
	m.index.keys = d.Varints()
	m.index.rebuildSlots()
	if useTopic.In(h.Settings) {
		m.topicIndex.keys = d.Varints()
	}
	m.topicIndex.rebuildSlots()
	m.weights = decodeWeights(d, len(m.index.keys), len(m.topicIndex.keys), h.Tags.Len())
	if d.Err() != nil {
		return nil, d.Err()
	}
	return m, nil
}
