package hmm

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/tagger"
)

// unknownWordModel estimates the emissions of out-of-vocabulary words from their
// suffixes, their token class and the lexicon.
type unknownWordModel struct {
	*tagger.Header
	*counts
	maxSuffixLength, maxCandidates int
	// A candidate is pruned if its probability is below the maximum divided by pruningRatio.
	pruningRatio float64
	theta        float64   // The smoothing weight θ in scoreStates.
	prior        []float64 // P(state).
	// The roots of the two suffix tries of rare words.
	lowerCaseTrie, capitalisedTrie suffixTrieNode
	classCandidates                [classCount][]candidate
}

func newUnknownWordModel(h *tagger.Header, c *counts) *unknownWordModel {
	u := &unknownWordModel{
		Header:          h,
		counts:          c,
		maxSuffixLength: maxSuffixLength.In(h.Settings),
		maxCandidates:   maxCandidates.In(h.Settings),
		pruningRatio:    10,
		theta:           c.variant.computeTheta(h.Tags.Counts),
		prior:           make([]float64, c.boundaryState),
	}
	if c.variant == tnt {
		u.pruningRatio = beamRatio.In(h.Settings)
	}
	for entry, state := range c.emissions.Columns {
		u.prior[state] += float64(c.emissions.Counts[entry])
	}
	normaliseSum(u.prior)

	// Raise the threshold if necessary, so that at least one word is rare.
	threshold := max(int32(maxRareCount.In(h.Settings)), slices.Min(h.Words.Counts))
	u.lowerCaseTrie.words = make([]rareWord, 0, h.Words.Len())
	var classWords [classCount][]rareWord
	for id, word := range h.Words.Items {
		if h.Words.Counts[id] <= threshold {
			root, key := u.selectTrie(word)
			root.words = append(root.words, rareWord{key, int32(id)})
		}
		if class := classifyToken(word); class != noClass && c.variant == hunpos {
			classWords[class] = append(classWords[class], rareWord{id: int32(id)})
		}
	}
	if len(u.lowerCaseTrie.words) == 0 {
		u.lowerCaseTrie.words = slices.Clone(u.capitalisedTrie.words)
	} else if len(u.capitalisedTrie.words) == 0 {
		u.capitalisedTrie.words = slices.Clone(u.lowerCaseTrie.words)
	}
	scratch := make([]float64, c.boundaryState)
	for class, words := range classWords {
		for _, s := range u.estimateDistribution(words, scratch) {
			u.classCandidates[class] = append(u.classCandidates[class], u.newCandidate(s.state, float64(s.probability)))
		}
	}
	return u
}

// computeTheta returns the standard deviation of the probabilities p_t of the n tags:
//
//	tnt:    θ² = Σ_t (p_t − 1/n)² / (n − 1)
//	hunpos: θ² = Σ_t p_t·(p_t − Σ_s p_s²)²
//
// The result is at least 1e-4, because θ = 0 gives every suffix weight 0 in hunpos,
// and the longest suffix weight 1 in tnt.
func (v variant) computeTheta(tagCounts []int32) float64 {
	tokenCount := sumCounts(tagCounts)
	n := float64(len(tagCounts))
	mean := 1 / n
	if v == hunpos {
		mean = 0
		for _, count := range tagCounts {
			p := float64(count) / tokenCount
			mean += p * p
		}
	}
	variance := 0.0
	for _, count := range tagCounts {
		p := float64(count) / tokenCount
		weight := 1 / max(n-1, 1)
		if v == hunpos {
			weight = p
		}
		variance += weight * (p - mean) * (p - mean)
	}
	return max(math.Sqrt(variance), 1e-4)
}

// selectTrie returns the root of the suffix trie for word, and its key in that trie.
func (u *unknownWordModel) selectTrie(word string) (root *suffixTrieNode, key string) {
	key = word
	capitalised := isCapitalised(word)
	if u.variant == hunpos {
		key = strings.ToLower(word)
		capitalised = key != word
	}
	if capitalised {
		return &u.capitalisedTrie, key
	}
	return &u.lowerCaseTrie, key
}

// newCandidate applies Bayes's rule to posterior = P(state | word):
// P(word | state) ∝ P(state | word) / P(state).
func (u *unknownWordModel) newCandidate(state int32, posterior float64) candidate {
	return candidate{state: state, emission: posterior / u.prior[state]}
}

// findCandidates returns at least one candidate for word. scratch is indexed by
// state and is zero on entry and on return.
func (u *unknownWordModel) findCandidates(word string, isSentenceInitial bool, scratch []float64) []candidate {
	fromLexicon := u.findLexiconCandidates(word, isSentenceInitial)
	if class := classifyToken(word); len(fromLexicon) == 0 && len(u.classCandidates[class]) > 0 {
		return u.classCandidates[class]
	}
	var buffer [16]*suffixTrieNode
	path := u.matchSuffixes(buffer[:0], word, scratch)
	if len(fromLexicon) > 0 {
		// Smoothing assigns a non-zero score to lexicon states that occur with no rare word.
		const relativeSmoothing = 1e-4
		u.scoreStates(path, scratch)
		smoothing := relativeSmoothing * slices.Max(scratch)
		for i, c := range fromLexicon {
			fromLexicon[i] = u.newCandidate(c.state, scratch[c.state]+smoothing*u.prior[c.state])
		}
		clear(scratch)
		return fromLexicon
	}
	longest := path[len(path)-1]
	longest.candidatesOnce.Do(func() {
		u.scoreStates(path, scratch)
		longest.candidates = u.selectTopCandidates(path[0].distribution, scratch)
		clear(scratch)
	})
	return longest.candidates
}

// findLexiconCandidates returns the states that occur in training and whose tags
// are in the lexicon entry of word. Their emissions are not set.
func (u *unknownWordModel) findLexiconCandidates(word string, isSentenceInitial bool) []candidate {
	tags, found := u.Resources.Lexicon[word]
	if !found && isSentenceInitial && u.Resources.Lexicon != nil {
		tags = u.Resources.Lexicon[strings.ToLower(word)]
	}
	var candidates []candidate
	for _, name := range tags {
		tag, known := u.Tags.ID(name)
		state := tag * u.variant.statesPerTag()
		if u.variant == tnt && (u.prior[state] == 0 || isCapitalised(word) && u.prior[state+1] > 0) {
			state++
		}
		if c := (candidate{state: state}); known && !slices.Contains(candidates, c) {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// scoreStates sets scores[state] ∝ P(state | word) by smoothing the estimates P̂_i
// of the suffixes of length i in path:
//
//	tnt:    P_i = (P̂_i + θ·P_{i−1}) / (1 + θ), with P_0 = P̂_0
//	hunpos: P_i = (P_{i−1} + θ·P̂_i) / (1 + θ), with P_{−1} = 0
//
// hunpos applies step i only to the states with P̂_i > 0.
func (u *unknownWordModel) scoreStates(path []*suffixTrieNode, scores []float64) {
	if u.variant == hunpos {
		scale := 1 / (1 + u.theta)
		for _, node := range path {
			for _, s := range node.distribution {
				scores[s.state] = (scores[s.state] + u.theta*float64(s.probability)) * scale
			}
		}
		return
	}
	// The recurrence is unrolled from the longest suffix.
	remainingWeight := 1.0
	for i, node := range slices.Backward(path) {
		weight := remainingWeight
		if i > 0 {
			weight /= 1 + u.theta
		}
		for _, s := range node.distribution {
			scores[s.state] += weight * float64(s.probability)
		}
		remainingWeight -= weight
	}
}

// selectTopCandidates returns the highest-scoring of rareWordStates, subject to
// pruningRatio and maxCandidates.
func (u *unknownWordModel) selectTopCandidates(rareWordStates []stateProbability, scores []float64) []candidate {
	maxScore := 0.0
	for _, s := range rareWordStates {
		if scores[s.state] > maxScore {
			maxScore = scores[s.state]
		}
	}
	states := make([]int32, 0, 64)
	threshold := maxScore / u.pruningRatio
	for _, s := range rareWordStates {
		if scores[s.state] >= threshold {
			states = append(states, s.state)
		}
	}
	slices.SortFunc(states, func(a, b int32) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
	states = states[:min(len(states), u.maxCandidates)]
	candidates := make([]candidate, len(states))
	for i, state := range states {
		candidates[i] = u.newCandidate(state, scores[state])
	}
	return candidates
}
