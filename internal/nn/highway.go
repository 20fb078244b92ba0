package nn

import "github.com/tagbench/tagbench/internal/kernel"

// initialGateBias yields g ≈ 0.12, so that an untrained highway layer is close to the identity.
const initialGateBias = -2

// Highway is the highway layer of Srivastava et al. (2015):
//
//	h = x·Wh + bh
//	g = σ(x·Wg + bg)
//	y = g ⊙ ReLU(h) + (1 − g) ⊙ x
type Highway struct {
	// projection holds [Wh Wg] and [bh bg], so that one product computes both.
	projection Linear
}

// NewHighway registers the parameters name.weight and name.bias, for dim inputs and outputs.
func NewHighway(ps *Parameters, name string, dim int) Highway {
	projection := NewLinear(ps, name, dim, 2*dim)
	gateBias := projection.Bias.Tensor().Data[dim:]
	for i := range gateBias {
		gateBias[i] = initialGateBias
	}
	return Highway{projection}
}

// Forward returns the layer output y for input x.
func (l Highway) Forward(c *Context, x Tensor) Tensor {
	projected := l.projection.Forward(c, x)
	transform := projected.SliceColumns(0, x.Cols)
	gate := projected.SliceColumns(x.Cols, 2*x.Cols)
	y := c.AllocTensor(x.Rows, x.Cols)
	c.ForEachRow(x.Matrix, func(row int) {
		h := transform.Row(row)
		g := gate.Row(row)
		output := y.Row(row)
		kernel.Sigmoid(g, g)
		for j, input := range x.Row(row) {
			output[j] = input + g[j]*(max(h[j], 0)-input)
		}
	})
	c.RecordBackward(func() {
		c.ForEachRow(x.Matrix, func(row int) {
			h := transform.Row(row)
			g := gate.Row(row)
			input := x.Row(row)
			dh := transform.Grad.Row(row)
			dGateLogit := gate.Grad.Row(row)
			dx := x.Grad.Row(row)
			for j, dy := range y.Grad.Row(row) {
				if h[j] > 0 {
					dh[j] = dy * g[j]
				}
				dGateLogit[j] = dy * (max(h[j], 0) - input[j]) * g[j] * (1 - g[j])
				dx[j] += dy * (1 - g[j])
			}
		})
	})
	return y
}
