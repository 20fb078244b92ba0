package tagger

import (
	"cmp"
	"context"
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/fingerprint"
	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/parallel"
)

// Header contains the fields that are common to all model kinds. The model file
// stores it, so a Tagger does not encode these fields.
type Header struct {
	// Kind is the trainer's name.
	Kind     string
	Settings Settings
	// Layer names the tag layer of the training data, which determines the output columns.
	Layer string
	// Words and Tags are the training vocabulary and tagset, with counts. A
	// word is out of vocabulary if it is not in Words.
	Words, Tags *dataset.Vocabulary
	Resources   Resources
	// TrainFingerprint and DevFingerprint identify the sentences of Training.Data
	// and Training.Dev. Both are empty in a model file older than format 4.
	TrainFingerprint, DevFingerprint fingerprint.Set
}

// Model is a trained tagger with its header.
type Model struct {
	Header
	Tagger
}

// Tag returns one tag for each word. Words may be in any Unicode normalisation
// form: the Tagger receives them in NFC, as it did in training.
func (m *Model) Tag(ctx context.Context, sentences [][]string) ([][]string, error) {
	return m.Tagger.Tag(ctx, nfc.NormaliseWords(sentences))
}

// TagAll is like Tag, but uses up to threads goroutines, each for one shard of sentences.
func (m *Model) TagAll(ctx context.Context, sentences [][]string, threads int) ([][]string, error) {
	return mapShards(sentences, threads, func(shard [][]string) ([][]string, error) { return m.Tag(ctx, shard) })
}

// mapShards divides sentences into up to threads shards, applies process to them
// concurrently, and concatenates the results in order.
func mapShards[T []string | []Candidate](
	sentences [][]string, threads int, process func([][]string) ([]T, error),
) ([]T, error) {
	const minShardSentences = 64 // A smaller shard does not amortise the cost of a goroutine.
	shardCount := max(1, min(threads, len(sentences)/minShardSentences))
	results := make([][]T, shardCount)
	errs := make([]error, shardCount)
	parallel.ForRanges(shardCount, len(sentences), func(shard, from, to int) {
		results[shard], errs[shard] = process(sentences[from:to])
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return slices.Concat(results...), nil
}
