package tagger_test

import (
	"bytes"
	"context"
	"reflect"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/hmm"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func TestTaggingNormalisesWords(t *testing.T) {
	data := dataset.Index([]dataset.Sentence{
		{Words: []string{"é"}, Tags: []string{"VERB"}},
		{Words: []string{"a", "b", "c"}, Tags: []string{"NOUN", "NOUN", "NOUN"}},
		{Words: []string{"x\u0301"}, Tags: []string{"NOUN"}},
	})
	model := testutil.FitModel(t, hmm.Trainer, tagger.Training{Data: data})
	input := [][]string{{"a"}, {"e\u0301"}}
	expectedTags := [][]string{{"NOUN"}, {"VERB"}}
	if tags, err := model.Tag(t.Context(), input); err != nil || !reflect.DeepEqual(tags, expectedTags) {
		t.Errorf("Tag = %v, %v; expected %v", tags, err, expectedTags)
	}
	if tags, err := model.TagAll(t.Context(), input, 2); err != nil || !reflect.DeepEqual(tags, expectedTags) {
		t.Errorf("TagAll = %v, %v; expected %v", tags, err, expectedTags)
	}
	expectedRanks, err := model.Rank(t.Context(), [][]string{{"a"}, {"é"}}, nil, 1)
	if err != nil {
		t.Fatal(err)
	}
	if ranks, err := model.Rank(t.Context(), input, nil, 1); err != nil || !reflect.DeepEqual(ranks, expectedRanks) {
		t.Errorf("Rank = %v, %v; expected %v", ranks, err, expectedRanks)
	}
	_, ranks, err := model.RankAll(t.Context(), input, 1, 2)
	if err != nil || !reflect.DeepEqual(ranks, expectedRanks) {
		t.Errorf("RankAll = %v, %v; expected %v", ranks, err, expectedRanks)
	}
	if input[1][0] != "e\u0301" {
		t.Errorf("the input was modified: %+q", input)
	}
}

func TestFitNormalisesTrainingInput(t *testing.T) {
	var devWord string
	trainer := &tagger.Trainer{
		Name:    "recorder",
		Options: []tagger.Option{tagger.UseClusters.Option, tagger.UseVectors.Option, tagger.UseLexicon.Option},
		Train: func(_ context.Context, training *tagger.Training) (tagger.Tagger, error) {
			devWord = training.Dev[0].Words[0]
			return priorTagger{training.Data.Tags}, nil
		},
	}
	fitInForm := func(form norm.Form) []byte {
		word := form.String("café")
		tag := form.String("NÉ")
		sentences := []dataset.Sentence{{Words: []string{word, "café"}, Tags: []string{tag, "NÉ"}}}
		resources := tagger.Resources{
			Clusters: tagger.Clusters{word: "01"},
			Vectors:  &tagger.Vectors{Words: dataset.NewVocabulary([]string{word}), Dim: 2, Values: []float32{1, 2}},
			Lexicon:  dataset.Lexicon{word: {tag}},
		}
		training := tagger.Training{Data: dataset.Index(sentences), Dev: sentences, Resources: resources}
		return testutil.FitModel(t, trainer, training).Marshal()
	}
	if !bytes.Equal(fitInForm(norm.NFC), fitInForm(norm.NFD)) {
		t.Error("NFC and NFD input train different models")
	}
	if devWord != "café" {
		t.Errorf("the trainer received the dev word %+q, expected NFC", devWord)
	}
}
