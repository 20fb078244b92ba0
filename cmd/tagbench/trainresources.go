package main

import (
	"fmt"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/resource"
	"github.com/tagbench/tagbench/tagger"
)

// getResourcePath returns the value of the flag for kind.
func (c *trainCommand) getResourcePath(kind *resource.Kind) string {
	paths := map[*resource.Kind]string{
		resource.Clusters: c.clustersPath,
		resource.Vectors:  c.vectorsPath,
		resource.Lexicon:  c.lexiconPath,
	}
	return paths[kind]
}

// checkResources rejects a file that none of specs would use, and a missing file that one requires.
func (c *trainCommand) checkResources(specs []*tagger.Spec) error {
	for _, kind := range resource.Kinds {
		if path := c.getResourcePath(kind); path != "" {
			if err := kind.CheckUsed(path, specs); err != nil {
				return err
			}
			continue
		}
		for _, spec := range specs {
			if _, err := spec.Settings.UsesResource(kind.Option, false); err != nil {
				return fmt.Errorf("%s: option %[2]s=on requires --%[2]s", spec.Name, kind.Name())
			}
		}
	}
	return nil
}

// readResources reads the resource files, and reports their coverage of the training words.
func (c *trainCommand) readResources(
	train *corpus.Corpus, data *dataset.Indexed, dev []dataset.Sentence, encoding string,
) (resources tagger.Resources, err error) {
	target := resource.Target{
		Words:     data.Words,
		Sentences: train.Sentences,
		Layer:     train.Layer,
		Tags:      data.Tags.Items,
		Encoding:  encoding,
	}
	// Without --keep-words all entries are loaded, since the model may tag any text.
	if c.keepWordsPath != "" {
		target.NeededWords, err = resource.ReadNeededWords(c.keepWordsPath, encoding, data.Words, dev)
		if err != nil {
			return resources, err
		}
	}
	for _, kind := range resource.Kinds {
		path := c.getResourcePath(kind)
		if path == "" {
			continue
		}
		coverage, err := kind.Read(&resources, path, target)
		if err != nil {
			return resources, err
		}
		if coverage.Summary != "" {
			fmt.Fprintf(c.getLogWriter(c.cmd), "%s: %s\n", path, coverage.Summary)
		}
		printWarnings(c.cmd, path, coverage.Warnings...)
	}
	return resources, nil
}
