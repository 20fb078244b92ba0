// Package crf implements the tagger of Horsmann and Zesch (2017): a first-order
// linear-chain conditional random field over the attributes of package features.
//
//	score(y) = Σ_i emission_i(y_i) + transition(y_{i−1}, y_i)
//	P(y | x) = exp(score(y)) / Z, where Z = Σ_y′ exp(score(y′))
//
// Inference is exact and costs O(tags + tag bigrams seen in training) per token
// instead of O(tags²). An unseen bigram has weight 0 and a seen bigram at least 0,
// so exp(transition) is the all-ones matrix plus a sparse non-negative matrix.
// No term is subtracted, so float32 sums have no catastrophic cancellation.
//
// Training is mini-batch AdaGrad with exact gradients of the softmax-margin loss:
// the negative log-likelihood log Z − score(gold), computed after subtracting a
// margin from the emission score of each gold tag.
package crf

import (
	"slices"

	"github.com/tagbench/tagbench/features"
	"github.com/tagbench/tagbench/tagger"
)

var (
	epochs       = tagger.Int("epochs", 10, 1, 1000, "number of training epochs")
	learningRate = tagger.Float("rate", 0.3, 0.0001, 2, "initial AdaGrad learning rate, decayed linearly to 0")
	margin       = tagger.Float("margin", 3, 0, 10,
		"margin subtracted from the gold tag score in training; 0 gives maximum likelihood")
)

// Trainer trains the tagger "crf".
var Trainer = &tagger.Trainer{
	Name:          "crf",
	Summary:       "first-order CRF over a word window, character n-grams and Brown clusters",
	Revision:      1,
	Options:       slices.Concat(features.Options, []tagger.Option{epochs.Option, learningRate.Option, margin.Option}),
	Probabilistic: true,
	Train:         trainModel,
	Decode:        decodeModel,
	CheckSettings: features.CheckSettings,
	EstimateCost:  estimateCost,
}

func estimateCost(settings tagger.Settings, size tagger.Size) tagger.Cost {
	const secondsPerToken = 0.7e-6
	const secondsPerTag = 7e-9
	tokenCount := float64(size.Tokens)
	tagCount := float64(size.Tags)
	denseRowCount := float64(features.NGrams.In(settings)) + 1000
	return tagger.Cost{
		Seconds: float64(epochs.In(settings)+1) * tokenCount * (secondsPerToken + secondsPerTag*tagCount),
		Bytes:   int64(16e6 + 60*tokenCount + 400*float64(size.Types) + 24*denseRowCount*tagCount),
	}
}
