package bench

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/lexicon"
	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/tagset"
)

// loadedCorpus is the result of reading and sampling one corpus.
type loadedCorpus struct {
	// datasets lists the base sample first, followed by the steps of the sweeps.
	datasets []eval.Dataset
	warnings []error
	err      error
}

// loadCorpora reads and samples the corpora of study concurrently.
func loadCorpora(ctx context.Context, study *Study) []loadedCorpus {
	const maxConcurrency = 4 // Each corpus is entirely in memory until it has been sampled.
	results := make([]loadedCorpus, len(study.Corpora))
	var downloadMutex sync.Mutex
	parallel.For(min(DefaultThreadCount(), maxConcurrency), len(results), func(_, i int) {
		builder := datasetBuilder{config: &study.Corpora[i]}
		if isTreebank(builder.config.Path) {
			downloadMutex.Lock()
			defer downloadMutex.Unlock()
		}
		datasets, err := builder.buildDatasets(ctx, study.Protocol)
		results[i] = loadedCorpus{datasets, builder.warnings, err}
	})
	return results
}

// datasetBuilder builds the datasets of one corpus.
type datasetBuilder struct {
	config *Corpus
	corpus *corpus.Corpus
	// sampleIndices are the indices in corpus of the sample's sentences.
	sampleIndices []int
	warnings      []error
}

func (b *datasetBuilder) buildDatasets(ctx context.Context, protocol Protocol) ([]eval.Dataset, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := b.readCorpus(ctx); err != nil {
		return nil, err
	}
	base, err := b.buildBaseDataset(protocol)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.config.getName(), err)
	}
	if base.CoarseTagCounts, err = b.countCoarseTags(base.Sentences); err != nil {
		return nil, err
	}
	granularitySteps, err := b.buildGranularitySteps(base, protocol)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.config.getName(), err)
	}
	return slices.Concat([]eval.Dataset{base}, b.buildCurveSteps(base, protocol), granularitySteps), nil
}

func (b *datasetBuilder) readCorpus(ctx context.Context) (err error) {
	if b.config.Sentences != nil {
		for i, s := range b.config.Sentences {
			if len(s.Words) != len(s.Tags) {
				return fmt.Errorf("%s: sentence %d: got %d tags, expected %d",
					b.config.getName(), i+1, len(s.Tags), len(s.Words))
			}
		}
		b.corpus = &corpus.Corpus{Layer: tagset.LayerTag, Sentences: b.config.Sentences}
		return nil
	}
	if b.corpus, err = corpus.Read(ctx, b.config.Read, b.config.Path); err != nil {
		return err
	}
	for _, warning := range b.corpus.Check() {
		b.addWarning(warning)
	}
	return nil
}

func (b *datasetBuilder) addWarning(warning error) {
	b.warnings = append(b.warnings, fmt.Errorf("%s: %w", b.config.getName(), warning))
}

// buildBaseDataset samples the corpus and splits the sample into folds.
func (b *datasetBuilder) buildBaseDataset(studyProtocol Protocol) (eval.Dataset, error) {
	c := b.config
	base := eval.Dataset{
		Name:              c.getName(),
		Corpus:            c.getName(),
		Layer:             b.corpus.Layer,
		Synthetic:         c.Synthetic,
		Group:             c.Group,
		Source:            describeSource(c.Source, b.corpus),
		Annotation:        c.Annotation,
		Reference:         c.Reference,
		ReferenceAccuracy: c.ReferenceAccuracy,
		CorpusTokens:      dataset.CountTokens(b.corpus.Sentences),
		CorpusTags:        countTags(b.corpus.Sentences).Len(),
	}
	protocol := studyProtocol.applyOverrides(c).resolveDefaults()
	shared := studyProtocol.resolveDefaults()
	if protocol.Split != shared.Split || protocol.Tokens != shared.Tokens {
		base.Protocol = &protocol
	}
	var err error
	if dataset.Split(protocol.Split) == dataset.SplitOfficial {
		err = b.applyOfficialSplit(&base, protocol)
	} else {
		err = b.generateFolds(&base, protocol)
	}
	return base, err
}

func (b *datasetBuilder) generateFolds(base *eval.Dataset, protocol eval.Protocol) error {
	b.sampleIndices = dataset.SampleSentences(b.corpus.Sentences, protocol.Tokens, protocol.Seed)
	base.Sentences = dataset.SelectSentences(b.corpus.Sentences, b.sampleIndices)
	base.BelowSampleSize = base.CorpusTokens < protocol.Tokens
	folds, err := dataset.MakeFolds(base.Sentences, dataset.Split(protocol.Split), protocol.Folds, protocol.Seed)
	if err != nil {
		return err
	}
	base.Folds = folds[:protocol.RunFolds]
	return nil
}

// applyOfficialSplit samples only the training part, so that scores stay comparable with published ones.
func (b *datasetBuilder) applyOfficialSplit(base *eval.Dataset, protocol eval.Protocol) error {
	sentences := b.corpus.Sentences
	parts, err := b.corpus.OfficialSplit()
	if err != nil {
		return err
	}
	base.BelowSampleSize = dataset.CountTokens(dataset.SelectSentences(sentences, parts.Train)) < protocol.Tokens
	trainIndices := sampleSubset(sentences, parts.Train, protocol.Tokens, protocol.Seed)
	if len(trainIndices) == 0 {
		return fmt.Errorf("every training sentence exceeds the sample size of %d tokens; increase the sample size",
			protocol.Tokens)
	}
	base.Folds = []dataset.Fold{{
		Train: b.appendToSample(trainIndices),
		Dev:   b.appendToSample(parts.Dev),
		Test:  b.appendToSample(parts.Test),
	}}
	base.Sentences = dataset.SelectSentences(sentences, b.sampleIndices)
	return nil
}

// appendToSample adds the sentences at corpusIndices to the sample, and returns their indices in the sample.
func (b *datasetBuilder) appendToSample(corpusIndices []int) (indices []int) {
	for _, corpusIndex := range corpusIndices {
		indices = append(indices, len(b.sampleIndices))
		b.sampleIndices = append(b.sampleIndices, corpusIndex)
	}
	return indices
}

// sampleSubset returns a random subset of indices whose sentences total at most tokenCount tokens.
func sampleSubset(sentences []dataset.Sentence, indices []int, tokenCount int, seed uint64) []int {
	sampled := dataset.SampleSentences(dataset.SelectSentences(sentences, indices), tokenCount, seed)
	for i, index := range sampled {
		sampled[i] = indices[index]
	}
	return sampled
}

func countTags(sentences []dataset.Sentence) *dataset.Vocabulary {
	var tags dataset.Vocabulary
	for _, sentence := range sentences {
		for _, tag := range sentence.Tags {
			tags.Add(tag)
		}
	}
	return &tags
}

func countWords(sentences []dataset.Sentence) *dataset.Vocabulary {
	var words dataset.Vocabulary
	for _, sentence := range sentences {
		for _, word := range sentence.Words {
			words.Add(word)
		}
	}
	return &words
}

// selectLayer returns the sample with the tags of layer, and the layer's resolved name.
func (b *datasetBuilder) selectLayer(layer string) (sentences []dataset.Sentence, resolvedLayer string, err error) {
	if len(b.corpus.Files) == 0 {
		return nil, "", fmt.Errorf("cannot select layer %q: in-memory sentences have only one tag layer", layer)
	}
	relabelled, err := b.corpus.WithLayer(layer)
	if err != nil {
		return nil, "", err
	}
	return dataset.SelectSentences(relabelled.Sentences, b.sampleIndices), relabelled.Layer, nil
}

// countCoarseTags counts the tokens of sample by the corpus's coarse tag mapping, or else by UPOS.
func (b *datasetBuilder) countCoarseTags(sample []dataset.Sentence) (map[string]int, error) {
	counts := map[string]int{}
	if b.config.Coarse == "" {
		uposSample, _, err := b.selectLayer(tagset.LayerUPOS)
		if err != nil {
			return nil, nil // The corpus has no UPOS layer.
		}
		tags := countTags(uposSample)
		for id, tag := range tags.Items {
			counts[tag] = int(tags.Counts[id])
		}
		return counts, nil
	}
	mapping, err := lexicon.ReadTagMap(b.config.Coarse, b.config.Read.Encoding)
	if err != nil {
		return nil, err
	}
	var unmapped []string
	tags := countTags(sample)
	for id, tag := range tags.Items {
		coarseTag, found := mapping[tag]
		if !found {
			coarseTag = "unmapped"
			unmapped = append(unmapped, tag)
		}
		counts[coarseTag] += int(tags.Counts[id])
	}
	if unmapped != nil {
		b.addWarning(fmt.Errorf(`%s: missing mapping for %d tags, such as %q; counting them as "unmapped"`,
			b.config.Coarse, len(unmapped), unmapped[0]))
	}
	return counts, nil
}
