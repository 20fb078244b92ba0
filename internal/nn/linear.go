package nn

import "github.com/tagbench/tagbench/internal/kernel"

// Layer is a differentiable function from one tensor to another with the same row count.
type Layer interface {
	Forward(c *Context, x Tensor) Tensor
}

// Linear is the fully connected layer y = x·W + b, with gradients dW = xᵀ·dy and dx = dy·Wᵀ.
type Linear struct{ Weight, Bias *Parameter }

// NewLinear registers the parameters name.weight and name.bias.
func NewLinear(ps *Parameters, name string, inputDim, outputDim int) Linear {
	return Linear{
		Weight: ps.Add(name+".weight", MatrixKind, inputDim, outputDim),
		Bias:   ps.Add(name+".bias", ElementwiseKind, 1, outputDim),
	}
}

// InputDim returns the column count of x.
func (l Linear) InputDim() int { return l.Weight.Rows }

// OutputDim returns the column count of y.
func (l Linear) OutputDim() int { return l.Weight.Cols }

// Forward returns x·W + b.
func (l Linear) Forward(c *Context, x Tensor) Tensor {
	y := c.AllocTensor(x.Rows, l.OutputDim())
	l.ForwardInto(c, y, x)
	return y
}

// ForwardInto writes x·W + b to the preallocated tensor y, which may be a view.
func (l Linear) ForwardInto(c *Context, y, x Tensor) {
	BroadcastBias(c, y, l.Bias)
	l.Weight.asMatrix().multiplyInto(c.workers, y.Matrix, x.Matrix, true)
	c.RecordBackward(func() {
		w := l.Weight.asFloat32Matrix()
		c.workers.addTransposedProduct(w.Grad, x.Matrix, y.Grad)
		c.workers.multiplyPacked(x.Grad, y.Grad, w.packedTranspose, true)
	})
}

// BroadcastBias sets every row of y to bias, a single row of ElementwiseKind.
func BroadcastBias(c *Context, y Tensor, bias *Parameter) {
	b := bias.asFloat32()
	c.ForEachRow(y.Matrix, func(row int) { copy(y.Row(row), b.Data) })
	c.RecordBackward(func() {
		for row := range y.Rows {
			kernel.Add(b.Grad.Data, y.Grad.Row(row))
		}
	})
}
