package neural

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/tagging"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func TestLongSentenceIsTaggedInBoundedMemory(t *testing.T) {
	const tokenCount = 30_000
	sentences := synth.Generate(1, 20, tokenCount)
	model := testutil.FitModel(t, findTrainer(t, "lstm-word"), tagger.Training{
		Data:     dataset.Index(sentences[:200]),
		Settings: tagger.Settings{"epochs": "1"},
	})
	words := resegmentSentences(sentences, tokenCount)[0].Words
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	tags, err := model.Tag(t.Context(), [][]string{words})
	runtime.ReadMemStats(&after)
	if err != nil {
		t.Fatal(err)
	}
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 60 {
		t.Errorf("tagging allocated %d MiB, expected at most 60", allocated)
	}
	// The 200 tokens around a window boundary must have the same tags as in a single window centred on that boundary.
	start := tagging.WindowLength - 200
	centred, err := model.Tag(t.Context(), [][]string{words[start : start+400]})
	if err != nil {
		t.Fatal(err)
	}
	expected := centred[0][100:300]
	if actual := tags[0][start+100 : start+300]; !slices.Equal(actual, expected) {
		t.Errorf("tags around a window boundary: got %v, expected %v", actual, expected)
	}
}

func TestResourcesDetermineTagsOfUnknownWords(t *testing.T) {
	// Every word occurs once, so only the resource predicts the tag of an unknown word.
	var sentences []dataset.Sentence
	lexicon := dataset.Lexicon{}
	vectors := &tagger.Vectors{Words: &dataset.Vocabulary{}, Dim: 2}
	for i := range 62 {
		word := fmt.Sprint("w", i)
		tag := []string{"N", "V"}[i%2]
		sentences = append(sentences, testutil.ParseSentences(word+"/"+tag)...)
		lexicon[word] = []string{tag}
		vectors.Words.Add(word)
		vectors.Values = append(vectors.Values, float32(i%2), float32(1-i%2))
	}
	trainer := findTrainer(t, "lstm-word")
	cases := map[string]tagger.Resources{"lexicon": {Lexicon: lexicon}, "vectors": {Vectors: vectors}}
	for name, resources := range cases {
		model := testutil.FitModel(t, trainer, tagger.Training{
			Data:      dataset.Index(sentences[:60]),
			Resources: resources,
			Settings:  resolveSmallSettings(t, trainer, tagger.Settings{"epochs": "40"}),
		})
		actual, err := model.Tag(t.Context(), [][]string{{"w60"}, {"W61"}})
		if err != nil || actual[0][0] != "N" || actual[1][0] != "V" {
			t.Errorf("%s: got tags %v and error %v, expected [[N] [V]]", name, actual, err)
		}
	}
}
