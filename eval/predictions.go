package eval

import (
	"strings"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/fingerprint"
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/tagger"
	"github.com/tagbench/tagbench/tagset"
)

// LayerFeatsOnly is the Evaluation.Layer of predictions whose UPOS was copied from gold.
const LayerFeatsOnly = "feats"

// layerOption is the option that sets EvaluationOptions.Layer.
var layerOption = hint.Option{Name: "tags"}

// EvaluatePredictions scores a tagger's output against gold, which must have the
// same words. training comes from DescribeTrainingData, or is nil.
//
// A tagger leaves gold's values in the columns that it does not predict. Therefore a column that is identical to
// gold while another differs is not scored, nor is a blank one, unless options.Layer selects it.
func EvaluatePredictions(
	gold, predicted *corpus.Corpus, training *tagger.Header, options EvaluationOptions,
) (*Evaluation, error) {
	if _, err := alignTags(gold, predicted); err != nil {
		return nil, err
	}
	goldAnnotations, _ := listAnnotations(gold)
	annotations, columns := listAnnotations(predicted)
	explicit := options.Layer != "" && !strings.EqualFold(options.Layer, tagset.LayerFinest)
	layer := ""
	var copied columnSet
	if predicted.CountTagsByLayer() != nil {
		comparison := compareColumns(goldAnnotations, annotations)
		var named columnSet
		if explicit {
			named = findNamedColumns(gold)
		}
		copied = comparison.findCopiedColumns() &^ named
		unpredicted := (copied | comparison.goldFilled&^comparison.predictedFilled) &^ named
		columns &^= unpredicted
		if !explicit && unpredicted != 0 {
			layer = selectLayer(gold, columns&comparison.goldFilled)
			if layer == "" {
				return nil, hint.Errorf("%s: no column to score: %v is copied from gold or blank, "+
					"and gold has no other column; if it was predicted, select it with %v",
					predicted.Files[0].Path, unpredicted, layerOption)
			}
		}
	}
	scoredGold, scoredPredictions, err := matchLayers(gold, predicted, layer, explicit)
	if err != nil {
		return nil, err
	}
	tags, err := alignTags(scoredGold, scoredPredictions)
	if err != nil {
		return nil, err
	}
	e := newEvaluation(scoredGold, tags, training)
	if layer == tagset.LayerFeats && copied&uposColumn != 0 {
		e.Layer = LayerFeatsOnly // Every UPOS matches, so only FEATS determines the accuracy.
	}
	if isCoNLLU(gold) {
		e.UD = new(scoreColumns(goldAnnotations, annotations, columns))
	}
	if copied != 0 {
		e.Warnings = append(e.Warnings, hint.Errorf("not scored, since the predictions equal gold on every token: %v; "+
			"to score a column that was predicted, select it with %v", copied, layerOption))
	}
	e.checkTagset(scoredGold, scoredPredictions.Tags(), "the predicted tagset")
	return e, nil
}

// DescribeTrainingData returns the vocabularies and fingerprint of a model trained on train.
func DescribeTrainingData(train *corpus.Corpus) *tagger.Header {
	data := train.Index()
	return &tagger.Header{Words: data.Words, Tags: data.Tags, TrainFingerprint: fingerprint.FromIndexed(data)}
}

// listAnnotations returns each token's CoNLL-U columns, and the columns that c
// provides. A file's only tag is split into the columns that it represents.
func listAnnotations(c *corpus.Corpus) ([]tagset.Annotation, columnSet) {
	annotations := c.Annotations()
	if c.CountTagsByLayer() != nil {
		return annotations, allColumns
	}
	var tags dataset.Vocabulary // c.Tags is not used, since it may contain the tags of a coarser layer.
	for _, annotation := range annotations {
		tags.Add(annotation.XPOS)
	}
	layer := tagset.InferColumnLayer(tagset.LayerTag, tags.Items)
	for i, annotation := range annotations {
		annotations[i] = tagset.ParseAnnotation(layer, annotation.XPOS)
	}
	return annotations, findLayerColumns(layer)
}

// findNamedColumns returns the columns that gold's layer consists of.
func findNamedColumns(gold *corpus.Corpus) columnSet {
	layer := tagset.InferColumnLayer(gold.Layer, gold.Tags())
	if strings.HasPrefix(layer, tagset.LayerUPOS+"+") {
		return uposColumn | featsColumn
	}
	return findLayerColumns(layer)
}

// selectLayer returns the layer that scores columns, preferring gold's layer, or "" if there is none.
func selectLayer(gold *corpus.Corpus, columns columnSet) string {
	switch {
	case columns&xposColumn != 0 && (gold.Layer == tagset.LayerXPOS || columns == xposColumn):
		return tagset.LayerXPOS
	case columns&featsColumn != 0:
		return tagset.LayerFeats
	case columns&uposColumn != 0:
		return tagset.LayerUPOS
	}
	return ""
}

// matchLayers returns both corpora with comparable tags: those of layer or, if that is empty, gold's.
// Unless the layer was set explicitly, it falls back to the layer of the predictions.
func matchLayers(
	gold, predicted *corpus.Corpus, layer string, explicit bool,
) (scoredGold, scoredPredictions *corpus.Corpus, err error) {
	scoredGold = gold
	if layer != "" {
		if scoredGold, err = gold.WithCompatibleLayer(layer, nil); err != nil {
			return nil, nil, err
		}
	}
	scoredPredictions, err = predicted.WithCompatibleLayer(scoredGold.Layer, scoredGold.Tags())
	if explicit || layer != "" || err == nil && predicted.Layer != tagset.LayerTag {
		return scoredGold, scoredPredictions, err
	}
	if scoredGold, err = gold.WithCompatibleLayer(predicted.Layer, predicted.Tags()); err != nil {
		return nil, nil, err
	}
	scoredPredictions, err = predicted.WithCompatibleLayer(scoredGold.Layer, scoredGold.Tags())
	return scoredGold, scoredPredictions, err
}
