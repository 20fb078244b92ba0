// Package tagger defines the contracts for training and tagging, option declarations,
// the model file and the resolver of ensemble members.
package tagger

import (
	"context"

	"github.com/tagbench/tagbench/dataset"
)

// Tagger is the result of training. Its methods are safe for concurrent use.
type Tagger interface {
	// Tag returns one tag for each word. A sentence's tags do not depend on
	// the other sentences of the batch. Empty sentences are allowed.
	Tag(ctx context.Context, sentences [][]string) ([][]string, error)
	// Encode writes the payload from which Trainer.Decode restores the tagger.
	Encode(*Encoder)
}

// ProbabilisticTagger is a Tagger that also returns each tag's probability.
type ProbabilisticTagger interface {
	Tagger
	// Distributions returns, for each sentence, a row-major matrix of probabilities with a
	// row for each word and a column for each training tag ID. The caller may modify it.
	Distributions(ctx context.Context, sentences [][]string) ([][]float32, error)
}

// TokenwiseTagger is a ProbabilisticTagger whose Tag returns the argmax of each token's distribution
// instead of the best path, so that its tags can be derived from its distributions.
type TokenwiseTagger interface {
	ProbabilisticTagger
	// TagsTokenwise is a marker method, which is never called.
	TagsTokenwise()
}

// Trainer describes one kind of tagger and how to train and decode it.
type Trainer struct {
	// Name selects the trainer in commands, study files and model files.
	Name string
	// Summary is a one-line description of the tagger.
	Summary string
	// Revision must increase whenever the same input trains a different tagger, so
	// that stored predictions are not reused.
	Revision int
	Options  []Option
	// Probabilistic is set if Train returns a ProbabilisticTagger.
	Probabilistic bool
	// Deterministic is set if Train ignores Training.Seed, so that a study requires only one seed.
	Deterministic bool

	// Train trains a tagger. The result depends on neither Threads nor a
	// resumed Checkpoint.
	Train func(context.Context, *Training) (Tagger, error)
	// Decode reads the output of Tagger.Encode. The result may retain the decoder's bytes.
	Decode func(*Decoder, *Header) (Tagger, error)

	// CheckSettings, if set, rejects settings that are valid individually but not in combination.
	CheckSettings func(Settings) error
	// ListMembers, if set, names the taggers that must be trained first, on the
	// same sentences, and passed in Training.Members. Each must be probabilistic.
	ListMembers func(Settings) []string
	// ListFiles, if set, names the files that training reads, such as a script, so
	// that stored predictions are not reused once one has changed.
	ListFiles func(Settings) []string
	// EstimateCost, if set, returns the approximate cost of training on one thread.
	EstimateCost func(Settings, Size) Cost
}

// Size describes training data for a cost estimate.
type Size struct {
	Tokens, Types, Tags int
	// Sentences is 0 if unknown.
	Sentences int
}

// Cost is a job's CPU time and peak memory.
type Cost struct {
	Seconds float64
	Bytes   int64
}

// Training is the complete input of Trainer.Train. It never includes test data.
type Training struct {
	// Data contains at least one token. Trainers must not modify it.
	Data *dataset.Indexed
	// Dev is held-out text for early stopping. It may be empty.
	Dev []dataset.Sentence
	// Settings are resolved: see Trainer.ResolveSettings.
	Settings Settings
	Seed     uint64
	// Threads is the maximum number of cores that the trainer may use.
	Threads   int
	Resources Resources
	// Members are the trained taggers that Trainer.ListMembers named, in its order.
	Members []*Model
	// Progress receives the completed fraction of the work, from 0 to 1.
	Progress func(done float64)
	// Checkpoint stores the state of a long training run between epochs.
	Checkpoint Checkpoint
}

// Checkpoint stores the state of one training run so that it can be resumed.
type Checkpoint interface {
	// Save stores the output of encode. It may skip the write if the last save is recent.
	Save(encode func(*Encoder)) error
	// Restore returns the last state saved, or nil.
	Restore() *Decoder
}
