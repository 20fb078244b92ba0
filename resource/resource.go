// Package resource is the table of resource kinds: the data that a tagger may use
// in addition to its training sentences. For each kind it defines how to read a
// precomputed file, learn it from unlabelled text, filter it and check it.
package resource

import (
	"context"
	"fmt"
	"iter"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/unlabelled"
	"github.com/tagbench/tagbench/tagger"
)

// Kind is one kind of resource. It corresponds to one field of tagger.Resources.
type Kind struct {
	// Option is the tagger option that enables the resource.
	Option tagger.TypedOption[string]
	// Learner is nil if the resource cannot be learned from unlabelled text.
	Learner *Learner
	// IsLayerSpecific means that the resource contains tags, and so applies to one tag layer only.
	IsLayerSpecific bool

	read func(destination *tagger.Resources, path string, target Target) (Coverage, error)
	// filter copies the entries of source that pass isNeeded, and reports whether the result is usable.
	filter func(destination *tagger.Resources, source tagger.Resources, isNeeded func(word string) bool) bool
}

// Kinds lists every kind. The order is part of job keys, so a new kind must be appended.
var Kinds = []*Kind{Clusters, Vectors, Lexicon}

// Name returns the name of the kind's option.
func (k *Kind) Name() string { return k.Option.Name }

// Target is the corpus for which a resource is read.
type Target struct {
	// Words counts the words on which the coverage of clusters and vectors is measured.
	Words *dataset.Vocabulary
	// Sentences is the tagged text on which the coverage of a lexicon is measured.
	Sentences []dataset.Sentence
	// Layer and Tags are the corpus's tag layer and tagset, which select a lexicon's column.
	Layer string
	Tags  []string
	// NeededWords restricts the entries that are loaded. Nil loads all entries.
	NeededWords *dataset.Vocabulary
	// Encoding is the character encoding of the resource file.
	Encoding string
}

// Coverage describes how well a resource matches its Target.
type Coverage struct {
	// Summary is one line for a log. It is empty if a warning reports the same values.
	Summary  string
	Warnings []error
}

// Read loads the precomputed file at path into the kind's field of destination.
// A file that matches no word of target is an error, since it would have no effect.
func (k *Kind) Read(destination *tagger.Resources, path string, target Target) (Coverage, error) {
	return k.read(destination, path, target)
}

// Filter copies the kind's field of source to destination. Clusters and vectors are reduced
// to the entries that a lookup of words can return, and it is an error if none remains.
func (k *Kind) Filter(destination *tagger.Resources, source tagger.Resources, words *dataset.Vocabulary) error {
	if !k.filter(destination, source, unlabelled.NewWordFilter(words)) {
		return fmt.Errorf("resource %s covers 0 of %d word types; check its language", k.Name(), words.Len())
	}
	return nil
}

// CheckUsed returns an error if none of specs would use the precomputed file at path.
// specs must include the ensemble members.
func (k *Kind) CheckUsed(path string, specs []*tagger.Spec) error {
	isSupported := false
	for _, spec := range specs {
		if isUsed, _ := spec.Settings.UsesResource(k.Option, true); isUsed {
			return nil
		}
		isSupported = isSupported || spec.Settings[k.Name()] != ""
	}
	if isSupported {
		return fmt.Errorf("unused %[1]s file %[2]s: option %[1]s is off; set it to auto or on", k.Name(), path)
	}
	return fmt.Errorf("unused %[1]s file %[2]s: no selected tagger has the option %[1]s", k.Name(), path)
}

// Learner learns a resource from unlabelled text.
type Learner struct {
	// Command is the tagbench command that learns the resource, and FileName a name for its output.
	Command, FileName string
	// Revision increases whenever the same input would produce a different resource.
	Revision int
	// UsesSeed means that the result depends on Training.Seed.
	UsesSeed bool
	Options  []tagger.Option
	// ResolveSettings validates settings and adds the defaults of Options.
	ResolveSettings func(settings tagger.Settings) (tagger.Settings, error)
	Estimate        func(settings tagger.Settings, tokenCount int) tagger.Cost
	Learn           func(ctx context.Context, training Training) (tagger.Resources, error)
}

// Training is the input of Learner.Learn.
type Training struct {
	// Text yields the words of each sentence.
	Text iter.Seq2[[]string, error]
	// Settings must be a result of Learner.ResolveSettings.
	Settings    tagger.Settings
	Seed        uint64
	ThreadCount int
	// Progress receives the completed fraction, from 0 to 1.
	Progress func(fraction float64)
}
