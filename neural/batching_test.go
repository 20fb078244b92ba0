package neural

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

// countTrainingUpdates trains a very small lstm-word-char with overrides and returns its update count.
func countTrainingUpdates(t *testing.T, sentences []dataset.Sentence, overrides tagger.Settings) int {
	t.Helper()
	settings := tagger.Settings{"word-dim": "8", "char-dim": "4", "char-hidden": "4", "hidden": "8"}
	maps.Copy(settings, overrides)
	updateCount := 0
	testutil.FitModel(t, findTrainer(t, "lstm-word-char"), tagger.Training{
		Data:     dataset.Index(sentences),
		Settings: settings,
		Progress: func(float64) { updateCount++ },
	})
	return updateCount
}

// resegmentSentences concatenates sentences and splits the result into sentences with length tokens each.
func resegmentSentences(sentences []dataset.Sentence, length int) []dataset.Sentence {
	var words, tags []string
	for _, sentence := range sentences {
		words = append(words, sentence.Words...)
		tags = append(tags, sentence.Tags...)
	}
	var segments []dataset.Sentence
	for start := 0; start < len(words); start += length {
		end := min(start+length, len(words))
		segments = append(segments, dataset.Sentence{Words: words[start:end], Tags: tags[start:end]})
	}
	return segments
}

func TestSmallCorpusGetsMinimumUpdates(t *testing.T) {
	sentences := synth.Generate(1, 20, 1500)
	for _, length := range []int{10, 100} {
		actual := countTrainingUpdates(t, resegmentSentences(sentences, length), nil)
		if actual < defaultMinUpdates || actual > defaultMinUpdates*11/10 {
			t.Errorf("sentence length %d: got %d updates, expected about %d", length, actual, defaultMinUpdates)
		}
	}
}

func TestEarlyStoppingRespectsMinimumUpdates(t *testing.T) {
	actual := countTrainingUpdates(t, synth.Generate(1, 20, 600), tagger.Settings{"patience": "1", "rate": "1e-6"})
	if actual < defaultMinUpdates {
		t.Errorf("training stopped after %d updates, expected at least %d", actual, defaultMinUpdates)
	}
}

func TestExplicitBatchAndEpochsDetermineUpdateCount(t *testing.T) {
	sentences := resegmentSentences(synth.Generate(1, 20, 400), 10)[:40]
	for _, c := range []struct {
		option, value string
		expected      int
	}{
		{"batch", "16", 10 * 3},
		{"epochs", "2", 2 * 13}, // A batch has 1.6·√400 = 32 tokens.
		{"recipe", "paper", 20 * 40},
	} {
		if actual := countTrainingUpdates(t, sentences, tagger.Settings{c.option: c.value}); actual != c.expected {
			t.Errorf("%s=%s: got %d updates, expected %d", c.option, c.value, actual, c.expected)
		}
	}
}

func TestBatchesPartitionExamplesEvenly(t *testing.T) {
	rng := random.New(1, "lengths")
	for range 200 {
		maxLength := 1 + rng.IntN(maxExampleLength)
		examples := make([]example, 1+rng.IntN(300))
		for i := range examples {
			examples[i].words = make([]int32, 1+rng.IntN(maxLength))
		}
		tokenCount := countTokens(examples)
		plan := architecture{}.planBatches(nil, len(examples), tokenCount)
		batches := plan.splitBatches(examples)
		if len(batches) != plan.batchesPerEpoch {
			t.Fatalf("got %d batches, expected %d", len(batches), plan.batchesPerEpoch)
		}
		if !reflect.DeepEqual(slices.Concat(batches...), examples) {
			t.Fatalf("the concatenated batches differ from the %d input examples", len(examples))
		}
		maxSize := tokenCount/len(batches) + maxLength
		for i, batch := range batches {
			if size := countTokens(batch); size == 0 || size > maxSize {
				t.Fatalf("batch %d has %d tokens, expected 1 to %d", i, size, maxSize)
			}
		}
	}
}
