package neural

import (
	"math"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/tagger"
)

// The probability of a tag sequence is exp(−loss), and the marginals must be sums of those probabilities.
func TestStyleMarginalsEqualExhaustiveEnumeration(t *testing.T) {
	data := dataset.Index(sampleSentences)
	overrides := tagger.Settings{"quantised": "false", "epochs": "1", "styles": "3", "smoothing": "0"}
	n := fitNetwork(t, Factored, tagger.Training{Data: data, Settings: resolveSmallSettings(t, Factored, overrides)})
	resumeTraining(n, 1)
	words := []string{"a", "cat", "sat"}
	b := batch{sentences: sparse.Ragged{Values: []int32{0, 1, 2}, Offsets: []int32{0, 3}}, tokens: words}
	tagCount := data.Tags.Len()
	c := nn.NewContext(1)
	expected := make([]float64, len(words)*tagCount)
	for index := range tagCount * tagCount * tagCount {
		tags := []int32{int32(index % tagCount), int32(index / tagCount % tagCount), int32(index / tagCount / tagCount)}
		c.Reset(nil)
		a := n.computeActivations(c, n.encodeWordTypes(c, words), b)
		// The activations are from inference mode, but computeLoss requires training mode and gradient buffers.
		c.RNG = random.New(1, "unused")
		a.logits.Grad = c.AllocZeros(len(words), tagCount)
		a.styleLogits.Grad = c.AllocZeros(1, 3)
		probability := math.Exp(-n.output.computeLoss(c, a, tags))
		for token, tag := range tags {
			expected[token*tagCount+int(tag)] += probability
		}
	}
	actual, err := n.Distributions(t.Context(), [][]string{words})
	isClose := func(a float32, b float64) bool { return math.Abs(float64(a)-b) < 1e-5 }
	if err != nil || !slices.EqualFunc(actual[0], expected, isClose) {
		t.Errorf("got marginals %v and error %v, expected %v", actual, err, expected)
	}
}

// Two equally frequent conventions tag the same 20-token sentence differently. The
// minimum loss is 1 bit per sentence with two styles, and 1 bit per token with one.
func TestStyleMixtureLearnsSentenceLevelConvention(t *testing.T) {
	var sentences []dataset.Sentence
	for i := range 64 {
		tag := []string{"N|Owner=None", "N"}[i%2]
		sentences = append(sentences, dataset.Sentence{
			Words: slices.Repeat([]string{"x"}, 20),
			Tags:  slices.Repeat([]string{tag}, 20),
		})
	}
	data := dataset.Index(sentences)
	c := nn.NewContext(1)
	for styles, bitCount := range map[string]float64{"1": 20, "2": 1} {
		settings := resolveSmallSettings(t, Factored, tagger.Settings{
			"quantised": "false", "epochs": "20", "styles": styles, "smoothing": "0", "neighbours": "0",
		})
		n := fitNetwork(t, Factored, tagger.Training{Data: data, Settings: settings})
		resumeTraining(n, 0)
		c.Reset(random.New(1, "dropout"))
		words, tags := data.Sentence(0)
		actual := n.backpropagateLoss(c, []example{{words, tags}})
		if expected := bitCount * math.Ln2; math.Abs(actual-expected) > 0.25*expected {
			t.Errorf("styles=%s: got loss %.2f, expected %.2f ± 25%%", styles, actual, expected)
		}
	}
}
