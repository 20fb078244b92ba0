package bench

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/tagset"
)

// newSweepStep returns a shallow copy of base as one step of sweep. A step that
// equals base has the same job keys, and so adds no job.
func newSweepStep(base eval.Dataset, sweep eval.Sweep, label string) eval.Dataset {
	base.Name += " (" + label + ")"
	base.Sweep = sweep
	return base
}

// buildCurveSteps returns base with each fold's training set reduced to each size
// of the learning curve, followed by base with its full training sets.
func (b *datasetBuilder) buildCurveSteps(base eval.Dataset, protocol Protocol) []eval.Dataset {
	if len(protocol.Curve) == 0 {
		return nil
	}
	minTrainSize := dataset.CountTokens(base.Sentences)
	for _, fold := range base.Folds {
		minTrainSize = min(minTrainSize, dataset.CountTokens(dataset.SelectSentences(base.Sentences, fold.Train)))
	}
	var steps []eval.Dataset
	for _, size := range slices.Compact(slices.Sorted(slices.Values(protocol.Curve))) {
		step := newSweepStep(base, eval.LearningCurve, fmt.Sprintf("%d tokens", size))
		step.Folds = slices.Clone(base.Folds)
		for i, fold := range step.Folds {
			step.Folds[i].Train = sampleSubset(base.Sentences, fold.Train, size, protocol.Seed)
		}
		switch {
		case size >= minTrainSize:
			b.addWarning(fmt.Errorf("skipping learning curve size %d: the smallest training set has %d tokens",
				size, minTrainSize))
		case slices.ContainsFunc(step.Folds, func(f dataset.Fold) bool { return len(f.Train) == 0 }):
			b.addWarning(fmt.Errorf(
				"skipping learning curve size %d: every training sentence of a fold exceeds that token count", size))
		default:
			steps = append(steps, step)
		}
	}
	return append(steps, newSweepStep(base, eval.LearningCurve, "all tokens"))
}

// buildGranularitySteps returns base, with the same folds, in each layer of protocol.Granularity.
func (b *datasetBuilder) buildGranularitySteps(base eval.Dataset, protocol Protocol) ([]eval.Dataset, error) {
	if protocol.hasAutoGranularity() {
		return b.buildAutoGranularitySteps(base), nil
	}
	var steps []eval.Dataset
	for _, layer := range protocol.Granularity {
		sentences, resolvedLayer, err := b.selectLayer(layer)
		if err != nil {
			return nil, err
		}
		step := newSweepStep(base, eval.GranularitySweep, layer)
		step.Layer = resolvedLayer
		step.Sentences = sentences
		steps = append(steps, step)
	}
	return steps, nil
}

// buildAutoGranularitySteps returns base with its tags reduced to the part of speech,
// then with its 1, 2, 4... most frequent features, and finally with its full tags.
func (b *datasetBuilder) buildAutoGranularitySteps(base eval.Dataset) []eval.Dataset {
	const maxNamedFeatureCount = 4
	tags := countTags(base.Sentences)
	decomposed := tagset.Decompose(tags.Items)
	features := sortFeaturesByFrequency(decomposed, tags.Counts)
	if len(features) == 0 {
		b.addWarning(errors.New("skipping the granularity sweep: the tags have no features"))
		return nil
	}
	var steps []eval.Dataset
	previousSize := 0
	for featureCount := 0; featureCount < len(features); featureCount = max(1, 2*featureCount) {
		reducedTags := reduceTags(decomposed, features[:featureCount])
		size := dataset.NewVocabulary(reducedTags).Len()
		// A tagset equal to the previous one, or over 95% of the full one, is skipped to save training time.
		if size == previousSize || featureCount > 0 && 20*size > 19*tags.Len() {
			continue
		}
		layer := strings.Join(append([]string{"pos"}, features[:featureCount]...), "+")
		if featureCount > maxNamedFeatureCount {
			layer = fmt.Sprintf("pos+%d features", featureCount)
		}
		step := newSweepStep(base, eval.GranularitySweep, layer)
		step.Layer = layer
		step.Sentences = replaceTags(base.Sentences, tags, reducedTags)
		steps = append(steps, step)
		previousSize = size
	}
	return append(steps, newSweepStep(base, eval.GranularitySweep, "whole tags"))
}

// reduceTags formats each tag with only its part of speech and the features in featureNames.
func reduceTags(tags []tagset.Parts, featureNames []string) []string {
	reduced := make([]string, len(tags))
	for id, tag := range tags {
		reduced[id] = tag.POS
		for _, feature := range tag.Features {
			if slices.Contains(featureNames, tagset.ParseFeatureName(feature)) {
				reduced[id] += "|" + feature
			}
		}
	}
	return reduced
}

// sortFeaturesByFrequency returns the feature names of tags by descending token count.
func sortFeaturesByFrequency(tags []tagset.Parts, tagCounts []int32) []string {
	tokenCounts := map[string]int32{}
	var names []string
	for id, tag := range tags {
		for _, feature := range tag.Features {
			name := tagset.ParseFeatureName(feature)
			if tokenCounts[name] == 0 {
				names = append(names, name)
			}
			tokenCounts[name] += tagCounts[id]
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(tokenCounts[b], tokenCounts[a]) })
	return names
}

// replaceTags returns a copy of sentences in which the tag with ID i in tags is replacements[i].
func replaceTags(sentences []dataset.Sentence, tags *dataset.Vocabulary, replacements []string) []dataset.Sentence {
	sentences = slices.Clone(sentences)
	for i, sentence := range sentences {
		sentences[i].Tags = make([]string, len(sentence.Tags))
		for position, tag := range sentence.Tags {
			id, _ := tags.ID(tag)
			sentences[i].Tags[position] = replacements[id]
		}
	}
	return sentences
}
