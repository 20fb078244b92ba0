package neural

import "github.com/tagbench/tagbench/internal/nn"

// tokenReplacer performs data augmentation: it replaces tokens with random training tokens
// that have the same tag, so that words occur in new contexts.
type tokenReplacer struct {
	// rate is the probability of replacing a token.
	rate float64
	// wordsByTag lists, for each tag, the word ID of every training token with that tag.
	wordsByTag [][]int32
}

func newTokenReplacer(examples []example, tagCount int, rate float64) tokenReplacer {
	if rate == 0 {
		return tokenReplacer{}
	}
	wordsByTag := make([][]int32, tagCount)
	for _, e := range examples {
		for i, tag := range e.tags {
			wordsByTag[tag] = append(wordsByTag[tag], e.words[i])
		}
	}
	return tokenReplacer{rate, wordsByTag}
}

// replaceTokens sets each example's words to a modified copy, which is valid until c is reset.
func (r tokenReplacer) replaceTokens(c *nn.Context, examples []example) {
	if r.rate == 0 {
		return
	}
	for index, e := range examples {
		words := c.AllocInts(len(e.words))
		copy(words, e.words)
		for i, tag := range e.tags {
			if c.RNG.Float64() < r.rate {
				candidates := r.wordsByTag[tag]
				words[i] = candidates[c.RNG.IntN(len(candidates))]
			}
		}
		examples[index].words = words
	}
}
