package crf

import (
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
)

const laneCount = kernel.Lanes

// lattice runs scaled forward-backward on up to laneCount sentences, one per SIMD
// lane. With T = exp(transition) and c_i chosen so that Σ_y alpha_i(y) = 1,
//
//	potential_i(y)   = c_i · exp(emission_i(y))
//	alpha_i(y)       = potential_i(y) · Σ_x alpha_{i−1}(x)·T(x,y)
//	beta_i(x)        = Σ_y T(x,y)·potential_{i+1}(y)·beta_{i+1}(y)
//	marginal_i(y)    = alpha_i(y)·beta_i(y)
//	marginal_i(x, y) = alpha_{i−1}(x)·T(x,y)·potential_i(y)·beta_i(y)
//
// where alpha = potential at the first position and beta = 1 at the last. The log
// partition function, −Σ_i log c_i, is not computed.
//
// Each token has a row of stride values. Rows are ordered by position, then by lane.
type lattice struct {
	tagCount, stride int
	// The rows of position i are [positionOffsets[i], positionOffsets[i+1]).
	positionOffsets []int
	// The caller writes emission scores to scores; computeMarginals writes marginals.
	scores, marginals []float32
	// Blocks for one position of all lanes, in row-major order. message is potential·beta.
	message, beta []float32
	// Blocks for one position of all lanes, interleaved by lane.
	input, output, interleavedAlpha []float32
}

func newLattice(tagCount int) *lattice {
	stride := roundUpToLanes(tagCount)
	newBlock := func() []float32 { return make([]float32, laneCount*stride) }
	return &lattice{
		tagCount: tagCount, stride: stride,
		message: newBlock(), beta: newBlock(),
		input: newBlock(), output: newBlock(), interleavedAlpha: newBlock(),
	}
}

// allocateScores allocates zero scores for sentences with the given lengths, which must be in descending order.
func (l *lattice) allocateScores(lengths []int) {
	l.positionOffsets = append(l.positionOffsets[:0], 0)
	activeLanes := len(lengths)
	for i := range lengths[0] {
		for lengths[activeLanes-1] <= i {
			activeLanes--
		}
		l.positionOffsets = append(l.positionOffsets, l.positionOffsets[i]+activeLanes)
	}
	// The extra laneCount rows let getBlock return a full block at the last position.
	size := (l.positionOffsets[lengths[0]] + laneCount) * l.stride
	l.scores = slices.Grow(l.scores[:0], size)[:size]
	l.marginals = slices.Grow(l.marginals[:0], size)[:size]
	clear(l.scores)
}

// getRowOffset returns the offset of the row of token i in lane.
func (l *lattice) getRowOffset(lane, i int) int { return (l.positionOffsets[i] + lane) * l.stride }

func (l *lattice) getRow(values []float32, lane, i int) []float32 {
	return values[l.getRowOffset(lane, i):][:l.stride]
}

// getBlock returns laneCount rows of values, starting at position i.
func (l *lattice) getBlock(values []float32, i int) []float32 {
	return values[l.getRowOffset(0, i):][:laneCount*l.stride]
}

func (l *lattice) countActiveLanes(i int) int { return l.positionOffsets[i+1] - l.positionOffsets[i] }

// computeMarginals computes l.marginals from l.scores, which it overwrites. If
// bigramSums is not nil, it adds Σ_i marginal_i(x, y) / T(x,y) to it for each seen
// bigram, in the order of t.backward.Values.
func (l *lattice) computeMarginals(t *transitionMatrices, bigramSums []float32) {
	l.runForward(t)
	l.runBackward(t, bigramSums)
}

// runForward stores alpha in l.marginals and the potentials in l.scores.
func (l *lattice) runForward(t *transitionMatrices) {
	for i := range len(l.positionOffsets) - 1 {
		alphas := l.getBlock(l.marginals, i)
		if i == 0 {
			for k := range alphas {
				alphas[k] = 1
			}
		} else {
			kernel.InterleaveRows(l.input, l.getBlock(l.marginals, i-1))
			t.forward.MulDense(l.output, l.input)
			kernel.DeinterleaveRows(alphas, l.output)
		}
		for lane := range l.countActiveLanes(i) {
			potential := l.getRow(l.scores, lane, i)
			alpha := l.getRow(l.marginals, lane, i)
			kernel.ExpSum(potential[:l.tagCount], potential, kernel.Max(potential[:l.tagCount]))
			kernel.Scale(potential, 1/kernel.Dot(alpha, potential))
			kernel.Mul(alpha, potential)
		}
		clear(alphas[l.countActiveLanes(i)*l.stride:]) // Inactive lanes are not scaled and would overflow.
	}
}

// runBackward multiplies alpha, in l.marginals, by beta.
func (l *lattice) runBackward(t *transitionMatrices, bigramSums []float32) {
	clear(l.message)
	continuingLanes := 0 // The number of lanes that are active at position i+1.
	for i := len(l.positionOffsets) - 2; i >= 0; i-- {
		if continuingLanes > 0 {
			kernel.InterleaveRows(l.input, l.message)
			if bigramSums == nil {
				t.backward.MulDense(l.output, l.input)
			} else {
				kernel.InterleaveRows(l.interleavedAlpha, l.getBlock(l.marginals, i))
				t.backward.MulDenseAndSDDMM(l.output, l.input, l.interleavedAlpha, bigramSums)
			}
			kernel.DeinterleaveRows(l.beta, l.output)
		}
		for lane := range l.countActiveLanes(i) {
			message := l.message[lane*l.stride:][:l.stride]
			beta := l.beta[lane*l.stride:][:l.stride]
			copy(message, l.getRow(l.scores, lane, i))
			if lane < continuingLanes {
				kernel.Mul(message, beta)
				kernel.Mul(l.getRow(l.marginals, lane, i), beta)
			}
		}
		continuingLanes = l.countActiveLanes(i)
	}
}
