package resource

import (
	"context"
	"fmt"

	"github.com/tagbench/tagbench/brown"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/lexicon"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/internal/unlabelled"
	"github.com/tagbench/tagbench/tagger"
	"github.com/tagbench/tagbench/tagset"
	"github.com/tagbench/tagbench/wordvec"
)

// Clusters is the resource kind for Brown clusters.
var Clusters = &Kind{
	Option: tagger.UseClusters,
	Learner: &Learner{
		Command:         "brown",
		FileName:        "clusters.paths",
		Revision:        brown.Revision,
		Options:         brown.Options,
		ResolveSettings: brown.ResolveSettings,
		Estimate:        brown.EstimateCost,
		Learn:           learnClusters,
	},
	read:   readClusters,
	filter: filterClusters,
}

// Vectors is the resource kind for word vectors.
var Vectors = &Kind{
	Option: tagger.UseVectors,
	Learner: &Learner{
		Command:         "vectors",
		FileName:        "vectors.vec",
		Revision:        wordvec.Revision,
		UsesSeed:        true,
		Options:         wordvec.Options,
		ResolveSettings: wordvec.ResolveSettings,
		Estimate:        wordvec.EstimateCost,
		Learn:           learnVectors,
	},
	read:   readVectors,
	filter: filterVectors,
}

// Lexicon is the resource kind for morphological lexicons.
var Lexicon = &Kind{
	Option:          tagger.UseLexicon,
	IsLayerSpecific: true,
	read:            readLexicon,
	filter:          copyLexicon,
}

func learnClusters(ctx context.Context, t Training) (tagger.Resources, error) {
	entries, err := brown.Train(ctx, t.Text, t.Settings, t.ThreadCount, t.Progress)
	clusters := make(tagger.Clusters, len(entries))
	for _, entry := range entries {
		clusters[entry.Word] = entry.Path
	}
	return tagger.Resources{Clusters: clusters}, err
}

func readClusters(destination *tagger.Resources, path string, target Target) (Coverage, error) {
	clusters, file, err := brown.Read(path, target.Encoding, target.NeededWords)
	if err != nil {
		return Coverage{}, err
	}
	destination.Clusters = clusters
	return measureWordCoverage(path, file.RowCount, target.Words, func(word string) bool {
		_, found := clusters.FindPath(word)
		return found
	})
}

func filterClusters(destination *tagger.Resources, source tagger.Resources, isNeeded func(string) bool) bool {
	destination.Clusters = tagger.Clusters{}
	for word, path := range source.Clusters {
		if isNeeded(word) {
			destination.Clusters[word] = path
		}
	}
	return len(destination.Clusters) > 0
}

func learnVectors(ctx context.Context, t Training) (tagger.Resources, error) {
	vectors, err := wordvec.Train(ctx, t.Text, t.Settings, t.Seed, t.ThreadCount, t.Progress)
	return tagger.Resources{Vectors: vectors}, err
}

func readVectors(destination *tagger.Resources, path string, target Target) (Coverage, error) {
	vectors, file, err := wordvec.Read(path, target.Encoding, target.NeededWords)
	if err != nil {
		return Coverage{}, err
	}
	destination.Vectors = vectors
	return measureWordCoverage(path, file.RowCount, target.Words, func(word string) bool {
		return vectors.FindRow(word) != nil
	})
}

func filterVectors(destination *tagger.Resources, source tagger.Resources, isNeeded func(string) bool) bool {
	all := source.Vectors
	if all == nil {
		return false
	}
	filtered := &tagger.Vectors{Words: &dataset.Vocabulary{}, Dim: all.Dim}
	for id, word := range all.Words.Items {
		if isNeeded(word) {
			filtered.Words.Add(word)
			filtered.Values = append(filtered.Values, all.Values[id*all.Dim:][:all.Dim]...)
		}
	}
	destination.Vectors = filtered
	return len(filtered.Values) > 0
}

// measureWordCoverage returns the coverage of words by a file of rowCount
// entries. words may be a subset of the loaded words.
func measureWordCoverage(
	path string, rowCount int, words *dataset.Vocabulary, hasEntry func(word string) bool,
) (Coverage, error) {
	coverage, err := unlabelled.MeasureCoverage(path, words, rowCount, hasEntry)
	if err != nil {
		return Coverage{}, err
	}
	if warning := coverage.Warning(); warning != nil {
		return Coverage{Warnings: []error{warning}}, nil
	}
	return Coverage{Summary: coverage.String()}, nil
}

func readLexicon(destination *tagger.Resources, path string, target Target) (Coverage, error) {
	layer := tagset.InferColumnLayer(target.Layer, target.Tags)
	entries, err := lexicon.Read(path, target.Encoding, layer, unlabelled.NewWordFilter(target.NeededWords))
	if err != nil {
		return Coverage{}, err
	}
	measured := lexicon.MeasureCoverage(entries, target.Sentences)
	if measured.Matched == 0 {
		err := fmt.Errorf("no entry matches the word and tag of any of %d corpus tokens; "+
			"check the language and the tag layer (%s)", measured.Tokens, layer)
		return Coverage{}, &textfile.Error{File: path, Err: err}
	}
	destination.Lexicon = entries
	return Coverage{Summary: measured.String(), Warnings: measured.Check()}, nil
}

// copyLexicon keeps every entry: filtering would change the models that existing job keys identify.
func copyLexicon(destination *tagger.Resources, source tagger.Resources, _ func(string) bool) bool {
	destination.Lexicon = source.Lexicon
	return true
}
