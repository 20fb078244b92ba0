package testutil

import (
	"iter"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// ParseSentences parses one sentence of word/TAG tokens per line.
func ParseSentences(lines ...string) []dataset.Sentence {
	sentences := make([]dataset.Sentence, len(lines))
	for i, line := range lines {
		for token := range strings.FieldsSeq(line) {
			word, tag, _ := strings.Cut(token, "/")
			sentences[i].Words = append(sentences[i].Words, word)
			sentences[i].Tags = append(sentences[i].Tags, tag)
		}
	}
	return sentences
}

// IterateSentences yields sentences as unlabelled text, without an error.
func IterateSentences(sentences ...[]string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		for _, words := range sentences {
			if !yield(words, nil) {
				return
			}
		}
	}
}

// FitModel returns the result of trainer.Fit, and stops the test if that fails.
func FitModel(t testing.TB, trainer *tagger.Trainer, training tagger.Training) *tagger.Model {
	t.Helper()
	model, err := trainer.Fit(t.Context(), training)
	RequireNoError(t, err)
	return model
}
