package main

import (
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/outputfile"
)

// readCorpora returns the training corpus of sources, and the dev sentences, if any.
func (c *trainCommand) readCorpora(
	sources []string, options corpus.Options,
) (*corpus.Corpus, []dataset.Sentence, error) {
	trainSources, devSources, err := c.selectSources(sources, options)
	if err != nil {
		return nil, nil, err
	}
	options.IndexOnly = c.devSource == "" && devSources == nil && c.lexiconPath == ""
	train, err := corpus.Read(c.cmd.Context(), options, trainSources...)
	if err != nil {
		return nil, nil, err
	}
	if err := outputfile.CheckNotInput(c.modelPath, train.Paths()...); err != nil {
		return nil, nil, err
	}
	printWarnings(c.cmd, corpus.GetSourceName(sources[0]), train.CheckTags()...)
	printWarnings(c.cmd, train.Name, checkTestFiles(train)...)
	dev, err := c.readDevSentences(devSources, options, train)
	return train, dev, err
}

// selectSources returns the train and dev parts of sources. It fails if --model is one of their other files.
func (c *trainCommand) selectSources(sources []string, options corpus.Options) (train, dev []string, err error) {
	for _, source := range sources {
		selection, err := c.selectPart(c.cmd, options, source, corpus.Train)
		if err != nil {
			return nil, nil, err
		}
		for _, file := range selection.Omitted {
			if err := outputfile.CheckNotInput(c.modelPath, file.Path); err != nil {
				return nil, nil, err
			}
		}
		train = append(train, selection.Sources...)
		dev = append(dev, selection.Dev...)
	}
	return train, dev, nil
}

// readDevSentences reads --dev or, by default, sources, in the tag layer of train.
func (c *trainCommand) readDevSentences(
	sources []string, options corpus.Options, train *corpus.Corpus,
) ([]dataset.Sentence, error) {
	if c.devSource != "" {
		selection, err := c.selectPart(c.cmd, options, c.devSource, corpus.Dev)
		if err != nil {
			return nil, err
		}
		sources = selection.Sources
	}
	if sources == nil {
		return nil, nil
	}
	options.Layer = ""
	dev, err := corpus.Read(c.cmd.Context(), options, sources...)
	if err != nil {
		return nil, err
	}
	dev, err = dev.WithCompatibleLayer(train.Layer, train.Tags())
	if err != nil {
		return nil, err
	}
	printWarnings(c.cmd, dev.Name, checkOverlap(train.Sentences, dev.Sentences, corpus.Dev)...)
	return dev.Sentences, outputfile.CheckNotInput(c.modelPath, dev.Paths()...)
}
