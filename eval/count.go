package eval

import (
	"math"

	"github.com/tagbench/tagbench/dataset"
)

// Count holds the total and the correctly tagged token counts.
type Count struct {
	Correct, Tokens int
}

// Percent returns the accuracy, or NaN when there are no tokens.
func (c Count) Percent() float64 {
	if c.Tokens == 0 {
		return math.NaN()
	}
	return 100 * float64(c.Correct) / float64(c.Tokens)
}

// Add counts one token.
func (c *Count) Add(correct bool) {
	c.Tokens++
	if correct {
		c.Correct++
	}
}

func (c *Count) addCount(other Count) {
	c.Correct += other.Correct
	c.Tokens += other.Tokens
}

// Accuracy counts all tokens, and the out-of-vocabulary (OOV) tokens, whose exact
// word form is absent from the training sentences.
type Accuracy struct {
	All, OOV Count
}

// Add scores one sentence; predicted has a tag for each of its words. With a
// nil training vocabulary no token is counted as out of vocabulary.
func (a *Accuracy) Add(gold dataset.Sentence, predicted []string, training *dataset.Vocabulary) {
	for i, word := range gold.Words {
		correct := predicted[i] == gold.Tags[i]
		a.All.Add(correct)
		if training == nil {
			continue
		}
		if _, known := training.ID(word); !known {
			a.OOV.Add(correct)
		}
	}
}
