package neural

import (
	"fmt"
	"math"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/nn"
)

// auxiliaryTask is an additional per-token classification loss that trains the shared layers.
type auxiliaryTask struct {
	head       nn.Linear
	lossWeight float32
	// selectInput returns the input of head.
	selectInput func(*nn.Context, activations) nn.Tensor
	getLabel    func(e example, tokenIndex int) int32
}

// computeLoss returns the weighted cross-entropy and sets the gradient of the head's output.
func (t auxiliaryTask) computeLoss(c *nn.Context, a activations, examples []example) float64 {
	labels := c.AllocInts(a.logits.Rows)[:0]
	for _, e := range examples {
		for tokenIndex := range e.words {
			labels = append(labels, t.getLabel(e, tokenIndex))
		}
	}
	logits := t.head.Forward(c, t.selectInput(c, a))
	loss := nn.SoftmaxLoss{}.Forward(c, logits, labels)
	kernel.Scale(logits.Grad.Data, t.lossWeight)
	return float64(t.lossWeight) * loss
}

// newFrequencyTask returns the task of predicting ⌊ln f⌋, where f is the next word's training frequency.
func (n *network) newFrequencyTask(inputDim int, lossWeight float64) auxiliaryTask {
	const sentenceEndLabel = 22 // Greater than the logarithm of any int32 count.
	return auxiliaryTask{
		head:        nn.NewLinear(&n.parameters, "auxiliary.frequency", inputDim, sentenceEndLabel+1),
		lossWeight:  float32(lossWeight),
		selectInput: func(_ *nn.Context, a activations) nn.Tensor { return a.finalStates },
		getLabel: func(e example, tokenIndex int) int32 {
			if tokenIndex+1 == len(e.words) {
				return sentenceEndLabel
			}
			return int32(math.Log(float64(n.words.Counts[e.words[tokenIndex+1]])))
		},
	}
}

// newNeighbourTagTask returns the task in which one direction (0 forward, 1 reverse) of the
// first context layer predicts the tag of its next input token. This trains tagging from
// context alone, which unknown words require and the main loss on known words does not train.
func (n *network) newNeighbourTagTask(direction int, lossWeight float64) auxiliaryTask {
	stateDim := n.contextLayers[0].HiddenSize
	boundaryLabel := n.tags.Len()
	name := fmt.Sprintf("auxiliary.neighbour.%d", direction)
	return auxiliaryTask{
		head:       nn.NewLinear(&n.parameters, name, stateDim, boundaryLabel+1),
		lossWeight: float32(lossWeight),
		selectInput: func(c *nn.Context, a activations) nn.Tensor {
			states := a.firstStates.SliceColumns(direction*stateDim, (direction+1)*stateDim)
			contiguous := nn.ConcatColumns(c, states.Rows, nn.Selection{Source: states})
			return n.regulariser.Forward(c, contiguous)
		},
		getLabel: func(e example, tokenIndex int) int32 {
			if next := tokenIndex + 1 - 2*direction; 0 <= next && next < len(e.tags) {
				return e.tags[next]
			}
			return int32(boundaryLabel)
		},
	}
}
