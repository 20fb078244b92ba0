package nn

import (
	"math"

	"github.com/tagbench/tagbench/internal/kernel"
)

// CRF is the loss of a first-order linear-chain conditional random field. For
// logits z, transition scores A and a label sequence y,
//
//	score(y) = Σ z[t][y[t]] + Σ A[y[t−1]][y[t]]
//	loss = log Z − score(y),  Z = Σ exp(score(y′)) over all sequences y′
//
// A is dense, so one step of the forward-backward algorithm is a single matrix
// product for the whole batch. Its methods require a schedule built with the zero ScheduleOptions.
type CRF struct {
	// transitions is the transition score matrix A.
	transitions *Parameter
	// potentials is M = exp(A), elementwise.
	potentials *float32Matrix
}

// NewCRF registers the parameter name.transitions.
func NewCRF(ps *Parameters, name string, labelCount int) *CRF {
	l := &CRF{
		transitions: ps.Add(name+".transitions", ElementwiseKind, labelCount, labelCount),
		potentials:  newFloat32Matrix(labelCount, labelCount),
	}
	ps.refreshHooks = append(ps.refreshHooks, l.refreshPotentials)
	return l
}

// refreshPotentials packs both M and Mᵀ in either mode, because inference also runs the backward recursion.
func (l *CRF) refreshPotentials(bool) {
	kernel.ExpSum(l.potentials.Data, l.transitions.Tensor().Data, 0)
	l.potentials.packValues()
	l.potentials.packTranspose()
}

// Forward returns the loss summed over the sequences. It sets logits.Grad and adds to the gradient of A:
//
//	dz[t][k] = P(y[t] = k) − [targets[t] = k]
//	dA[a][b] = expected count of the transition (a, b) − its count in targets
func (l *CRF) Forward(c *Context, logits Tensor, schedule *SequenceSchedule, targets []int32) float64 {
	transitions := l.transitions.Tensor()
	loss, left, right := l.runForwardBackward(c, logits.Grad, logits.Matrix, schedule)
	expectedCounts := c.AllocZeros(logits.Cols, logits.Cols)
	c.workers.addTransposedProduct(expectedCounts, left, right)
	kernel.Mul(expectedCounts.Data, l.potentials.Data)
	kernel.Add(transitions.Grad.Data, expectedCounts.Data)
	for item, label := range targets {
		loss -= float64(logits.Row(item)[label])
		logits.Grad.Row(item)[label]--
		if schedule.parentIndices[schedule.ItemNodes[item]] >= 0 {
			previousLabel := int(targets[item-1])
			loss -= float64(transitions.Row(previousLabel)[label])
			transitions.Grad.Row(previousLabel)[label]--
		}
	}
	return loss
}

// ComputeMarginals replaces each logit z[t][k] with P(y[t] = k).
func (l *CRF) ComputeMarginals(c *Context, logits kernel.Matrix, schedule *SequenceSchedule) {
	l.runForwardBackward(c, logits, logits, schedule)
}

// runForwardBackward writes P(y[t] = k) to marginals, which may alias logits, and returns
// log Z summed over the sequences. With e[t] = softmax(z[t]), and s[t] normalising α[t] to sum 1,
//
//	α[0] = e[0],     α[t] = (α[t−1]·M) ⊙ e[t] / s[t]
//	β[last] = 1,     β[t−1] = (β[t] ⊙ e[t] / s[t])·Mᵀ
//	P(y[t]) = α[t] ⊙ β[t]
//	log Z = Σ (log Σ exp(z[t]) + log s[t])
//
// left holds α[t−1] and right holds β[t] ⊙ e[t] / s[t], with one row per transition,
// so the expected transition counts are M ⊙ (leftᵀ·right).
func (l *CRF) runForwardBackward(
	c *Context, marginals, logits kernel.Matrix, schedule *SequenceSchedule,
) (logZ float64, left, right kernel.Matrix) {
	nodeCount := len(schedule.nodeItems)
	sequenceCount := len(schedule.FinalNodes)
	labelCount := logits.Cols
	// Without prefix sharing, node n has parent index n − sequenceCount, so a
	// level is a contiguous row range of each of these matrices.
	emissions := c.AllocMatrix(nodeCount, labelCount)
	alphas := c.AllocMatrix(nodeCount, labelCount)
	left = c.AllocMatrix(nodeCount-sequenceCount, labelCount)
	right = c.AllocMatrix(nodeCount-sequenceCount, labelCount)
	for depth := range schedule.countLevels() {
		level := schedule.getLevel(depth)
		for i := level.parentStart; i < level.parentEnd; i++ {
			copy(left.Row(i), alphas.Row(int(schedule.parentNodes[i])))
		}
		if depth > 0 {
			previous := left.RowRange(level.parentStart, level.parentEnd)
			l.potentials.multiplyInto(c.workers, alphas.RowRange(level.nodeStart, level.nodeEnd), previous, false)
		}
		for node := level.nodeStart; node < level.nodeEnd; node++ {
			emission := emissions.Row(node)
			alpha := alphas.Row(node)
			logZ += float64(kernel.Softmax(emission, logits.Row(int(schedule.nodeItems[node]))))
			if depth == 0 {
				copy(alpha, emission)
				continue
			}
			kernel.Mul(alpha, emission)
			normaliser := kernel.Sum(alpha)
			kernel.Scale(alpha, 1/normaliser)
			kernel.Scale(emission, 1/normaliser)
			logZ += math.Log(float64(normaliser))
		}
	}
	// The backward recursion multiplies alphas and emissions by β in place.
	betas := c.AllocMatrix(sequenceCount, labelCount)
	for depth := schedule.countLevels() - 1; depth > 0; depth-- {
		level := schedule.getLevel(depth)
		next := right.RowRange(level.parentStart, level.parentEnd)
		copy(next.Data, emissions.Data[level.nodeStart*labelCount:level.nodeEnd*labelCount])
		c.workers.multiplyPacked(betas.RowRange(0, next.Rows), next, l.potentials.packedTranspose, false)
		for i, parent := range schedule.parentNodes[level.parentStart:level.parentEnd] {
			kernel.Mul(alphas.Row(int(parent)), betas.Row(i))
			kernel.Mul(emissions.Row(int(parent)), betas.Row(i))
		}
	}
	for node, item := range schedule.nodeItems {
		copy(marginals.Row(int(item)), alphas.Row(node))
	}
	return logZ, left, right
}
