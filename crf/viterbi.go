package crf

import (
	"context"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
)

// Tag returns the Viterbi path of each sentence.
func (m *model) Tag(ctx context.Context, sentences [][]string) ([][]string, error) {
	decoder := m.decoderPool.Get().(*viterbiDecoder)
	defer m.decoderPool.Put(decoder)
	tokenCount := 0
	for _, sentence := range sentences {
		tokenCount += len(sentence)
	}
	tagged := make([][]string, len(sentences))
	buffer := make([]string, tokenCount)
	for i, sentence := range sentences {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n := len(sentence)
		tagged[i], buffer = buffer[:n:n], buffer[n:]
		decoder.runForward(sentence)
		decoder.backtrackPath(tagged[i])
	}
	return tagged, nil
}

// transitionTable holds the transition weights with one row per previous tag.
type transitionTable struct {
	*weightTable
	rowMaxima []float32
}

func newTransitionTable(bigrams sparse.Ragged, weights []float32) *transitionTable {
	t := &transitionTable{newWeightTable(bigrams, bigrams.Len()), make([]float32, bigrams.Len())}
	t.weights = make([]float32, t.weightCount())
	for previous, row := range t.rows {
		for i, next := range bigrams.Row(previous) {
			weight := weights[int(bigrams.Offsets[previous])+i]
			t.rowMaxima[previous] = max(t.rowMaxima[previous], weight)
			if row.isDense() {
				t.weights[row.offset+next] = weight
			} else {
				t.weights[int(row.offset)+i] = weight
			}
		}
	}
	return t
}

func (t *transitionTable) getWeight(previous, next int32) float32 {
	row := t.rows[previous]
	if row.isDense() {
		return t.weights[row.offset+next]
	}
	tags, weights := t.getSparseRow(row)
	if i, found := slices.BinarySearch(tags, next); found {
		return weights[i]
	}
	return 0
}

// viterbiDecoder finds the best path with the recurrence
//
//	δ_i(y) = emission_i(y) + max_x (δ_{i−1}(x) + transition(x,y)).
//
// Transition weights are non-negative, so tag x cannot be on the best path if
// δ_i(x) + rowMaxima[x] < max δ_i. Pruning those tags keeps the search exact.
type viterbiDecoder struct {
	*scorer
	transitions *transitionTable
	// The candidates of position i are candidates[offsets[i]:offsets[i+1]].
	offsets    []int
	candidates []predecessorCandidate
	scores     []float32
	tagBuffer  []int32
}

// predecessorCandidate is a tag that was not pruned at its position.
type predecessorCandidate struct {
	tag   int32
	score float32 // δ_i(tag) − max δ_i.
}

func newViterbiDecoder(m *model, t *transitionTable) *viterbiDecoder {
	return &viterbiDecoder{
		scorer:      newScorer(m),
		transitions: t,
		scores:      make([]float32, t.stride),
		tagBuffer:   make([]int32, t.stride),
	}
}

// runForward computes the candidates at every position of sentence.
func (v *viterbiDecoder) runForward(sentence []string) {
	v.setSentence(sentence)
	v.offsets = append(v.offsets[:0], 0)
	v.candidates = v.candidates[:0]
	t := v.transitions
	scores := v.scores
	var previous []predecessorCandidate
	for i := range sentence {
		clear(scores) // 0 is the score of an unseen bigram after the best previous tag.
		for _, c := range previous {
			row := t.rows[c.tag]
			if row.isDense() {
				kernel.AccumulateMaxPlus(scores, t.getDenseRow(row), c.score)
				continue
			}
			tags, weights := t.getSparseRow(row)
			for k, tag := range tags {
				scores[tag] = max(scores[tag], weights[k]+c.score)
			}
		}
		v.addEmissionScores(scores, i)
		maxScore := kernel.Max(scores[:len(t.rowMaxima)])
		for _, tag := range kernel.FindIndicesAtLeast(v.tagBuffer, scores[:len(t.rowMaxima)], t.rowMaxima, maxScore) {
			v.candidates = append(v.candidates, predecessorCandidate{tag, scores[tag] - maxScore})
		}
		previous = v.candidates[v.offsets[i]:]
		v.offsets = append(v.offsets, len(v.candidates))
	}
}

// backtrackPath writes the best path to tags. It recomputes each argmax, so that
// runForward stores no back pointers.
func (v *viterbiDecoder) backtrackPath(tags []string) {
	var nextTag int32
	for i := len(tags) - 1; i >= 0; i-- {
		var best predecessorCandidate
		for k, c := range v.candidates[v.offsets[i]:v.offsets[i+1]] {
			if i < len(tags)-1 {
				c.score += v.transitions.getWeight(c.tag, nextTag)
			}
			if k == 0 || c.score > best.score {
				best = c
			}
		}
		nextTag = best.tag
		tags[i] = v.model.tags[best.tag]
	}
}
