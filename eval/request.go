package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// Request is the input of Evaluate. Exactly one of Model and Predicted must be set.
// Gold, Predicted and Train are sources for corpus.Read: a file, a directory or a treebank.
type Request struct {
	// Gold is the source of the gold tags. If it has a test part, only that is scored.
	Gold string
	// Options are the read options of all sources. If Options.Layer is empty, the predicted layer is scored.
	Options corpus.Options

	// Model is the model that tags the words of Gold.
	Model *tagger.Model
	// Calibration requests the expected calibration error of Model.
	Calibration bool
	// Threads is the maximum number of cores for Model.
	Threads int

	// Predicted is the source of a tagger's output for the words of Gold.
	Predicted string
	// PredictedColumn, if set, selects the predicted tags in a table, by number or name.
	PredictedColumn string
	// Train, if set, is the source of that tagger's training data, which OOV accuracy requires.
	Train string

	// SelectPart, if set, is called instead of corpus.SelectPart, for example to log each selection.
	SelectPart func(context.Context, corpus.Options, string, corpus.Part) (corpus.Selection, error)
}

// Evaluate reads the sources of request and scores its model or predictions, as 'tagbench eval'
// does. It applies CheckHeldOut if the training data is known. For corpora that are already
// in memory, use EvaluateModel or EvaluatePredictions.
func Evaluate(ctx context.Context, request Request) (*Evaluation, error) {
	if (request.Model == nil) == (request.Predicted == "") {
		return nil, fmt.Errorf("expected exactly one of Request.Model and Request.Predicted, got Model set = %t "+
			"and Predicted = %q", request.Model != nil, request.Predicted)
	}
	if request.SelectPart == nil {
		request.SelectPart = corpus.SelectPart
	}
	gold, selection, err := request.readPart(ctx, request.Options, request.Gold, corpus.Test)
	if err != nil {
		return nil, err
	}
	if request.Model == nil {
		return request.evaluatePredictedSource(ctx, gold, selection)
	}
	if err := CheckHeldOut(gold, selection, &request.Model.Header); err != nil {
		return nil, err
	}
	return EvaluateModel(ctx, request.Model, gold, EvaluationOptions{
		Layer:       request.Options.Layer,
		Calibration: request.Calibration,
		Threads:     request.Threads,
	})
}

func (r *Request) evaluatePredictedSource(
	ctx context.Context, gold *corpus.Corpus, selection corpus.Selection,
) (*Evaluation, error) {
	var training *tagger.Header
	overlapCount := 0
	if r.Train != "" {
		trainOptions := r.Options
		trainOptions.Layer = "" // Only the training words are used.
		train, _, err := r.readPart(ctx, trainOptions, r.Train, corpus.Train)
		if err != nil {
			return nil, err
		}
		training = DescribeTrainingData(train)
		if err := CheckHeldOut(gold, selection, training); err != nil {
			return nil, err
		}
		overlapCount = len(dataset.FindOverlap(train.Sentences, gold.Sentences))
	}
	predictedOptions := r.Options.PredictionOptions(r.PredictedColumn)
	predicted, _, err := r.readPart(ctx, predictedOptions, r.Predicted, corpus.Test)
	if err != nil {
		return nil, err
	}
	if err := corpus.CheckDistinct(gold, predicted, r.Options, predictedOptions); err != nil {
		return nil, err
	}
	evaluation, err := EvaluatePredictions(gold, predicted, training, EvaluationOptions{Layer: r.Options.Layer})
	if err != nil {
		return nil, err
	}
	if overlapCount > 0 {
		warning := fmt.Errorf("test and train overlap: %d of %d test sentences also occur in train",
			overlapCount, len(gold.Sentences))
		evaluation.Warnings = slices.Insert(evaluation.Warnings, 0, warning)
	}
	return evaluation, nil
}

func (r *Request) readPart(
	ctx context.Context, options corpus.Options, source string, part corpus.Part,
) (*corpus.Corpus, corpus.Selection, error) {
	selection, err := r.SelectPart(ctx, options, source, part)
	if err != nil {
		return nil, selection, err
	}
	c, err := corpus.Read(ctx, options, selection.Sources...)
	return c, selection, err
}
