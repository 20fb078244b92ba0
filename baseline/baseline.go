// Package baseline assigns each known word its most frequent tag, and each
// unknown word the most frequent tag of the hapax legomena (words with count 1).
package baseline

import (
	"context"

	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/internal/tagging"
	"github.com/tagbench/tagbench/tagger"
)

// Trainer trains the most-frequent-tag baseline.
var Trainer = &tagger.Trainer{
	Name:          "baseline",
	Summary:       "each word's most frequent tag",
	Revision:      1,
	Probabilistic: true,
	Deterministic: true,
	Train: func(_ context.Context, t *tagger.Training) (tagger.Tagger, error) {
		wordTags, _ := sparse.CountPairs(t.Data.WordIDs, t.Data.TagIDs, t.Data.Words.Len(), t.Data.Tags.Len())
		return newModel(t.Header(), wordTags), nil
	},
	Decode: func(d *tagger.Decoder, h *tagger.Header) (tagger.Tagger, error) {
		wordTags := sparse.DecodeCountMatrix(d, h.Words.Len(), h.Tags.Len(), 1)
		if d.Err() != nil {
			return nil, d.Err()
		}
		return newModel(h, wordTags), nil
	},
	EstimateCost: func(_ tagger.Settings, size tagger.Size) tagger.Cost {
		return tagger.Cost{Seconds: 1e-7 * float64(size.Tokens), Bytes: 16 * int64(size.Tokens)}
	},
}

// model estimates, with f the training count,
//
//	P(tag | word) = (f(word, tag) + prior[tag]) / (f(word) + 1)
//	prior[tag]    = (hapaxCount(tag) + f(tag)/tokenCount) / (hapaxCount + 1)
type model struct {
	*tagger.Header
	wordTags   sparse.CountMatrix // The words × tags count matrix.
	prior      []float64
	bestTags   []int32 // Indexed by word ID.
	unknownTag int32   // The argmax of prior.
}

func newModel(h *tagger.Header, wordTags sparse.CountMatrix) *model {
	m := &model{
		Header:   h,
		wordTags: wordTags,
		prior:    make([]float64, h.Tags.Len()),
		bestTags: make([]int32, wordTags.RowCount()),
	}
	var tokenCount, hapaxCount float64
	for _, count := range wordTags.Counts {
		tokenCount += float64(count)
	}
	for word := range m.bestTags {
		tags, counts := wordTags.Row(int32(word))
		if len(tags) == 1 && counts[0] == 1 {
			m.prior[tags[0]]++
			hapaxCount++
		}
		for i, tag := range tags {
			m.prior[tag] += float64(counts[i]) / tokenCount
		}
	}
	for tag := range m.prior {
		m.prior[tag] /= hapaxCount + 1
		if m.prior[tag] > m.prior[m.unknownTag] {
			m.unknownTag = int32(tag)
		}
	}
	for word := range m.bestTags {
		tags, counts := wordTags.Row(int32(word))
		maxWeight := 0.0
		for i, tag := range tags {
			if weight := float64(counts[i]) + m.prior[tag]; weight > maxWeight {
				m.bestTags[word] = tag
				maxWeight = weight
			}
		}
	}
	return m
}

func (m *model) Encode(e *tagger.Encoder) { m.wordTags.Encode(e) }

func (m *model) Tag(ctx context.Context, sentences [][]string) ([][]string, error) {
	return tagging.MapSentences(ctx, sentences, 1, func(words, tags []string) {
		for i, word := range words {
			tag := m.unknownTag
			if id, known := m.Words.ID(word); known {
				tag = m.bestTags[id]
			}
			tags[i] = m.Tags.Items[tag]
		}
	})
}

func (m *model) Distributions(ctx context.Context, sentences [][]string) ([][]float32, error) {
	return tagging.MapSentences(ctx, sentences, len(m.prior), func(words []string, rows []float32) {
		for i, word := range words {
			row := rows[i*len(m.prior):]
			total := 1.0
			if id, known := m.Words.ID(word); known {
				tags, counts := m.wordTags.Row(id)
				for j, tag := range tags {
					row[tag] = float32(counts[j])
					total += float64(counts[j])
				}
			}
			for tag, prior := range m.prior {
				row[tag] = float32((float64(row[tag]) + prior) / total)
			}
		}
	})
}
