package ensemble

import (
	"context"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/hmm"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

// constantTagger returns row as the distribution of a single one-word sentence.
type constantTagger struct {
	tagger.Tagger
	row []float32
}

func (c constantTagger) Distributions(context.Context, [][]string) ([][]float32, error) {
	return [][]float32{slices.Clone(c.row)}, nil
}

// newTraining returns the training input of an ensemble of two members, with the tags A, B and C.
func newTraining() tagger.Training {
	data := dataset.Index([]dataset.Sentence{{Words: strings.Fields("a b c"), Tags: strings.Fields("A B C")}})
	return tagger.Training{
		Data:     data,
		Settings: tagger.Settings{"members": "x+y"},
		Members: []*tagger.Model{
			{Tags: data.Tags, Tagger: constantTagger{row: []float32{0.81, 0.16, 0.03}}},
			{Tags: data.Tags, Tagger: constantTagger{row: []float32{0.01, 0.49, 0.5}}},
		},
	}
}

func TestEnsembleUsesGeometricMean(t *testing.T) {
	model := testutil.FitModel(t, New(nil), newTraining())
	text := [][]string{{"word"}}
	// The arithmetic mean would select A.
	if tags, err := model.Tag(t.Context(), text); err != nil || !reflect.DeepEqual(tags, [][]string{{"B"}}) {
		t.Errorf("Tag = %v, %v; expected B", tags, err)
	}
	rows, err := model.Tagger.(tagger.ProbabilisticTagger).Distributions(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	if expected := 0.28 / (0.09 + 0.28 + math.Sqrt(0.015)); math.Abs(float64(rows[0][1])-expected) > 1e-5 {
		t.Errorf("P(B) = %v, expected %v", rows[0][1], expected)
	}
}

func TestEnsembleRejectsIncompatibleMembers(t *testing.T) {
	training := newTraining()
	for expected, member := range map[string]*tagger.Model{
		"does not output tag probabilities": {Tags: training.Data.Tags},
		"different tag IDs":                 {Tags: dataset.NewVocabulary([]string{"B", "A", "C"}), Tagger: constantTagger{}},
	} {
		training.Members[1] = member
		if _, err := New(nil).Fit(t.Context(), training); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected it to contain %q", err, expected)
		}
	}
}

func listBuiltInTrainers() tagger.Catalog {
	return tagger.Catalog{hmm.Trainer, New(listBuiltInTrainers)}
}

func TestEnsembleLoadsCustomMembers(t *testing.T) {
	custom := *hmm.Trainer
	custom.Name = "custom"
	trainer := New(listBuiltInTrainers)
	data := newTraining().Data
	fitEnsemble := func(names string, members ...*tagger.Model) *tagger.Model {
		settings := tagger.Settings{"members": names}
		return testutil.FitModel(t, trainer, tagger.Training{Data: data, Settings: settings, Members: members})
	}
	builtIn := testutil.FitModel(t, hmm.Trainer, tagger.Training{Data: data})
	flat := fitEnsemble("custom,hmm", testutil.FitModel(t, &custom, tagger.Training{Data: data}), builtIn)
	nested := fitEnsemble("ensemble,hmm", flat, builtIn)
	for name, model := range map[string]*tagger.Model{"flat": flat, "nested": nested} {
		for _, trainers := range []tagger.Catalog{append(listBuiltInTrainers(), &custom), {trainer, &custom}} {
			loaded, err := trainers.Unmarshal(model.Marshal())
			if err != nil {
				t.Fatal(err)
			}
			tags, err := loaded.Tag(t.Context(), [][]string{{"a", "b", "c"}})
			if err != nil || !reflect.DeepEqual(tags, [][]string{{"A", "B", "C"}}) {
				t.Errorf("%s: Tag = %v, %v; expected A B C", name, tags, err)
			}
		}
		_, err := listBuiltInTrainers().Unmarshal(model.Marshal())
		if err == nil || !strings.Contains(err.Error(), `"custom"`) {
			t.Errorf("%s: error = %v, expected it to contain the missing trainer's name", name, err)
		}
	}
}
