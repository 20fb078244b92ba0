package neural

import (
	"cmp"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// The empirical constants of the cost model.
const (
	// trieNodesPerToken and wordTypesPerToken are typical ratios within a batch.
	trieNodesPerToken = 3.5
	wordTypesPerToken = 0.65
	// multiplicationsPerSecond is the throughput of one core, including overhead.
	multiplicationsPerSecond = 42e9
	// multiplicationsPerWeightUpdate is the equivalent cost of updating and repacking one weight.
	multiplicationsPerWeightUpdate = 90
)

// networkCost is the part of the cost model that depends only on the layer shapes.
type networkCost struct {
	weightCount float64
	// multiplicationsPerToken and activationsPerToken cover only the forward pass.
	multiplicationsPerToken, activationsPerToken float64
}

// estimateCost returns the CPU time and peak memory of a training run.
func (a architecture) estimateCost(s tagger.Settings, size tagger.Size) tagger.Cost {
	cost := a.estimateNetworkCost(s, size.Tags)
	tokenCount := max(1, size.Tokens)
	sentenceCount := cmp.Or(size.Sentences, tokenCount/typicalSentenceLength)
	exampleCount := max(sentenceCount, divideRoundingUp(tokenCount, maxExampleLength))
	plan := a.planBatches(s, exampleCount, tokenCount)
	// The largest batch exceeds the mean by about one long sentence.
	batchTokens := tokenCount/plan.batchesPerEpoch + min(maxExampleLength, 2*tokenCount/exampleCount)
	// Each weight also has a gradient, two moments, two packed copies and a copy from the best epoch.
	floatCount := 7*cost.weightCount + float64(4*size.Types*wordDim.In(s)) +
		2*cost.activationsPerToken*float64(batchTokens)
	// The backward pass costs twice as much as the forward pass.
	multiplicationsPerEpoch := 3*cost.multiplicationsPerToken*float64(tokenCount) +
		multiplicationsPerWeightUpdate*cost.weightCount*float64(plan.batchesPerEpoch)
	return tagger.Cost{
		Seconds: multiplicationsPerEpoch * float64(plan.epochCount) / multiplicationsPerSecond,
		Bytes:   int64(2 * 4 * floatCount), // The heap may reach twice the live size between collections.
	}
}

// estimateNetworkCost reads the layer shapes from a network built for one word and one tag.
func (a architecture) estimateNetworkCost(s tagger.Settings, tagCount int) networkCost {
	singleton := dataset.NewVocabulary([]string{"a"})
	header := &tagger.Header{Settings: s, Words: singleton, Tags: singleton}
	n := a.buildNetwork(header, featureIndex{tagParts: indexTagParts(singleton.Items)}, false)

	outputWeights := float64(2 * hiddenSize.In(s) * tagCount)
	if a.hasCRF {
		outputWeights += float64(tagCount * tagCount)
	}
	encoderWeights := float64(n.parameters.CountMatrixWeights())
	cost := networkCost{
		weightCount:             outputWeights + encoderWeights,
		multiplicationsPerToken: outputWeights,
		activationsPerToken:     float64((2 + styleCount.In(s)) * tagCount),
	}
	for _, layer := range n.contextLayers {
		layerWeights := float64((layer.Input.InputDim() + layer.HiddenSize) * layer.Input.OutputDim())
		encoderWeights -= layerWeights
		cost.multiplicationsPerToken += layerWeights
		cost.activationsPerToken += float64(50 * layer.HiddenSize)
	}
	if cnn, isCNN := n.encoders[len(n.encoders)-1].(charCNN); isCNN {
		cost.multiplicationsPerToken += wordTypesPerToken * encoderWeights
		cost.activationsPerToken += float64(20 * cnn.OutputDim())
	} else {
		cost.multiplicationsPerToken += trieNodesPerToken * encoderWeights
		cost.activationsPerToken += trieNodesPerToken * float64(35*charHiddenSize.In(s))
	}
	return cost
}
