package pruned

import (
	"math"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
)

// lattice is a layered graph with scored arcs, for any Markov order. A path starts
// at node 0 and ends at any node of the last position.
type lattice struct {
	// The nodes of position i are [nodeOffsets[i], nodeOffsets[i+1]), whose incoming
	// arcs are [arcOffsets[i], arcOffsets[i+1]).
	arcOffsets, nodeOffsets []int32
	arcs                    []arc
	scores, marginals       []float32 // Indexed by arc.

	alpha, beta        []float64 // Indexed by node.
	backPointers, path []int32
}

type arc struct{ from, to int32 }

func (l *lattice) reset() {
	l.arcOffsets = append(l.arcOffsets[:0], 0)
	l.nodeOffsets = append(l.nodeOffsets[:0], 1)
	l.arcs = l.arcs[:0]
	l.scores = l.scores[:0]
}

func (l *lattice) addArc(from, to int32, score float32) {
	l.arcs = append(l.arcs, arc{from, to})
	l.scores = append(l.scores, score)
}

// endPosition completes a position. nodeCount is the total number of nodes in l.
func (l *lattice) endPosition(nodeCount int) {
	l.arcOffsets = append(l.arcOffsets, int32(len(l.arcs)))
	l.nodeOffsets = append(l.nodeOffsets, int32(nodeCount))
}

func (l *lattice) positionCount() int { return len(l.arcOffsets) - 1 }

// resizeAndClear returns n zeros, reusing the memory of s if its capacity allows.
func resizeAndClear[T int32 | float32 | float64](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// computeMarginals computes the marginal probability of each arc (u,v) by scaled
// forward-backward. With c(v) the scale that makes alpha sum to 1 at the position of v,
//
//	potential(u,v) ∝ exp(score(u,v))
//	alpha(v)       = c(v) · Σ_u alpha(u)·potential(u,v)
//	beta(u)        = c(u) · Σ_v potential(u,v)·beta(v), or c(u) at the last position
//	marginal(u,v)  = alpha(u)·potential(u,v)·beta(v)
func (l *lattice) computeMarginals() {
	// A potential must not underflow to 0, because its arc may be on every path.
	const minPotential = 1e-25
	positionCount := l.positionCount()
	nodeCount := int(l.nodeOffsets[positionCount])
	l.alpha = resizeAndClear(l.alpha, nodeCount)
	l.beta = resizeAndClear(l.beta, nodeCount)
	l.marginals = resizeAndClear(l.marginals, len(l.arcs))
	alpha, beta := l.alpha, l.beta
	alpha[0] = 1
	for i := range positionCount {
		start, end := l.arcOffsets[i], l.arcOffsets[i+1]
		scores := l.scores[start:end]
		potentials := l.marginals[start:end]
		kernel.ExpSum(potentials, scores, kernel.Max(scores))
		total := 0.0
		for j, a := range l.arcs[start:end] {
			potentials[j] += minPotential
			term := alpha[a.from] * float64(potentials[j])
			alpha[a.to] += term
			total += term
		}
		scale := 1 / total
		for node := l.nodeOffsets[i]; node < l.nodeOffsets[i+1]; node++ {
			alpha[node] *= scale
			beta[node] = scale // beta stores c(v) until the backward pass.
		}
	}
	for i := positionCount - 1; i >= 0; i-- {
		start, end := l.arcOffsets[i], l.arcOffsets[i+1]
		potentials := l.marginals[start:end] // Replaced in place by the marginals.
		scale := 0.0
		if i > 0 {
			scale = beta[l.nodeOffsets[i-1]]
			clear(beta[l.nodeOffsets[i-1]:l.nodeOffsets[i]])
		}
		for j, a := range l.arcs[start:end] {
			term := float64(potentials[j]) * beta[a.to]
			beta[a.from] += term * scale
			potentials[j] = float32(term * alpha[a.from])
		}
	}
}

// findBestPath returns the arc of the Viterbi path at each position, using
// delta(v) = max_u delta(u) + score(u,v).
func (l *lattice) findBestPath() []int32 {
	positionCount := l.positionCount()
	nodeCount := int(l.nodeOffsets[positionCount])
	l.alpha = resizeAndClear(l.alpha, nodeCount)
	l.backPointers = resizeAndClear(l.backPointers, nodeCount)
	l.path = resizeAndClear(l.path, positionCount)
	delta := l.alpha
	for node := 1; node < nodeCount; node++ {
		delta[node] = math.Inf(-1)
	}
	for i, a := range l.arcs {
		if score := delta[a.from] + float64(l.scores[i]); score > delta[a.to] {
			delta[a.to] = score
			l.backPointers[a.to] = int32(i)
		}
	}
	finalScores := delta[l.nodeOffsets[positionCount-1]:]
	node := l.nodeOffsets[positionCount-1] + int32(slices.Index(finalScores, slices.Max(finalScores)))
	for i := positionCount - 1; i >= 0; i-- {
		l.path[i] = l.backPointers[node]
		node = l.arcs[l.path[i]].from
	}
	return l.path
}
