package ensemble

import (
	"context"
	"math"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/tagging"
	"github.com/tagbench/tagbench/tagger"
)

// minProbability is the lower bound on probabilities in the geometric mean, which
// would otherwise be 0 for a tag that any member prunes.
const minProbability = 1e-6

// taggingBytes is the memory that tagging allocates in addition to that of the members.
const taggingBytes = 8 * tagging.MaxBatchProbabilities

// weightedEnsemble is a weighted mean of taggers' distributions.
type weightedEnsemble struct {
	tags      []string
	geometric bool
	// Each model is a ProbabilisticTagger with the same tag IDs as tags. The weights sum to 1.
	models  []*tagger.Model
	weights []float64
}

// computeMeans returns Σ weights[m]·pₘ over the members' distributions pₘ or, if
// geometric, Σ weights[m]·log pₘ plus a constant.
func (b *weightedEnsemble) computeMeans(ctx context.Context, sentences [][]string) ([][]float32, error) {
	means, err := tagging.MapSentences(ctx, sentences, len(b.tags), func([]string, []float32) {})
	for m := 0; m < len(b.models) && err == nil; m++ {
		var distributions [][]float32
		distributions, err = b.models[m].Tagger.(tagger.ProbabilisticTagger).Distributions(ctx, sentences)
		for i, rows := range distributions {
			if b.geometric {
				convertToLogRatios(rows)
			}
			kernel.Axpy(means[i][:len(rows)], float32(b.weights[m]), rows)
		}
	}
	return means, err
}

// convertToLogRatios replaces each probability p by max(0, log(p / minProbability)).
func convertToLogRatios(probabilities []float32) {
	for i, p := range probabilities {
		probabilities[i] = 0
		if p > minProbability {
			probabilities[i] = float32(math.Log(float64(p) / minProbability))
		}
	}
}

func (b *weightedEnsemble) Distributions(ctx context.Context, sentences [][]string) ([][]float32, error) {
	means, err := b.computeMeans(ctx, sentences)
	for i := 0; i < len(means) && b.geometric; i++ {
		for row := range slices.Chunk(means[i], len(b.tags)) {
			kernel.Softmax(row, row)
		}
	}
	return means, err
}

func (b *weightedEnsemble) TagsTokenwise() {}

func (b *weightedEnsemble) Tag(ctx context.Context, sentences [][]string) ([][]string, error) {
	tagged := make([][]string, 0, len(sentences))
	for from, to := range tagging.SplitBatches(sentences, len(b.tags)) {
		means, err := b.computeMeans(ctx, sentences[from:to])
		if err != nil {
			return nil, err
		}
		for _, rows := range means {
			tags := make([]string, 0, len(rows)/len(b.tags))
			for row := range slices.Chunk(rows, len(b.tags)) {
				tags = append(tags, b.tags[kernel.ArgMax(row)])
			}
			tagged = append(tagged, tags)
		}
	}
	return tagged, nil
}
