package neural

import (
	"slices"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// fitSampleNetwork trains an unquantised network for one epoch, with a lexicon and vectors.
func fitSampleNetwork(t *testing.T, trainer *tagger.Trainer) *network {
	t.Helper()
	overrides := tagger.Settings{
		"epochs": "1", "quantised": "false", "noise": "0.1", "vectors": "on", "word-dropout": "0.3",
	}
	return fitNetwork(t, trainer, tagger.Training{
		Data:      dataset.Index(sampleSentences),
		Settings:  resolveSmallSettings(t, trainer, overrides),
		Resources: newSampleResources(),
	})
}

func TestParameterNamesAreUnique(t *testing.T) {
	for _, trainer := range Trainers() {
		n := fitSampleNetwork(t, trainer)
		for index, p := range n.parameters.All() {
			if found, _ := n.parameters.Lookup(p.Name); found != p {
				t.Errorf("%s: Lookup(%q) did not return parameter %d", trainer.Name, p.Name, index)
			}
		}
	}
}

func TestFactoredParametersAreInModelFileOrder(t *testing.T) {
	expected := []string{
		"word.embedding.weight",
		"char.embedding.weight",
		"char.lstm.input.weight", "char.lstm.input.bias",
		"char.lstm.recurrent.0.weight", "char.lstm.recurrent.1.weight",
		"affix.embedding.weight",
		"lexicon.embedding.weight", "lexicon.bonus",
		"context.0.input.weight", "context.0.input.bias",
		"context.0.recurrent.0.weight", "context.0.recurrent.1.weight",
		"context.1.input.weight", "context.1.input.bias",
		"context.1.recurrent.0.weight", "context.1.recurrent.1.weight",
		"output.weight", "output.bias",
		"styles.embedding.weight", "styles.bias", "styles.offsets",
		"auxiliary.neighbour.0.weight", "auxiliary.neighbour.0.bias",
		"auxiliary.neighbour.1.weight", "auxiliary.neighbour.1.bias",
	}
	var actual []string
	for _, p := range fitSampleNetwork(t, Factored).parameters.All() {
		actual = append(actual, p.Name)
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("got parameters %q, expected %q", actual, expected)
	}
}

func TestAuxiliaryWeightIsOneOnlyInPaperRecipe(t *testing.T) {
	trainer := findTrainer(t, "lstm-word-char-aux")
	words := dataset.NewVocabulary([]string{"a"})
	a := architecture{buildEncoders: buildWordEncoder, hasFrequencyTask: true}
	for recipe, expected := range map[string]float32{"fast": 0.1, "paper": 1} {
		settings, err := trainer.ResolveSettings(tagger.Settings{"recipe": recipe})
		if err != nil {
			t.Fatal(err)
		}
		n := a.buildNetwork(&tagger.Header{Settings: settings, Words: words, Tags: words}, featureIndex{}, false)
		if actual := n.auxiliaryTasks[0].lossWeight; actual != expected {
			t.Errorf("recipe=%s: got loss weight %v, expected %v", recipe, actual, expected)
		}
	}
}
