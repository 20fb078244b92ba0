package neural

import (
	"context"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/tagging"
)

// TagsTokenwise implements tagger.TokenwiseTagger.
func (n *network) TagsTokenwise() {}

// Tag returns each token's most probable tag.
func (n *network) Tag(ctx context.Context, sentences [][]string) ([][]string, error) {
	// Softmax preserves the argmax, so the logits require no normalisation.
	_, isSoftmax := n.output.(softmaxOutput)
	tags := make([][]string, len(sentences))
	err := n.scoreWindows(ctx, sentences, !isSoftmax, func(sentence, offset int, scores kernel.Matrix) {
		if tags[sentence] == nil {
			tags[sentence] = make([]string, len(sentences[sentence]))
		}
		for i := range scores.Rows {
			tags[sentence][offset+i] = n.tags.Items[kernel.ArgMax(scores.Row(i))]
		}
	})
	return tags, err
}

// Distributions returns each token's marginal tag probabilities.
func (n *network) Distributions(ctx context.Context, sentences [][]string) ([][]float32, error) {
	distributions := make([][]float32, len(sentences))
	err := n.scoreWindows(ctx, sentences, true, func(sentence, offset int, scores kernel.Matrix) {
		if distributions[sentence] == nil {
			distributions[sentence] = make([]float32, len(sentences[sentence])*scores.Cols)
		}
		copy(distributions[sentence][offset*scores.Cols:], scores.Data[:scores.Rows*scores.Cols])
	})
	return distributions, err
}

// scoreWindows passes each token's scores to emit exactly once: marginal probabilities if
// normalise is set, otherwise logits. Row i of scores is token offset+i of the sentence.
func (n *network) scoreWindows(
	ctx context.Context, sentences [][]string, normalise bool, emit func(sentence, offset int, scores kernel.Matrix),
) error {
	type sentenceWindow struct {
		tagging.Window
		sentenceIndex int
	}
	windows := make([]sentenceWindow, 0, len(sentences))
	inputs := make([][]string, 0, len(sentences))
	for i, words := range sentences {
		for window := range tagging.SplitWindows(words) {
			windows = append(windows, sentenceWindow{window, i})
			inputs = append(inputs, window.Words)
		}
	}
	return n.scoreSentences(ctx, inputs, normalise, func(index int, scores kernel.Matrix) {
		w := windows[index]
		emit(w.sentenceIndex, w.Start, scores.RowRange(w.LeftMargin, w.LeftMargin+w.End-w.Start))
	})
}
