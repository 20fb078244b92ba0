package hmm

import (
	"sync"

	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/tagger"
)

// model computes interpolated probabilities from the counts f, for consecutive
// states a, b, c and the word w that c emits:
//
//	transition(c | a,b) = λ₀·f(c)/transitionCount + λ₁·f(b,c)/f(b) + λ₂·f(a,b,c)/f(a,b)
//	emission(w | b,c)   = μ₀·f(w)/tokenCount + μ₁·f(c,w)/f(c) + μ₂·f(b,c,w)/f(b,c)
//
// Each scale field is the interpolation weight of one term divided by its denominator.
type model struct {
	*tagger.Header
	*counts
	beamThreshold float64 // The minimum ratio of a path's score to the best score.

	unigramTerms   []float64     // λ₀·f(c)/transitionCount, indexed by state.
	bigramTerms    []bigramTerms // Indexed by entry of bigrams.
	trigramScales  []float64     // λ₂/f(a,b), indexed by context.
	emissionScales []float64     // μ₁/f(c), indexed by state.
	wordScale      float64       // μ₀/tokenCount.

	bigramIndex, trigramIndex, bigramEmissionIndex sparse.RowIndex

	getUnknownWordModel func() *unknownWordModel
	latticePool         sync.Pool
}

// bigramTerms holds the precomputed terms of a state bigram (b,c).
type bigramTerms struct {
	transition    float64 // The sum of the λ₀ and λ₁ terms.
	maxTransition float64 // The maximum of transition(c | a,b) over a.
	emissionScale float64 // μ₂/f(b,c).
}

func newModel(h *tagger.Header, c *counts) *model {
	m := &model{Header: h, counts: c, beamThreshold: 1 / beamRatio.In(h.Settings)}
	m.getUnknownWordModel = sync.OnceValue(func() *unknownWordModel { return newUnknownWordModel(h, c) })
	m.latticePool.New = func() any { return &lattice{model: m} }

	unigramCounts := sumRows(&c.bigrams)
	transitionCount := sumCounts(c.bigrams.Counts)
	m.wordScale = c.mu[0] / sumCounts(c.emissions.Counts)
	m.emissionScales = divideByCounts(c.mu[1], unigramCounts)
	m.trigramScales = divideByCounts(c.lambda[2], sumRows(&c.trigrams))
	for _, count := range unigramCounts {
		m.unigramTerms = append(m.unigramTerms, c.lambda[0]*float64(count)/transitionCount)
	}
	stateCount := len(unigramCounts)
	m.bigramIndex = sparse.NewRowIndex(&c.bigrams, stateCount)
	m.trigramIndex = sparse.NewRowIndex(&c.trigrams, stateCount)
	if c.variant == hunpos {
		m.bigramEmissionIndex = sparse.NewRowIndex(&c.bigramEmissions, stateCount)
	}
	m.bigramTerms = make([]bigramTerms, 0, c.bigrams.Len())
	for previous, scale := range divideByCounts(c.lambda[1], unigramCounts) {
		states, counts := c.bigrams.Row(int32(previous))
		for i, state := range states {
			transition := m.unigramTerms[state] + scale*float64(counts[i])
			m.bigramTerms = append(m.bigramTerms, bigramTerms{transition, transition, c.mu[2] / float64(counts[i])})
		}
	}
	for context, scale := range m.trigramScales {
		states, counts := c.trigrams.Row(int32(context))
		for i, state := range states {
			if entry := m.bigramIndex.FindEntry(c.getLastState(context), state); entry >= 0 {
				terms := &m.bigramTerms[entry]
				terms.maxTransition = max(terms.maxTransition, terms.transition+scale*float64(counts[i]))
			}
		}
	}
	return m
}

func divideByCounts(weight float64, counts []int32) []float64 {
	scales := make([]float64, len(counts))
	for i, count := range counts {
		scales[i] = weight / float64(max(count, 1))
	}
	return scales
}

// computeTrigramTerm returns the λ₂ term of transition(state | context).
func (m *model) computeTrigramTerm(context, state int32) float64 {
	if context >= 0 {
		if entry := m.trigramIndex.FindEntry(context, state); entry >= 0 {
			return m.trigramScales[context] * float64(m.trigrams.Counts[entry])
		}
	}
	return 0
}

// computeEmission returns emission(w | previous, c.state). bigram is the entry
// index of (previous, c.state) in bigrams.
func (m *model) computeEmission(previous, bigram int32, c candidate) float64 {
	if c.count > 0 {
		if entry := m.bigramEmissionIndex.FindEntry(c.emissionEntry, previous); entry >= 0 {
			return c.emission + m.bigramTerms[bigram].emissionScale*float64(m.bigramEmissions.Counts[entry])
		}
	}
	return c.emission
}
