package nn

import (
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
)

const factorInitRange = 0.03

// FactoredLinear is a linear layer in which the weight vector of output j is the
// sum of the vectors E[f] of its factors f, so that outputs share parameters:
//
//	S[j] = Σ E[f] over f in factors[j]
//	y = x·Sᵀ + b
//
// S is computed once per update, not once per input row.
type FactoredLinear struct {
	// Weight is the factor matrix E, and Bias is the bias vector b.
	Weight, Bias *Parameter

	factors sparse.Ragged
	// sums is the matrix S of summed factor vectors.
	sums *float32Matrix
}

// NewFactoredLinear registers the parameters name.weight and name.bias. factors has
// one row per output, with values in [0, factorCount).
func NewFactoredLinear(ps *Parameters, name string, inputDim, factorCount int, factors sparse.Ragged) *FactoredLinear {
	l := &FactoredLinear{
		Weight:  ps.Add(name+".weight", FactorKind, factorCount, inputDim),
		Bias:    ps.Add(name+".bias", ElementwiseKind, 1, factors.Len()),
		factors: factors,
		sums:    newFloat32Matrix(factors.Len(), inputDim),
	}
	l.Weight.InitRange = factorInitRange
	ps.refreshHooks = append(ps.refreshHooks, l.refreshSums)
	return l
}

func (l *FactoredLinear) refreshSums(isTraining bool) {
	sumRows(l.sums.Matrix, l.Weight.asTable(), l.factors)
	l.sums.packTranspose()
	if isTraining {
		l.sums.packValues()
	}
}

// ComputeLinearWeight returns Sᵀ, the weight matrix of the equivalent Linear layer.
func (l *FactoredLinear) ComputeLinearWeight() kernel.Matrix {
	sumRows(l.sums.Matrix, l.Weight.asTable(), l.factors)
	transpose := kernel.NewMatrix(l.sums.Cols, l.sums.Rows)
	for output := range l.sums.Rows {
		for input, value := range l.sums.Row(output) {
			transpose.Row(input)[output] = value
		}
	}
	return transpose
}

// Forward returns x·Sᵀ + b.
func (l *FactoredLinear) Forward(c *Context, x Tensor) Tensor {
	y := c.AllocTensor(x.Rows, l.sums.Rows)
	BroadcastBias(c, y, l.Bias)
	c.workers.multiplyPacked(y.Matrix, x.Matrix, l.sums.packedTranspose, true)
	c.RecordBackward(func() {
		sumGrad := c.AllocZeros(l.sums.Rows, l.sums.Cols)
		c.workers.addTransposedProduct(sumGrad, y.Grad, x.Matrix)
		scatterAddRows(l.Weight.Tensor().Grad, sumGrad, l.factors)
		c.workers.multiplyPacked(x.Grad, y.Grad, l.sums.packed, true)
	})
	return y
}
