package hmm

import (
	"slices"
	"strings"
)

// maxBeamNodes limits the nodes per position when the beam threshold prunes too few nodes,
// as in a corpus whose words are all replaced by one placeholder.
const maxBeamNodes = 512

// candidate is a possible state of a word.
type candidate struct {
	state         int32
	emissionEntry int32 // The entry index of (word, state) in emissions.
	// count is f(state, word), or 0 if the emission does not depend on the previous state.
	count float64
	// emission is proportional to P(word | state), and excludes the μ₂ term.
	emission float64
}

// node is a state bigram (b,c) at one position.
type node struct {
	score       float64 // The Viterbi score δ, divided by the maximum at this position.
	state       int32   // The state c of the bigram.
	context     int32   // The row of (b,c) in trigrams, or -1 for an unseen bigram.
	backPointer int32
}

// stateGroup is the range [start, end) of nodes at one position that have the same state.
type stateGroup struct {
	state, start, end int32
	bestNode          int32
	bestScore         float64
}

// lattice holds the search state of one sentence. It is not safe for concurrent use.
type lattice struct {
	*model
	// The nodes of position i are nodes[offsets[i]:offsets[i+1]], grouped by state. The first
	// and last positions are the sentence boundaries.
	nodes      []node
	offsets    []int32
	candidates []candidate
	groups     []stateGroup
	// stateScratch is zero between calls to unknownWordModel.findCandidates.
	stateScratch, sortedScores []float64
}

// findWordCandidates returns the candidates for word. They are valid until the next call.
func (l *lattice) findWordCandidates(word string, isSentenceInitial bool) []candidate {
	id, known := l.Words.ID(word)
	if !known && isSentenceInitial && l.variant == hunpos {
		id, known = l.Words.ID(strings.ToLower(word))
	}
	if !known {
		if l.stateScratch == nil {
			l.stateScratch = make([]float64, l.boundaryState)
		}
		return l.getUnknownWordModel().findCandidates(word, isSentenceInitial, l.stateScratch)
	}
	l.candidates = l.candidates[:0]
	wordTerm := l.wordScale * float64(l.Words.Counts[id])
	maxCount := int32(0)
	for entry := l.emissions.RowOffsets[id]; entry < l.emissions.RowOffsets[id+1]; entry++ {
		state := l.emissions.Columns[entry]
		count := l.emissions.Counts[entry]
		c := candidate{state: state, emission: wordTerm + l.emissionScales[state]*float64(count)}
		if l.variant == hunpos {
			c.emissionEntry = entry
			c.count = float64(count)
		}
		l.candidates = append(l.candidates, c)
		// Move the most frequent state to the front, so that the pruning threshold rises early.
		if count > maxCount {
			maxCount = count
			l.candidates[0], l.candidates[len(l.candidates)-1] = c, l.candidates[0]
		}
	}
	return l.candidates
}

// findCandidatesAt returns the candidates for words[i], or the boundary state if i == len(words).
func (l *lattice) findCandidatesAt(words []string, i int) []candidate {
	if i < len(words) {
		return l.findWordCandidates(words[i], i == 0)
	}
	l.candidates = append(l.candidates[:0], candidate{state: l.boundaryState, emission: 1})
	return l.candidates
}

// runViterbi builds the lattice of words by beam search with the recurrence
//
//	δ_i(b,c) = max_a δ_{i−1}(a,b) · transition(c | a,b) · emission(w_i | b,c).
func (l *lattice) runViterbi(words []string) {
	l.nodes = append(l.nodes[:0], node{score: 1, state: l.boundaryState, context: int32(l.bigrams.Len())})
	l.offsets = append(l.offsets[:0], 0, 1)
	for i := range len(words) + 1 {
		l.addPosition(l.findCandidatesAt(words, i))
	}
}

// addPosition computes one step of the Viterbi recurrence and prunes its nodes.
func (l *lattice) addPosition(candidates []candidate) {
	end := int32(len(l.nodes))
	l.groups = l.groups[:0]
	for i := l.offsets[len(l.offsets)-2]; i < end; {
		group := stateGroup{state: l.nodes[i].state, start: i, bestNode: i}
		for ; i < end && l.nodes[i].state == group.state; i++ {
			if l.nodes[i].score > l.nodes[group.bestNode].score {
				group.bestNode = i
			}
		}
		group.end = i
		group.bestScore = l.nodes[group.bestNode].score
		l.groups = append(l.groups, group)
	}

	nodes := l.nodes
	var maxScore, threshold float64
	for _, c := range candidates {
		for g := range l.groups {
			group := &l.groups[g]
			context := l.bigramIndex.FindEntry(group.state, c.state)
			n := node{state: c.state, context: context, backPointer: group.bestNode}
			if n.context < 0 { // For an unseen bigram, the λ₁, λ₂ and μ₂ terms are 0.
				n.score = group.bestScore * l.unigramTerms[c.state] * c.emission
			} else {
				terms := &l.bigramTerms[n.context]
				if group.bestScore*terms.maxTransition*(c.emission+terms.emissionScale*c.count) < threshold {
					continue // This upper bound on n.score avoids the count lookups.
				}
				for i := group.start; i < group.end; i++ {
					if source := &nodes[i]; source.score*terms.maxTransition > n.score {
						score := source.score * (terms.transition + l.computeTrigramTerm(source.context, c.state))
						if score > n.score {
							n.score = score
							n.backPointer = i
						}
					}
				}
				n.score *= l.computeEmission(group.state, n.context, c)
			}
			if n.score > maxScore {
				maxScore = n.score
				threshold = n.score * l.beamThreshold
			}
			if !(n.score < threshold) {
				nodes = append(nodes, n)
			}
		}
	}

	if len(nodes[end:]) > maxBeamNodes {
		threshold = l.raiseThreshold(nodes[end:], threshold)
	}
	nodeCount := end
	scale := 1 / maxScore
	for _, n := range nodes[end:] {
		if !(n.score < threshold) && (nodeCount-end < maxBeamNodes || n.score > threshold) {
			n.score *= scale
			nodes[nodeCount] = n
			nodeCount++
		}
	}
	l.nodes = nodes[:nodeCount]
	l.offsets = append(l.offsets, nodeCount)
}

// raiseThreshold returns the larger of threshold and the maxBeamNodes-th highest score in nodes.
func (l *lattice) raiseThreshold(nodes []node, threshold float64) float64 {
	l.sortedScores = l.sortedScores[:0]
	for _, n := range nodes {
		if n.score > threshold {
			l.sortedScores = append(l.sortedScores, n.score)
		}
	}
	if len(l.sortedScores) < maxBeamNodes {
		return threshold
	}
	slices.Sort(l.sortedScores)
	return l.sortedScores[len(l.sortedScores)-maxBeamNodes]
}

// findBestPath writes the Viterbi path of words to tags.
func (l *lattice) findBestPath(words, tags []string) {
	l.runViterbi(words)
	best := l.offsets[len(words)+1]
	for other := best; int(other) < len(l.nodes); other++ {
		if l.nodes[other].score > l.nodes[best].score {
			best = other
		}
	}
	for i := len(words) - 1; i >= 0; i-- {
		best = l.nodes[best].backPointer
		tags[i] = l.Tags.Items[l.variant.stateToTag(l.nodes[best].state)]
	}
}

// computeMarginals writes P(tag | words) to marginals, one row per word. It runs
// forward-backward on the pruned lattice, normalising at each position:
//
//	alpha(v)    ∝ Σ_u alpha(u)·weight(u,v)
//	beta(u)     ∝ Σ_v weight(u,v)·beta(v)
//	marginal(v) ∝ alpha(v)·beta(v)
func (l *lattice) computeMarginals(words []string, marginals []float32) {
	l.runViterbi(words)
	alpha := make([]float64, len(l.nodes))
	beta := make([]float64, len(l.nodes))
	alpha[0] = 1
	for i := range len(words) + 1 {
		l.visitArcs(words, i, func(from, to int32, weight float64) { alpha[to] += alpha[from] * weight })
		normaliseSum(alpha[l.offsets[i+1]:l.offsets[i+2]])
	}
	for v := l.offsets[len(words)+1]; int(v) < len(beta); v++ {
		beta[v] = 1
	}
	for i := len(words); i > 0; i-- {
		l.visitArcs(words, i, func(from, to int32, weight float64) { beta[from] += weight * beta[to] })
		start, end := l.offsets[i], l.offsets[i+1]
		normaliseSum(beta[start:end])
		for v := start; v < end; v++ {
			alpha[v] *= beta[v]
		}
		normaliseSum(alpha[start:end])
		for v := start; v < end; v++ {
			marginals[(i-1)*l.Tags.Len()+int(l.variant.stateToTag(l.nodes[v].state))] += float32(alpha[v])
		}
	}
}

// visitArcs calls visit for each arc into a node of words[i], with weight = transition·emission.
func (l *lattice) visitArcs(words []string, i int, visit func(from, to int32, weight float64)) {
	candidates := l.findCandidatesAt(words, i)
	for to := l.offsets[i+1]; to < l.offsets[i+2]; to++ {
		n := l.nodes[to]
		for candidates[0].state != n.state { // Nodes are in candidate order.
			candidates = candidates[1:]
		}
		previous := l.nodes[n.backPointer].state
		lowerOrderTerms := l.unigramTerms[n.state]
		emission := candidates[0].emission
		if n.context >= 0 {
			lowerOrderTerms = l.bigramTerms[n.context].transition
			emission = l.computeEmission(previous, n.context, candidates[0])
		}
		for from := l.offsets[i]; from < l.offsets[i+1]; from++ {
			if l.nodes[from].state == previous {
				visit(from, to, (lowerOrderTerms+l.computeTrigramTerm(l.nodes[from].context, n.state))*emission)
			}
		}
	}
}

// normaliseSum scales values so that they sum to 1.
func normaliseSum(values []float64) {
	total := 0.0
	for _, value := range values {
		total += value
	}
	for i := range values {
		values[i] /= total
	}
}
