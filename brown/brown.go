// Package brown computes Brown clusters (Brown et al. 1992) from unlabelled text,
// and reads and writes wcluster's paths files.
//
// It greedily maximises the mutual information between the clusters of adjacent
// tokens, with the windowed algorithm of Liang (2005). The most frequent words
// start as singleton clusters. Each other word, by descending frequency, is added
// as a new cluster, and the pair with the lowest merge loss is merged. Merging the
// final clusters builds the tree. Sentence boundaries are ignored, and so are
// bigrams that contain a rare word.
package brown

import (
	"context"
	"iter"
	"math"

	"github.com/tagbench/tagbench/internal/unlabelled"
	"github.com/tagbench/tagbench/tagger"
)

// Revision is incremented whenever the same text and settings produce different clusters.
const Revision = 1

var (
	clusterCount = tagger.Int("clusters", 1000, 2, 10000, "number of clusters")
	minCount     = tagger.Int("min-count", 10, 1, unlabelled.MaxTokens, "discard words with a count below this")
)

// Options lists the options of Train.
var Options = []tagger.Option{clusterCount.Option, minCount.Option}

// ResolveSettings validates the given settings and applies defaults, as Train does.
func ResolveSettings(given tagger.Settings) (tagger.Settings, error) {
	return tagger.ResolveSettings(Options, given)
}

// Entry is the cluster assignment of one word.
type Entry struct {
	// Path is the bit string that leads from the root to the word's cluster.
	Path, Word string
	// Count is the frequency of Word in the text.
	Count int
}

// EstimateCost returns the approximate single-threaded cost of clustering tokenCount tokens.
func EstimateCost(settings tagger.Settings, tokenCount int) tagger.Cost {
	c := float64(clusterCount.In(settings))
	n := float64(tokenCount)
	wordCount := 30 * math.Sqrt(n/float64(minCount.In(settings)))
	return tagger.Cost{Seconds: 1e-7*n + 1e-7*wordCount*c + 3.5e-9*c*c*c, Bytes: int64(2e7 + 12*n + 16*c*c)}
}

// Train clusters the words of text, which it reads once. The entries are sorted by
// path and then by descending count. The result is deterministic and independent
// of threads. If progress is not nil, it receives the completed fraction.
func Train(
	ctx context.Context, text iter.Seq2[[]string, error], settings tagger.Settings,
	threads int, progress func(fraction float64),
) ([]Entry, error) {
	settings, err := ResolveSettings(settings)
	if err != nil {
		return nil, err
	}
	indexed, err := unlabelled.IndexText(ctx, text, minCount.In(settings), "", threads)
	if err != nil {
		return nil, err
	}
	leafCount := min(clusterCount.In(settings), len(indexed.Words))
	merges, err := clusterWords(ctx, indexed, leafCount, threads, progress)
	if err != nil {
		return nil, err
	}
	return buildEntries(indexed, merges, leafCount), nil
}
