package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func newSentence(words, tags string) dataset.Sentence {
	return dataset.Sentence{Words: strings.Fields(words), Tags: strings.Fields(tags)}
}

func TestTrainersAcceptDegenerateCorpora(t *testing.T) {
	plain := []dataset.Sentence{newSentence("the cat sat", "D N V"), newSentence("a dog ran far", "D N V A")}
	corpora := map[string][]dataset.Sentence{
		"no digits or capitals": plain,
		"only capitals":         {newSentence("THE CAT", "D N"), newSentence("A DOG", "D N")},
		"only digits":           {newSentence("1 2", "A B"), newSentence("3 4", "B A")},
		"no rare words":         slices.Repeat(plain, 12),
		"one tag":               {newSentence("a b c", "X X X"), newSentence("d a", "X X")},
		"one word":              {newSentence("_ _ _", "A B C"), newSentence("_ _", "C A")},
		"one sentence":          plain[:1],
		"one token":             {newSentence("a", "X")},
		"one-word sentences": {
			newSentence("a", "X"), newSentence("b", "Y"), newSentence("a", "Y"), newSentence("c", "Z"),
		},
	}
	for _, trainer := range All() {
		for name, sentences := range corpora {
			t.Run(trainer.Name+"/"+name, func(t *testing.T) {
				model := reloadModel(t, testutil.FitModel(t, trainer, prepareTraining(t, trainer, sentences)))
				text := slices.Concat(edgeCaseText, dataset.ListWords(sentences[:1]))
				s := taggerFixture{trainer: trainer, model: model, text: text}
				s.tags = tagAndValidate(t, model, s.text)
				s.testDistributions(t)
			})
		}
	}
}

// A file without blank lines is read as one long sentence.
func TestTrainersAcceptLongSentence(t *testing.T) {
	cycle := newSentence("the cat sat down .", "D N V A P")
	long := dataset.Sentence{Words: slices.Repeat(cycle.Words, 2000), Tags: slices.Repeat(cycle.Tags, 2000)}
	for _, trainer := range All() {
		t.Run(trainer.Name, func(t *testing.T) {
			s := taggerFixture{trainer: trainer, text: [][]string{long.Words}}
			s.model = testutil.FitModel(t, trainer, prepareTraining(t, trainer, []dataset.Sentence{long}))
			s.tags = tagAndValidate(t, s.model, s.text)
			s.testDistributions(t)
		})
	}
}

// measureAccuracy trains the named tagger on train with default settings, and returns its accuracy on test.
func measureAccuracy(t *testing.T, name string, train, test []dataset.Sentence) eval.Accuracy {
	t.Helper()
	trainer, err := All().Find(name)
	testutil.RequireNoError(t, err)
	model := testutil.FitModel(t, trainer, tagger.Training{Data: dataset.Index(train), Seed: 1})
	var accuracy eval.Accuracy
	for i, tags := range tagAndValidate(t, model, dataset.ListWords(test)) {
		accuracy.Add(test[i], tags, model.Words)
	}
	return accuracy
}

func TestHMMsExceedBaselineOOVAccuracy(t *testing.T) {
	for _, language := range synth.GenerateDemoLanguages(1) {
		train := language.Sentences[100:]
		test := language.Sentences[:100]
		minimum := measureAccuracy(t, "baseline", train, test).OOV.Percent() + 10
		for _, name := range []string{"tnt", "hmm"} {
			if got := measureAccuracy(t, name, train, test).OOV.Percent(); got < minimum {
				t.Errorf("%s on %s: OOV accuracy = %.1f%%, expected at least %.1f%%", name, language.Name, got, minimum)
			}
		}
	}
}

func readSplit(t *testing.T, split string) (train, test []dataset.Sentence) {
	t.Helper()
	readPart := func(part string) []dataset.Sentence {
		path := testutil.GetRealDataPath(t, "splits/"+split+"."+part+".tsv.gz")
		c, err := corpus.Read(t.Context(), corpus.Options{}, path)
		testutil.RequireNoError(t, err)
		return c.Sentences
	}
	return readPart("train"), readPart("test")
}

// The reference accuracies are those of HunPos and MarMoT with their defaults.
func TestAccuracyMatchesReferenceTaggers(t *testing.T) {
	splits := []string{"nl-alpino", "pt-macmorpho", "en-brown", "hu-ud13", "sk-multext", "tr-ud13"}
	for name, reference := range map[string][]float64{
		"hmm": {92.85, 92.68, 92.16, 71.85, 85.54, 82.96},
	} {
		t.Run(name, func(t *testing.T) {
			totalDifference := 0.0
			for i, split := range splits {
				train, test := readSplit(t, split)
				got := measureAccuracy(t, name, train, test)
				t.Logf("%s: %.2f, OOV %.2f", split, got.All.Percent(), got.OOV.Percent())
				totalDifference += got.All.Percent() - reference[i]
				if got.All.Percent() < reference[i]-0.7 {
					t.Errorf("%s: expected at most 0.7 points below the reference accuracy %.2f", split, reference[i])
				}
			}
			if mean := totalDifference / float64(len(splits)); mean < -0.1 {
				t.Errorf("mean difference from the reference = %.2f, expected at least -0.1", mean)
			}
		})
	}
}

func TestHMMReachesTargetAccuracyOnFullBrown(t *testing.T) {
	train, test := readSplit(t, "en-brown-full")
	if got := measureAccuracy(t, "hmm", train, test).All.Percent(); got < 96.3 {
		t.Errorf("accuracy = %.2f, expected at least 96.3", got)
	}
}
