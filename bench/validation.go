package bench

import (
	"fmt"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/tagger"
)

// A grid point is selected on validation sentences, by models that were not trained on the
// fold's test sentences: on the dev set if there is one, and otherwise on an inner fold.

// innerFoldCount sets the validation set size to one fifth of a fold's training sentences.
const innerFoldCount = 5

// generateInnerFolds holds out part of each fold's training sentences. It returns nil if there is a dev set.
func generateInnerFolds(sample *record.Sample, protocol *eval.Protocol) ([]dataset.Fold, error) {
	if len(sample.Folds[0].Dev) > 0 {
		return nil, nil
	}
	var innerFolds []dataset.Fold
	for i, fold := range sample.Folds {
		training := dataset.SelectSentences(sample.Sentences, fold.Train)
		candidates, err := dataset.MakeFolds(training, dataset.Split(protocol.Split), innerFoldCount, protocol.Seed)
		// An official split has no fold generation method, and there may be too few documents or sentences.
		for count := innerFoldCount; err != nil && count >= 2; count-- {
			candidates, err = dataset.MakeFolds(training, dataset.SplitCV, count, protocol.Seed)
		}
		if err != nil {
			return nil, fmt.Errorf("fold %d: got 1 distinct training sentence, "+
				"expected at least 2 for grid selection; increase the sample size or remove the grid", i+1)
		}
		inner := candidates[0]
		// Map indices in training to indices in the sample.
		for _, indices := range [][]int{inner.Train, inner.Test} {
			for k, index := range indices {
				indices[k] = fold.Train[index]
			}
		}
		innerFolds = append(innerFolds, inner)
	}
	return innerFolds, nil
}

// addValidation sets the validation job of a grid point's run. An inner fold is trained with the first seed only.
func (p *planner) addValidation(run *record.Run, spec *tagger.Spec, dc *datasetContext) error {
	if dc.keys.InnerFolds == nil {
		p.graph.jobs[run.JobIndex].PredictsDev = true
		run.ValidationJobIndex = new(run.JobIndex)
		return nil
	}
	if run.SeedIndex > 0 {
		return nil
	}
	jobIndex, err := p.addTrainingJob(spec, dc, trainingVariant{
		foldIndex: run.FoldIndex, usesInnerFold: true, seed: dc.protocol.Seed, nameSuffix: ", validation",
	})
	if err != nil {
		return err
	}
	p.graph.jobs[jobIndex].IsScored = true
	run.ValidationJobIndex = &jobIndex
	return nil
}

// scoreValidation sets the validation score and cost of run from the records of its validation job.
func scoreValidation(run *eval.Run, records *store.Store, sample *record.Sample, job *record.Job) error {
	key := job.ComputeDevKey()
	indices := sample.Folds[run.Fold].Dev
	if sample.InnerFolds != nil {
		metrics, err := record.GetJSON[record.Metrics](records, job.Key)
		if err != nil {
			return err
		}
		run.ValidationSeconds = metrics.TrainSeconds
		key = job.Key
		indices = sample.InnerFolds[run.Fold].Test
	}
	sentences := dataset.SelectSentences(sample.Sentences, indices)
	predicted, err := record.GetPredictions(records, key, dataset.CountTokens(sentences))
	if err != nil {
		return err
	}
	var accuracy eval.Accuracy
	for _, sentence := range sentences {
		accuracy.Add(sentence, predicted, nil)
		predicted = predicted[len(sentence.Words):]
	}
	run.Validation = accuracy.All
	return nil
}
