package tagger

import (
	"context"
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/tagging"
)

// Candidate is a tag with its probability at one token.
type Candidate struct {
	Tag         string
	Probability float32
}

// RankAll returns the results of TagAll and Rank, computed on several threads.
// It runs a TokenwiseTagger only once.
func (m *Model) RankAll(
	ctx context.Context, sentences [][]string, alternativeCount, threads int,
) (tags [][]string, ranked [][]Candidate, err error) {
	ranked, err = mapShards(sentences, threads, func(shard [][]string) ([][]Candidate, error) {
		if _, isTokenwise := m.Tagger.(TokenwiseTagger); isTokenwise {
			return m.Rank(ctx, shard, nil, alternativeCount)
		}
		predicted, err := m.Tag(ctx, shard)
		if err != nil {
			return nil, err
		}
		return m.Rank(ctx, shard, predicted, alternativeCount)
	})
	if err != nil {
		return nil, nil, err
	}
	tags = make([][]string, len(sentences))
	tokenIndex := 0
	for i, words := range sentences {
		tags[i] = make([]string, len(words))
		for j := range words {
			tags[i][j] = ranked[tokenIndex][0].Tag
			tokenIndex++
		}
	}
	return tags, ranked, nil
}

// Rank returns a list of candidates for each token of sentences. The first is the token's tag
// in predicted, the result of Tag, or the most probable tag if predicted is nil. Up to
// alternativeCount others follow, most probable first. The model must be a ProbabilisticTagger.
func (m *Model) Rank(
	ctx context.Context, sentences, predicted [][]string, alternativeCount int,
) ([][]Candidate, error) {
	probabilistic, ok := m.Tagger.(ProbabilisticTagger)
	if !ok {
		return nil, fmt.Errorf("tagger %s does not output tag probabilities", m.Kind)
	}
	sentences = nfc.NormaliseWords(sentences)
	var ranked [][]Candidate
	for from, to := range tagging.SplitBatches(sentences, m.Tags.Len()) {
		distributions, err := probabilistic.Distributions(ctx, sentences[from:to])
		if err != nil {
			return nil, err
		}
		for i, rows := range distributions {
			for j, row := range slices.Collect(slices.Chunk(rows, m.Tags.Len())) {
				first := int32(kernel.ArgMax(row))
				if predicted != nil {
					first, _ = m.Tags.ID(predicted[from+i][j])
				}
				ranked = append(ranked, m.listCandidates(row, int(first), alternativeCount))
			}
		}
	}
	return ranked, nil
}

// listCandidates returns tag and then up to alternativeCount others with non-zero probability. It overwrites row.
func (m *Model) listCandidates(row []float32, tag, alternativeCount int) []Candidate {
	var candidates []Candidate
	for len(candidates) == 0 || len(candidates) <= alternativeCount && row[tag] > 0 {
		candidates = append(candidates, Candidate{m.Tags.Items[tag], row[tag]})
		row[tag] = 0
		tag = kernel.ArgMax(row)
	}
	return candidates
}
