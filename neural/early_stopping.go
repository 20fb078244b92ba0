package neural

import (
	"context"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// shouldStopEarly reports whether earlyStoppingEpochs epochs have completed since bestEpoch.
func (r *trainingRun) shouldStopEarly() bool {
	return len(r.bestWeights) > 0 && r.completedEpochs-r.bestEpoch >= earlyStoppingEpochs.In(r.Settings)
}

// updateBestWeights copies the weights to bestWeights if their dev accuracy equals or exceeds the best so far.
func (r *trainingRun) updateBestWeights(ctx context.Context) error {
	if len(r.devSentences) == 0 || r.completedEpochs < r.plan.minEpochs {
		return nil
	}
	model := &tagger.Model{Tagger: r.network}
	predicted, err := model.TagAll(ctx, dataset.ListWords(r.devSentences), r.Threads)
	if err != nil {
		return err
	}
	correctCount := 0
	for i, sentence := range r.devSentences {
		for j, tag := range sentence.Tags {
			if predicted[i][j] == tag {
				correctCount++
			}
		}
	}
	if correctCount < r.bestCorrectCount {
		return nil
	}
	r.bestEpoch = r.completedEpochs
	r.bestCorrectCount = correctCount
	r.bestWeights = r.bestWeights[:0]
	for _, p := range r.network.parameters.All() {
		r.bestWeights = append(r.bestWeights, p.Tensor().Data...)
	}
	return nil
}

// restoreBestWeights copies bestWeights, if any, to the parameters.
func (r *trainingRun) restoreBestWeights() {
	remaining := r.bestWeights
	for _, p := range r.network.parameters.All() {
		copiedCount := copy(p.Tensor().Data, remaining)
		remaining = remaining[copiedCount:]
	}
	r.bestWeights = nil
}
