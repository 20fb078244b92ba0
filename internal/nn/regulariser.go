package nn

import "github.com/tagbench/tagbench/internal/kernel"

// Regulariser applies inverted dropout and additive Gaussian noise in training:
//
//	y = x ⊙ mask / (1 − DropoutRate) + ε,  mask ~ Bernoulli(1 − DropoutRate),  ε ~ N(0, NoiseStdDev²)
type Regulariser struct{ DropoutRate, NoiseStdDev float64 }

// Forward returns y in training mode, and x in inference mode. x must be contiguous, not a view.
func (r Regulariser) Forward(c *Context, x Tensor) Tensor {
	if !c.IsTraining() || r == (Regulariser{}) {
		return x
	}
	maskSeed := c.RNG.Uint32()
	y := c.AllocTensor(x.Rows, x.Cols)
	clear(y.Data)
	kernel.AddWithDropout(y.Data, x.Data, maskSeed, r.DropoutRate)
	if r.NoiseStdDev > 0 {
		for i := range y.Data {
			y.Data[i] += float32(r.NoiseStdDev * c.RNG.NormFloat64())
		}
	}
	c.RecordBackward(func() { kernel.AddWithDropout(x.Grad.Data, y.Grad.Data, maskSeed, r.DropoutRate) })
	return y
}
