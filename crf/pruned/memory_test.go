package pruned

import (
	"runtime"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func TestLongSentenceIsTaggedInBoundedMemory(t *testing.T) {
	sentences := synth.Generate(1, 200, 20_000)
	model := testutil.FitModel(t, Trainer, tagger.Training{Data: dataset.Index(sentences[:30])})
	var words []string
	for _, sentence := range sentences {
		words = append(words, sentence.Words...)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := model.Tag(t.Context(), [][]string{words})
	runtime.ReadMemStats(&after)
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; err != nil || allocated > 40 {
		t.Errorf("tagging allocated %d MiB (error %v), expected at most 40", allocated, err)
	}
}
