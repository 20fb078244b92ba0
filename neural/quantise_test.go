package neural

import (
	"slices"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

func TestQuantisationPreservesProbabilitiesWithinTolerance(t *testing.T) {
	const tolerance = 0.03
	sentences := append(dataset.ListWords(sampleSentences), []string{"hat", "that", "sat", "a", "Cat"})
	for _, trainer := range Trainers() {
		computeProbabilities := func(quantisedValue string) []float32 {
			overrides := tagger.Settings{"epochs": "30", "rate": "0.02", "quantised": quantisedValue}
			n := fitNetwork(t, trainer, tagger.Training{
				Data:      dataset.Index(slices.Repeat(sampleSentences, 5)),
				Settings:  resolveSmallSettings(t, trainer, overrides),
				Resources: tagger.Resources{Lexicon: dataset.Lexicon{"cat": {"N", "V"}}},
			})
			distributions, err := n.Distributions(t.Context(), sentences)
			if err != nil {
				t.Fatal(err)
			}
			return slices.Concat(distributions...)
		}
		expected := computeProbabilities("false")
		actual := computeProbabilities("true")
		if maximum := slices.Max(expected); maximum < 0.6 {
			t.Errorf("%s: maximum probability is %v, expected at least 0.6 after training", trainer.Name, maximum)
		}
		if slices.Equal(actual, expected) {
			t.Errorf("%s: quantised=true has no effect on the probabilities", trainer.Name)
		}
		if !slices.EqualFunc(actual, expected, func(a, b float32) bool { return max(a-b, b-a) < tolerance }) {
			t.Errorf("%s: got probabilities %v, expected %v ± %v", trainer.Name, actual, expected, tolerance)
		}
	}
}
