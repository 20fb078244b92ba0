package neural

import (
	"maps"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

// sampleSentences contains repeated words, shared prefixes and suffixes, and words that are prefixes of others.
var sampleSentences = testutil.ParseSentences("the/D cat/N cats/V the/D hat/N", "hats/N", "a/D cat/N sat/V")

func findTrainer(t *testing.T, name string) *tagger.Trainer {
	t.Helper()
	trainer, err := Trainers().Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return trainer
}

func fitNetwork(t *testing.T, trainer *tagger.Trainer, task tagger.Training) *network {
	t.Helper()
	return testutil.FitModel(t, trainer, task).Tagger.(*network)
}

// resolveSmallSettings resolves overrides and small layer dimensions, which differ
// so that shape errors are detected. It ignores options that trainer does not declare.
func resolveSmallSettings(t *testing.T, trainer *tagger.Trainer, overrides tagger.Settings) tagger.Settings {
	t.Helper()
	candidates := tagger.Settings{
		"word-dim": "6", "affix-dim": "3", "char-dim": "4", "char-hidden": "9", "char-upper": "7",
		"hidden": "5", "filters": "5", "max-filters": "8", "window": "3",
	}
	maps.Copy(candidates, overrides)
	supported := tagger.Settings{}
	for _, option := range trainer.Options {
		if value, isSet := candidates[option.Name]; isSet {
			supported[option.Name] = value
		}
	}
	settings, err := trainer.ResolveSettings(supported)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

// newSampleResources returns a lexicon and pretrained vectors for some words of sampleSentences.
func newSampleResources() tagger.Resources {
	return tagger.Resources{
		Lexicon: dataset.Lexicon{"cat": {"N", "V", "unseen"}, "the": {"D"}},
		Vectors: &tagger.Vectors{
			Words:  dataset.NewVocabulary([]string{"cat", "hat"}),
			Dim:    2,
			Values: []float32{1, 2, 3, -1},
		},
	}
}

// resumeTraining adds uniform noise in ±noiseRange to an unquantised network and reallocates its gradients.
func resumeTraining(n *network, noiseRange float64) {
	for _, p := range n.parameters.All() {
		p.InitRange = noiseRange
	}
	n.parameters.Initialise(1)
	n.refreshCaches(1, true)
}
