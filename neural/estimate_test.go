package neural

import (
	"testing"

	"github.com/tagbench/tagbench/tagger"
)

func TestMemoryEstimateGrowsWithSentenceLength(t *testing.T) {
	trainer := findTrainer(t, "lstm-word-char")
	estimateBytes := func(batch string, sentenceLength int) int64 {
		size := tagger.Size{Tokens: 50_000, Types: 8000, Tags: 50, Sentences: 50_000 / sentenceLength}
		return trainer.EstimateCost(tagger.Settings{"batch": batch}, size).Bytes
	}
	minimum := 3 * estimateBytes("16", 20)
	if actual := estimateBytes("16", 250); actual < minimum {
		t.Errorf("batch=16, sentence length 250: got %d bytes, expected at least %d", actual, minimum)
	}
	maximum := 2 * estimateBytes("auto", 20)
	if actual := estimateBytes("auto", 250); actual > maximum {
		t.Errorf("batch=auto, sentence length 250: got %d bytes, expected at most %d", actual, maximum)
	}
}
