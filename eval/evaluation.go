package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
	"github.com/tagbench/tagbench/tagset"
)

// Evaluation holds the scores of one model, or one file of predictions, on gold data.
type Evaluation struct {
	// Name is the name of the gold corpus.
	Name string
	// Layer is the tag layer that Accuracy compares.
	Layer    string
	Accuracy Accuracy
	// Overlap is nil if the training data is unknown. There is then no OOV accuracy.
	Overlap *Overlap
	// Training and HeldOut score the sentences that are, and are not, in the training
	// data. Both have 0 tokens if Overlap is nil.
	Training, HeldOut Count
	// UD is nil unless the gold data is CoNLL-U.
	UD *UDScores
	// CalibrationError is nil unless EvaluationOptions.Calibration is set.
	CalibrationError *float64
	// Warnings report problems with the gold data and its compatibility with the predictions.
	Warnings []error
}

// EvaluationOptions configure EvaluateModel and EvaluatePredictions.
type EvaluationOptions struct {
	// Layer is the corpus.Options.Layer that the gold data was read with. If it
	// is empty, the layer that was predicted is scored.
	Layer string
	// Calibration requests a model's expected calibration error.
	Calibration bool
	// Threads is the maximum number of cores for tagging.
	Threads int
}

// ErrLayerMismatch marks EvaluationOptions that a model's tag layer cannot satisfy.
var ErrLayerMismatch = errors.New("incompatible tag layer")

// EvaluateModel tags gold's sentences with model and scores the result.
func EvaluateModel(
	ctx context.Context, model *tagger.Model, gold *corpus.Corpus, options EvaluationOptions,
) (*Evaluation, error) {
	layer := tagset.InferColumnLayer(model.Layer, model.Tags.Items)
	scored := gold
	coarsen := func(tag string) string { return tag }
	var err error
	if options.Layer == "" || gold.Layer == tagset.LayerTag && options.Layer != tagset.LayerUPOS {
		if scored, err = gold.WithCompatibleLayer(model.Layer, model.Tags.Items); err != nil {
			return nil, fmt.Errorf("cannot score the model's layer %s: %w", layer, err)
		}
	} else if gold.Layer != tagset.LayerTag {
		if coarsen, err = tagset.NewCoarsener(layer, gold.Layer); err != nil {
			return nil, fmt.Errorf("%w: the model's %w", ErrLayerMismatch, err)
		}
	}
	var tags [][]string
	var ranked [][]tagger.Candidate
	words := dataset.ListWords(gold.Sentences)
	switch {
	case !options.Calibration:
		tags, err = model.TagAll(ctx, words, options.Threads)
	case options.Layer != "" && scored.Layer != layer:
		err = fmt.Errorf("%w: calibration requires the model's layer %s, got %s", ErrLayerMismatch, layer, scored.Layer)
	default:
		tags, ranked, err = model.RankAll(ctx, words, 0, options.Threads)
	}
	if err != nil {
		return nil, err
	}
	annotations := convertTags(tags, layer, coarsen)
	e := newEvaluation(scored, tags, &model.Header)
	if options.Calibration {
		e.CalibrationError = new(measureCalibration(scored.Sentences, tags, ranked))
	}
	if isCoNLLU(gold) {
		e.UD = new(scoreUD(gold.Annotations(), annotations, layer))
	}
	modelTags := make([]string, model.Tags.Len())
	for i, tag := range model.Tags.Items {
		modelTags[i] = coarsen(tag)
	}
	e.checkTagset(scored, modelTags, "the model's tagset")
	return e, nil
}

// convertTags replaces each of tags by its coarse tag, and returns the CoNLL-U
// columns of the originals. An external tagger may predict tags outside its tagset.
func convertTags(tags [][]string, layer string, coarsen func(string) string) []tagset.Annotation {
	type conversion struct {
		annotation tagset.Annotation
		coarseTag  string
	}
	cache := map[string]conversion{}
	var annotations []tagset.Annotation
	for _, sentence := range tags {
		for i, tag := range sentence {
			converted, cached := cache[tag]
			if !cached {
				converted = conversion{tagset.ParseAnnotation(layer, tag), coarsen(tag)}
				cache[tag] = converted
			}
			annotations = append(annotations, converted.annotation)
			sentence[i] = converted.coarseTag
		}
	}
	return annotations
}

// newEvaluation scores tags against gold. training is nil if the training data is unknown.
func newEvaluation(gold *corpus.Corpus, tags [][]string, training *tagger.Header) *Evaluation {
	e := &Evaluation{Name: gold.Name, Layer: gold.Layer, Warnings: gold.CheckTags()}
	var vocabulary *dataset.Vocabulary
	if training != nil {
		vocabulary = training.Words
		e.Overlap = new(findOverlap(gold, training))
	}
	for i, sentence := range gold.Sentences {
		var accuracy Accuracy
		accuracy.Add(sentence, tags[i], vocabulary)
		e.Accuracy.All.addCount(accuracy.All)
		e.Accuracy.OOV.addCount(accuracy.OOV)
		if training == nil {
			continue
		}
		if e.Overlap.InTraining[i] {
			e.Training.addCount(accuracy.All)
		} else {
			e.HeldOut.addCount(accuracy.All)
		}
	}
	return e
}

// checkTagset warns if most gold tags are outside knownTags, which origin describes.
func (e *Evaluation) checkTagset(gold *corpus.Corpus, knownTags []string, origin string) {
	goldTags := gold.Index().Tags
	coveredTokens := 0
	for id, tag := range goldTags.Items {
		if slices.Contains(knownTags, tag) {
			coveredTokens += int(goldTags.Counts[id])
		}
	}
	if tokens := e.Accuracy.All.Tokens; 2*coveredTokens < tokens {
		e.Warnings = append(e.Warnings, fmt.Errorf(
			"only %d of %d gold tokens have a tag in %s; check that the tagsets match", coveredTokens, tokens, origin))
	}
}

func isCoNLLU(c *corpus.Corpus) bool {
	return c.Files[0].Format == "conllu" && c.CountTagsByLayer() != nil
}
