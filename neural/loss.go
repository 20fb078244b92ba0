package neural

import "github.com/tagbench/tagbench/internal/nn"

// maskedWordID identifies a masked token, which is encoded as the empty string.
const maskedWordID = -1

// example is a training sentence as word IDs and tag IDs.
type example struct{ words, tags []int32 }

// backpropagateLoss returns the loss summed over examples, and adds its gradient to the parameters' gradients.
func (n *network) backpropagateLoss(c *nn.Context, examples []example) float64 {
	b, wordTypes := n.buildTrainingBatch(c, examples)
	goldTags := c.AllocInts(len(b.tokens))[:0]
	for _, e := range examples {
		goldTags = append(goldTags, e.tags...)
	}
	a := n.computeActivations(c, n.encodeWordTypes(c, wordTypes), b)
	loss := n.output.computeLoss(c, a, goldTags)
	for _, task := range n.auxiliaryTasks {
		loss += task.computeLoss(c, a, examples)
	}
	c.Backward()
	return loss
}

// buildTrainingBatch masks tokens at random, and returns the batch and the word types that its rows index.
func (n *network) buildTrainingBatch(c *nn.Context, examples []example) (b batch, wordTypes []string) {
	tokenCount := countTokens(examples)
	b = newBatch(c, len(examples), tokenCount)
	wordTypes = make([]string, 0, tokenCount)
	rowsByID := make(map[int32]int32, tokenCount)
	for _, e := range examples {
		for _, id := range e.words {
			word := n.words.Items[id]
			if n.maskingRate > 0 && c.RNG.Float64() < n.maskingRate {
				id = maskedWordID
				word = ""
			}
			row, exists := rowsByID[id]
			if !exists {
				row = int32(len(wordTypes))
				rowsByID[id] = row
				wordTypes = append(wordTypes, word)
			}
			b.sentences.Values = append(b.sentences.Values, row)
			b.tokens = append(b.tokens, word)
		}
		b.sentences.EndRow()
	}
	return b, wordTypes
}
