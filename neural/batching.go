package neural

import (
	"math"
	"slices"

	"github.com/tagbench/tagbench/tagger"
)

const (
	// With batch=auto, a batch has min(maxBatchTokens, batchTokenScale·√(training tokens)) tokens.
	batchTokenScale = 1.6
	maxBatchTokens  = 340
	// defaultMinUpdates is the minimum update count for epochs=auto, unless the architecture overrides it.
	defaultMinUpdates = 1200
	// typicalSentenceLength converts between token counts and sentence counts.
	typicalSentenceLength = 20
	// maxAutoEpochs bounds the epoch count for very small corpora.
	maxAutoEpochs = 100
)

// batchPlan is the division of a training run into epochs and batches.
type batchPlan struct {
	// sentencesPerBatch is the value of option batch. If it is tagger.AutoInt, batches have equal token counts.
	sentencesPerBatch int
	batchesPerEpoch   int
	epochCount        int
	// minEpochs is the first epoch whose weights early stopping may select.
	minEpochs int
}

// planBatches resolves the options batch and epochs for a training set.
func (a architecture) planBatches(s tagger.Settings, exampleCount, tokenCount int) batchPlan {
	p := batchPlan{sentencesPerBatch: batchSize.In(s), epochCount: epochCount.In(s)}
	if p.sentencesPerBatch == tagger.AutoInt {
		batchTokens := min(maxBatchTokens, batchTokenScale*math.Sqrt(float64(tokenCount)))
		p.batchesPerEpoch = min(exampleCount, int(math.Ceil(float64(tokenCount)/batchTokens)))
	} else {
		p.batchesPerEpoch = divideRoundingUp(exampleCount, p.sentencesPerBatch)
	}
	if p.epochCount == tagger.AutoInt {
		if p.sentencesPerBatch == tagger.AutoInt {
			p.minEpochs = min(maxAutoEpochs, divideRoundingUp(a.minUpdates, p.batchesPerEpoch))
		}
		p.epochCount = max(a.defaultEpochs, p.minEpochs)
	}
	return p
}

func divideRoundingUp(dividend, divisor int) int { return (dividend + divisor - 1) / divisor }

func (p batchPlan) countUpdates() int { return p.batchesPerEpoch * p.epochCount }

// splitBatches partitions one epoch's examples into batchesPerEpoch non-empty batches.
func (p batchPlan) splitBatches(examples []example) [][]example {
	if p.sentencesPerBatch != tagger.AutoInt {
		return slices.Collect(slices.Chunk(examples, p.sentencesPerBatch))
	}
	batches := make([][]example, 0, p.batchesPerEpoch)
	remainingTokens := countTokens(examples)
	for remainingBatches := p.batchesPerEpoch; remainingBatches > 1; remainingBatches-- {
		target := remainingTokens / remainingBatches
		length := 1
		tokenCount := len(examples[0].words)
		// Add an example if tokenCount is then closer to target, and one example remains for each later batch.
		for length <= len(examples)-remainingBatches && tokenCount+len(examples[length].words)/2 < target {
			tokenCount += len(examples[length].words)
			length++
		}
		batches = append(batches, examples[:length])
		examples = examples[length:]
		remainingTokens -= tokenCount
	}
	return append(batches, examples)
}

// getGradientDivisor returns the divisor of a batch's summed gradient. With
// batch=auto it is independent of the sentence boundaries.
func (p batchPlan) getGradientDivisor(batch []example) float64 {
	if p.sentencesPerBatch != tagger.AutoInt {
		return float64(len(batch))
	}
	return float64(countTokens(batch)) / typicalSentenceLength
}

func countTokens(examples []example) int {
	tokenCount := 0
	for _, e := range examples {
		tokenCount += len(e.words)
	}
	return tokenCount
}
