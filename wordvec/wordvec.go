// Package wordvec trains word vectors on unlabelled text by skip-gram with negative
// sampling and subwords (Bojanowski et al. 2017), and reads and writes fastText's .vec files.
//
// The model, sampling and defaults are those of fastText. The update order differs:
// updates are batched so that no two threads write the same row, which makes the
// result independent of the thread count.
package wordvec

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/tagbench/tagbench/internal/unlabelled"
	"github.com/tagbench/tagbench/tagger"
)

// Revision is incremented whenever the same text, settings and seed produce different vectors.
const Revision = 2

// maxDimension limits the embedding dimension in Train and Read.
const maxDimension = 10_000

// endToken is the end-of-sentence token. It has no subwords.
const endToken = "</s>"

var (
	dimension      = tagger.Int("dim", 100, 1, maxDimension, "embedding dimension")
	epochs         = tagger.Int("epochs", 5, 1, 1000, "number of training epochs")
	minCount       = tagger.Int("min-count", 5, 1, unlabelled.MaxTokens, "discard words with a count below this")
	learningRate   = tagger.Float("rate", 0.05, 1e-6, 1, "initial learning rate, decayed linearly to 0")
	windowRadius   = tagger.Int("window", 5, 1, 50, "maximum context window radius, in tokens")
	negativeCount  = tagger.Int("negatives", 5, 1, 50, "number of negative samples per context word")
	minNGramLength = tagger.Int("min-ngram", 3, 1, 20, "minimum subword length, in characters")
	maxNGramLength = tagger.Int("max-ngram", 6, 0, 20, "maximum subword length, in characters; 0 disables subwords")

	subsamplingThreshold = tagger.Float("sample", 1e-4, 1e-7, 1,
		"subsample words whose relative frequency is above this threshold")
)

// Options lists the options of Train.
var Options = []tagger.Option{
	dimension.Option, epochs.Option, minCount.Option, learningRate.Option, windowRadius.Option,
	negativeCount.Option, subsamplingThreshold.Option, minNGramLength.Option, maxNGramLength.Option,
}

// ResolveSettings validates the given settings and applies defaults, as Train does.
func ResolveSettings(given tagger.Settings) (tagger.Settings, error) {
	settings, err := tagger.ResolveSettings(Options, given)
	if err != nil {
		return nil, err
	}
	minLength, maxLength := minNGramLength.In(settings), maxNGramLength.In(settings)
	if maxLength != 0 && maxLength < minLength {
		return nil, fmt.Errorf("option max-ngram is %d, expected 0 or at least min-ngram (%d)", maxLength, minLength)
	}
	return settings, nil
}

// EstimateCost returns the approximate single-threaded cost of training on tokenCount tokens.
func EstimateCost(settings tagger.Settings, tokenCount int) tagger.Cost {
	n := float64(tokenCount)
	dim := float64(dimension.In(settings))
	exampleCount := n * float64(epochs.In(settings)*(windowRadius.In(settings)+1)*(negativeCount.In(settings)+1))
	wordCount := 40 * math.Sqrt(n/float64(minCount.In(settings)))
	return tagger.Cost{Seconds: 1e-7*n + 5e-10*exampleCount*dim, Bytes: int64(3e7 + 6*n + 32*wordCount*dim)}
}

// Train reads text once and returns a vector for each word that occurs at least
// min-count times, including the end-of-sentence token "</s>", by descending
// frequency. If progress is not nil, it receives the completed fraction.
func Train(
	ctx context.Context, text iter.Seq2[[]string, error], settings tagger.Settings,
	seed uint64, threads int, progress func(fraction float64),
) (*tagger.Vectors, error) {
	settings, err := ResolveSettings(settings)
	if err != nil {
		return nil, err
	}
	threads = max(threads, 1)
	indexed, err := unlabelled.IndexText(ctx, text, minCount.In(settings), endToken, threads)
	if err != nil {
		return nil, err
	}
	endTokenID := slices.Index(indexed.Words, endToken)
	if endTokenID >= 0 && 2.1*float64(indexed.Counts[endTokenID]) > float64(indexed.TokenCount) {
		return nil, fmt.Errorf("got %d tokens in %d lines, about one word per line, which leaves no context words; "+
			"expected one sentence of space-separated words per line",
			indexed.TokenCount-int(indexed.Counts[endTokenID]), indexed.Counts[endTokenID])
	}
	m := newModel(indexed.Words, settings, seed, threads)
	if err := m.runEpochs(ctx, newSampler(indexed, settings, seed), settings, progress); err != nil {
		return nil, err
	}
	return m.exportVectors(indexed.Words, dimension.In(settings))
}
