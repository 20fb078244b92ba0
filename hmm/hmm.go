// Package hmm implements two trigram hidden Markov model taggers: TnT (Brants
// 2000), and TnT with the extensions of HunPos (Halácsy, Kornai and Oravecz 2007).
//
// A model consists of four count matrices. Probabilities are not converted to
// logarithms and the suffix tries are built lazily, so loading a model is cheap.
package hmm

import (
	"context"

	"github.com/tagbench/tagbench/internal/tagging"
	"github.com/tagbench/tagbench/tagger"
)

var (
	maxSuffixLength = tagger.Int("suffix-length", 10, 0, 100, "maximum suffix length for unknown words, in characters")
	maxRareCount    = tagger.Int("rare", 10, 1, 1e9, "maximum count of the words that train the suffix trie")
	maxCandidates   = tagger.Int("guesses", 10, 1, 1000, "maximum number of candidate tags for an unknown word")
	beamRatio       = tagger.Float("beam", 1000, 1, 1e30,
		"beam threshold: prune paths that are less probable than the best by this factor")
)

// variant selects one of the two taggers.
type variant int

const (
	// tnt has separate states for capitalised and uncapitalised words.
	tnt variant = iota
	// hunpos also conditions emissions on the previous tag, looks up an unknown
	// sentence-initial word in lower case, uses token classes for numbers,
	// and weights all suffixes of a word similarly.
	hunpos
)

var (
	// TnT trains the tagger "tnt".
	TnT = tnt.newTrainer("tnt", "trigram HMM with a suffix trie for unknown words, as in Brants's TnT", 50)
	// Trainer trains the tagger "hmm", which has the HunPos extensions.
	Trainer = hunpos.newTrainer("hmm", "trigram HMM with HunPos's extensions", 10)
)

func (v variant) newTrainer(name, summary string, defaultMaxCandidates int) *tagger.Trainer {
	return &tagger.Trainer{
		Name:     name,
		Summary:  summary,
		Revision: 1,
		Options: []tagger.Option{
			maxSuffixLength.Option, maxRareCount.Option, maxCandidates.WithDefault(defaultMaxCandidates),
			beamRatio.Option, tagger.UseLexicon.Option,
		},
		Probabilistic: true,
		Deterministic: true,
		Train: func(_ context.Context, t *tagger.Training) (tagger.Tagger, error) {
			return newModel(t.Header(), v.collectCounts(t.Data)), nil
		},
		Decode: func(d *tagger.Decoder, h *tagger.Header) (tagger.Tagger, error) {
			c := v.decodeCounts(d, h)
			if d.Err() != nil {
				return nil, d.Err()
			}
			return newModel(h, c), nil
		},
		EstimateCost: func(_ tagger.Settings, size tagger.Size) tagger.Cost {
			return tagger.Cost{Seconds: 3e-7 * float64(size.Tokens), Bytes: 64 * int64(size.Tokens)}
		},
	}
}

func (m *model) Tag(ctx context.Context, sentences [][]string) ([][]string, error) {
	l := m.latticePool.Get().(*lattice)
	defer m.latticePool.Put(l)
	return tagging.MapSentences(ctx, sentences, 1, l.findBestPath)
}

func (m *model) Distributions(ctx context.Context, sentences [][]string) ([][]float32, error) {
	l := m.latticePool.Get().(*lattice)
	defer m.latticePool.Put(l)
	return tagging.MapSentences(ctx, sentences, m.Tags.Len(), l.computeMarginals)
}
