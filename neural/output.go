package neural

import (
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/nn"
)

// outputLayer defines a probability distribution over tag sequences, given the logits.
type outputLayer interface {
	// computeLoss returns the negative log-likelihood of goldTags and sets the gradient of a.logits.
	computeLoss(c *nn.Context, a activations, goldTags []int32) float64
	// computeMarginals replaces a.logits with each token's marginal tag probabilities.
	computeMarginals(c *nn.Context, a activations)
}

// softmaxOutput classifies each token independently.
type softmaxOutput struct{ loss nn.SoftmaxLoss }

func (o softmaxOutput) computeLoss(c *nn.Context, a activations, goldTags []int32) float64 {
	return o.loss.Forward(c, a.logits, goldTags)
}

func (softmaxOutput) computeMarginals(_ *nn.Context, a activations) {
	for token := range a.logits.Rows {
		kernel.Softmax(a.logits.Row(token), a.logits.Row(token))
	}
}

// crfOutput adds a learnt transition score for each pair of adjacent tags.
type crfOutput struct{ crf *nn.CRF }

func (o crfOutput) computeLoss(c *nn.Context, a activations, goldTags []int32) float64 {
	return o.crf.Forward(c, a.logits, a.schedule, goldTags)
}

func (o crfOutput) computeMarginals(c *nn.Context, a activations) {
	o.crf.ComputeMarginals(c, a.logits.Matrix, a.schedule)
}
