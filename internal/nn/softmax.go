package nn

import "github.com/tagbench/tagbench/internal/kernel"

// SoftmaxLoss is cross-entropy with label smoothing. For logits z over K classes and target class y,
//
//	q[k] = (1 − Smoothing)·[k = y] + Smoothing/K
//	loss = log Σ exp(z[k]) − Σ q[k]·z[k]
//	dz = softmax(z) − q
type SoftmaxLoss struct {
	// Smoothing is the target probability mass that is distributed uniformly over the classes.
	Smoothing float32
}

// Forward returns the loss summed over the rows of logits, and sets logits.Grad.
func (l SoftmaxLoss) Forward(c *Context, logits Tensor, targets []int32) float64 {
	smoothingGrad := l.ComputeSmoothingGrad(c, logits.Cols)
	losses := c.AllocFloats(len(targets))
	c.ForEachRow(logits.Matrix, func(row int) {
		losses[row] = l.ForwardRow(logits.Grad.Row(row), logits.Row(row), smoothingGrad, targets[row])
	})
	total := 0.0
	for _, loss := range losses {
		total += float64(loss)
	}
	return total
}

// ComputeSmoothingGrad returns the constant term of dz: classCount copies of −Smoothing/classCount.
func (l SoftmaxLoss) ComputeSmoothingGrad(c *Context, classCount int) []float32 {
	grad := c.AllocFloats(classCount)
	for class := range grad {
		grad[class] = -l.Smoothing / float32(classCount)
	}
	return grad
}

// ForwardRow returns the loss of one row and sets grad, which may alias logits.
// smoothingGrad is the result of ComputeSmoothingGrad.
func (l SoftmaxLoss) ForwardRow(grad, logits, smoothingGrad []float32, target int32) float32 {
	loss := smoothingGrad[0]*kernel.Sum(logits) - (1-l.Smoothing)*logits[target]
	loss += kernel.Softmax(grad, logits)
	kernel.Add(grad, smoothingGrad)
	grad[target] -= 1 - l.Smoothing
	return loss
}
