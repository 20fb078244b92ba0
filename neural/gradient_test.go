package neural

import (
	"math"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/internal/random"
)

func TestGradientsEqualFiniteDifferences(t *testing.T) {
	for _, trainer := range Trainers() {
		t.Run(trainer.Name, func(t *testing.T) {
			checkGradients(t, fitSampleNetwork(t, trainer), dataset.Index(sampleSentences))
		})
	}
}

// checkGradients randomises n and compares a sample of each parameter's gradient with central differences.
func checkGradients(t *testing.T, n *network, data *dataset.Indexed) {
	parameters := n.parameters.All()
	for _, p := range parameters {
		clear(p.Tensor().Data)
	}
	resumeTraining(n, 0.6)
	var examples []example
	for i := range data.Len() {
		words, tags := data.Sentence(i)
		examples = append(examples, example{words, tags})
	}
	c := nn.NewContext(1)
	computeLoss := func() float64 {
		n.refreshCaches(1, true)
		c.Reset(random.New(1, "fixed regularisation"))
		return n.backpropagateLoss(c, examples)
	}
	computeLoss()
	gradients := make([][]float32, len(parameters))
	for i, p := range parameters {
		gradients[i] = slices.Clone(p.Tensor().Grad.Data)
	}
	rng := random.New(2, "sampled indices")
	for i, p := range parameters {
		gradient := gradients[i]
		if squaredNorm := kernel.Dot(gradient, gradient); squaredNorm < 1e-4 {
			t.Errorf("%s: squared gradient norm is %g, expected at least 1e-4", p.Name, squaredNorm)
		}
		values := p.Tensor().Data
		sampledIndices := rng.Perm(len(values))[:min(30, len(values))]
		for _, index := range append(sampledIndices, kernel.ArgMax(gradient)) {
			actual := float64(gradient[index])
			var expected float64
			// A larger step may cross a non-differentiable point of max pooling or ReLU.
			isClose := slices.ContainsFunc([]float32{1e-2, 2e-3, 5e-4}, func(step float32) bool {
				expected = computeCentralDifference(&values[index], step, computeLoss)
				return math.Abs(actual-expected) <= 1e-5/float64(step)+0.01*math.Abs(expected)
			})
			if !isClose {
				t.Errorf("%s[%d]: got gradient %.5f, expected %.5f", p.Name, index, actual, expected)
			}
		}
	}
}

// computeCentralDifference returns (loss(weight + step) − loss(weight − step)) / (2·step), and restores weight.
func computeCentralDifference(weight *float32, step float32, computeLoss func() float64) float64 {
	original := *weight
	*weight = original + step
	upperLoss := computeLoss()
	*weight = original - step
	lowerLoss := computeLoss()
	*weight = original
	return (upperLoss - lowerLoss) / float64(2*step)
}
