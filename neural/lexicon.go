package neural

import (
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/internal/sparse"
)

const (
	lexiconDim = 48
	// bonusLearningRateScale lets the scalar logit bonus converge in a short training run.
	bonusLearningRateScale = 10
)

// lexiconEncoder uses the candidate tags that a morphological lexicon lists for a word. It
// embeds their parts as an input, which neighbouring tokens can use, and adds a bonus to their logits.
type lexiconEncoder struct {
	entries   dataset.Lexicon
	tags      *dataset.Vocabulary
	tagParts  sparse.Ragged
	embedding nn.Embedding
	bonus     *nn.Parameter
}

func (n *network) newLexiconEncoder(entries dataset.Lexicon) *lexiconEncoder {
	e := &lexiconEncoder{
		entries:   entries,
		tags:      n.tags,
		tagParts:  n.tagParts,
		embedding: nn.NewEmbedding(&n.parameters, "lexicon.embedding", countParts(n.tagParts), lexiconDim),
		bonus:     n.parameters.Add("lexicon.bonus", nn.ElementwiseKind, 1, 1),
	}
	e.embedding.Weight.LearningRateScale = 1
	e.bonus.LearningRateScale = bonusLearningRateScale
	return e
}

// findCandidateTags returns the IDs of the training tags listed for each word, falling back to its lower-cased form.
func (e *lexiconEncoder) findCandidateTags(c *nn.Context, words []string) sparse.Ragged {
	candidates := c.AllocRagged(len(words), 4*len(words))
	for _, word := range words {
		entry, _ := e.entries.Find(word)
		for _, tag := range entry {
			if id, isKnown := e.tags.ID(tag); isKnown {
				candidates.Values = append(candidates.Values, id)
			}
		}
		candidates.EndRow()
	}
	return candidates
}

func (e *lexiconEncoder) OutputDim() int { return lexiconDim }

// Forward returns, for each word, the sum of the embeddings of its candidate tags' distinct parts.
func (e *lexiconEncoder) Forward(c *nn.Context, words []string) nn.Tensor {
	candidates := e.findCandidateTags(c, words)
	bags := c.AllocRagged(len(words), 32*len(words))
	for i := range words {
		start := len(bags.Values)
		for _, tag := range candidates.Row(i) {
			bags.Values = append(bags.Values, e.tagParts.Row(int(tag))...)
		}
		slices.Sort(bags.Values[start:])
		distinct := slices.Compact(bags.Values[start:])
		bags.Values = bags.Values[:start+len(distinct)]
		bags.EndRow()
	}
	return e.embedding.Forward(c, bags)
}

// addBonus adds the bonus, in place, to the logits of each token's candidate tags.
func (e *lexiconEncoder) addBonus(c *nn.Context, logits nn.Tensor, tokens []string) {
	bonus := e.bonus.Tensor()
	candidates := e.findCandidateTags(c, tokens)
	for i := range tokens {
		for _, tag := range candidates.Row(i) {
			logits.Row(i)[tag] += bonus.Data[0]
		}
	}
	c.RecordBackward(func() {
		for i := range tokens {
			for _, tag := range candidates.Row(i) {
				bonus.Grad.Data[0] += logits.Grad.Row(i)[tag]
			}
		}
	})
}
