package eval

import (
	"math"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// calibrationBins is the number of equal-width confidence bins.
const calibrationBins = 15

// calibration accumulates the difference between a tagger's confidence and its
// accuracy. The zero value is ready for use.
type calibration struct {
	tokens int
	// excess is each bin's summed confidence minus its number of correct tags.
	excess [calibrationBins]float64
}

// addToken counts a token whose predicted tag has the given probability.
func (c *calibration) addToken(probability float64, correct bool) {
	bin := min(int(probability*calibrationBins), calibrationBins-1)
	c.excess[bin] += probability
	if correct {
		c.excess[bin]--
	}
	c.tokens++
}

// computeExpectedError returns ECE = Σ_b (n_b/n)·|confidence_b − accuracy_b|, where
// bin b has n_b of the n tokens and confidence_b is their mean confidence.
func (c *calibration) computeExpectedError() float64 {
	total := 0.0
	for _, excess := range c.excess {
		total += math.Abs(excess)
	}
	return total / float64(max(c.tokens, 1))
}

// measureCalibration returns the expected calibration error of the results of Model.RankAll.
func measureCalibration(gold []dataset.Sentence, tags [][]string, ranked [][]tagger.Candidate) float64 {
	var bins calibration
	for i, sentence := range gold {
		for j, tag := range sentence.Tags {
			bins.addToken(float64(ranked[j][0].Probability), tags[i][j] == tag)
		}
		ranked = ranked[len(sentence.Tags):]
	}
	return bins.computeExpectedError()
}
