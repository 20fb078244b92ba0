package eval

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/tagger"
)

func TestOverlapIsDetectedWithoutFingerprint(t *testing.T) {
	sentences := synth.Generate(1, 12, 10_000)
	for _, test := range []struct {
		name        string
		train, gold []dataset.Sentence
		expected    DataRole
	}{
		{"single sentence", sentences[:1], sentences[:1], TrainingData},
		{"pooled file", sentences[:400], sentences[100:200], TrainingData},
		{"partial overlap", sentences[:400], sentences[300:500], PartlyTrainingData},
		{"held out", sentences[:400], sentences[400:], HeldOutData},
		{"natural repeats", sentences[:400], slices.Concat(sentences[400:500], sentences[:2]), HeldOutData},
	} {
		header := &tagger.Header{Words: dataset.Index(test.train).Words}
		if actual := findOverlap(&corpus.Corpus{Sentences: test.gold}, header).Role; actual != test.expected {
			t.Errorf("%s: role = %s, expected %s", test.name, actual, test.expected)
		}
	}
}

// constantTagger predicts the tag VERB for every word.
type constantTagger struct{ tagger.Tagger }

func (constantTagger) Tag(_ context.Context, sentences [][]string) ([][]string, error) {
	var tags [][]string
	for _, words := range sentences {
		tags = append(tags, slices.Repeat([]string{"VERB"}, len(words)))
	}
	return tags, nil
}

func TestTagOutsideTheTrainingTagsetIsScored(t *testing.T) {
	path := filepath.Join(t.TempDir(), "gold.tsv")
	if err := os.WriteFile(path, []byte("dogs\tNOUN\nbark\tVERB\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	gold, err := corpus.Read(t.Context(), corpus.Options{}, path)
	if err != nil {
		t.Fatal(err)
	}
	model := &tagger.Model{
		Words:  dataset.NewVocabulary([]string{"dogs"}),
		Tags:   dataset.NewVocabulary([]string{"NOUN"}),
		Tagger: constantTagger{},
	}
	evaluation, err := EvaluateModel(t.Context(), model, gold, EvaluationOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if expected := (Count{Correct: 1, Tokens: 2}); evaluation.Accuracy.All != expected {
		t.Errorf("accuracy = %+v, expected %+v", evaluation.Accuracy.All, expected)
	}
}

func TestEvaluateScoresModel(t *testing.T) {
	model := &tagger.Model{
		Words:  dataset.NewVocabulary([]string{"dog"}),
		Tags:   dataset.NewVocabulary([]string{"VERB"}),
		Tagger: constantTagger{},
	}
	evaluation, err := Evaluate(t.Context(), Request{Gold: "testdata/gold.tsv", Model: model})
	if err != nil {
		t.Fatal(err)
	}
	if expected := (Accuracy{All: Count{2, 7}, OOV: Count{2, 6}}); evaluation.Accuracy != expected {
		t.Errorf("accuracy = %+v, expected %+v", evaluation.Accuracy, expected)
	}
}

func TestEvaluateRequiresModelOrPredictions(t *testing.T) {
	const path = "testdata/gold.tsv"
	for _, request := range []Request{{Gold: path}, {Gold: path, Predicted: path, Model: &tagger.Model{}}} {
		if _, err := Evaluate(t.Context(), request); err == nil || !strings.Contains(err.Error(), "exactly one") {
			t.Errorf("%+v: error = %v, expected it to contain %q", request, err, "exactly one")
		}
	}
}
