package crf

import (
	"bytes"
	"slices"
	"strconv"
	"testing"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func fitModel(t testing.TB, sentences []dataset.Sentence, training tagger.Training) *tagger.Model {
	t.Helper()
	training.Data = dataset.Index(sentences)
	return testutil.FitModel(t, Trainer, training)
}

func measureAccuracy(t *testing.T, m *tagger.Model, test []dataset.Sentence) (a eval.Accuracy) {
	t.Helper()
	tagged, err := m.Tag(t.Context(), dataset.ListWords(test))
	if err != nil {
		t.Fatal(err)
	}
	for i, sentence := range test {
		a.Add(sentence, tagged[i], m.Words)
	}
	return a
}

func generateSplit() (train, test []dataset.Sentence) {
	sentences := synth.Generate(1, 60, 6000)
	return sentences[:len(sentences)/2], sentences[len(sentences)/2:]
}

func TestNGramsAndResourcesImproveOOVAccuracy(t *testing.T) {
	train, test := generateSplit()
	all := dataset.Index(slices.Concat(train, test))
	lexicon := dataset.Lexicon{}
	clusters := tagger.Clusters{}
	for token, id := range all.WordIDs {
		word := all.Words.Items[id]
		tag := all.TagIDs[token]
		lexicon[word] = append(lexicon[word], all.Tags.Items[tag])
		clusters[word] = strconv.FormatInt(int64(256+tag), 2)
	}
	wordsOnly := tagger.Settings{"ngrams": "0"}
	without := measureAccuracy(t, fitModel(t, train, tagger.Training{Settings: wordsOnly}), test).OOV.Percent()
	for name, training := range map[string]tagger.Training{
		"n-grams":  {},
		"lexicon":  {Settings: wordsOnly, Resources: tagger.Resources{Lexicon: lexicon}},
		"clusters": {Settings: wordsOnly, Resources: tagger.Resources{Clusters: clusters}},
	} {
		restored, err := tagger.Catalog{Trainer}.Unmarshal(fitModel(t, train, training).Marshal())
		if err != nil {
			t.Fatal(err)
		}
		if with := measureAccuracy(t, restored, test).OOV.Percent(); !(with > without+10) {
			t.Errorf("OOV accuracy is %.1f with %s and %.1f without", with, name, without)
		}
	}
}

func TestTrainingWithoutSentenceBoundariesRetainsAccuracy(t *testing.T) {
	train, test := generateSplit()
	var joined dataset.Sentence
	for _, sentence := range train {
		joined.Words = append(joined.Words, sentence.Words...)
		joined.Tags = append(joined.Tags, sentence.Tags...)
	}
	got := measureAccuracy(t, fitModel(t, []dataset.Sentence{joined}, tagger.Training{}), test).All.Percent()
	if expected := measureAccuracy(t, fitModel(t, train, tagger.Training{}), test).All.Percent(); got < expected-5 {
		t.Errorf("accuracy is %.1f without sentence boundaries and %.1f with them", got, expected)
	}
}

// recordingCheckpoint is an in-memory checkpoint that records every saved state.
type recordingCheckpoint struct{ states [][]byte }

func (checkpoint *recordingCheckpoint) Save(encode func(*tagger.Encoder)) error {
	var e tagger.Encoder
	encode(&e)
	checkpoint.states = append(checkpoint.states, e.Data())
	return nil
}

func (checkpoint *recordingCheckpoint) Restore() *tagger.Decoder {
	if len(checkpoint.states) == 0 {
		return nil
	}
	return tagger.NewDecoder(checkpoint.states[len(checkpoint.states)-1])
}

func TestResumedTrainingProducesIdenticalModel(t *testing.T) {
	train, _ := generateSplit()
	checkpoint := &recordingCheckpoint{}
	initialProgress := -1.0
	training := tagger.Training{Settings: tagger.Settings{"epochs": "4"}, Checkpoint: checkpoint}
	uninterrupted := fitModel(t, train, training)
	checkpoint.states = checkpoint.states[:2]
	training.Progress = func(fraction float64) {
		if initialProgress < 0 {
			initialProgress = fraction
		}
	}
	resumed := fitModel(t, train, training)
	if initialProgress != 0.5 || !bytes.Equal(resumed.Marshal(), uninterrupted.Marshal()) {
		t.Errorf("resumed at progress %v, expected 0.5 and an identical model", initialProgress)
	}
}

func FuzzDecode(f *testing.F) {
	m := fitModel(f, synth.Generate(1, 12, 30), tagger.Training{Settings: tagger.Settings{"ngrams": "10"}})
	var e tagger.Encoder
	m.Encode(&e)
	f.Add(e.Data())
	f.Add(e.Data()[:len(e.Data())/2])
	f.Fuzz(func(t *testing.T, data []byte) {
		if restored, err := decodeModel(tagger.NewDecoder(data), &m.Header); err == nil {
			if tagged, _ := restored.Tag(t.Context(), [][]string{m.Words.Items}); slices.Contains(tagged[0], "") {
				t.Error("got an empty tag, expected a tag for every word")
			}
		}
	})
}

func TestAccuracyMatchesCRFsuite(t *testing.T) {
	readSplit := func(name string) []dataset.Sentence {
		c, err := corpus.Read(t.Context(), corpus.Options{}, testutil.GetRealDataPath(t, "splits/"+name+".tsv.gz"))
		if err != nil {
			t.Fatal(err)
		}
		return c.Sentences
	}
	// Accuracies of CRFsuite with L-BFGS, c2 = 0.1, window radius 1 and 750 n-grams.
	for split, reference := range map[string]float64{"nl-alpino": 91.78, "pt-macmorpho": 93.14, "en-brown": 91.67} {
		m := fitModel(t, readSplit(split+".train"), tagger.Training{Seed: 1})
		a := measureAccuracy(t, m, readSplit(split+".test"))
		t.Logf("%s: %.2f, OOV %.2f", split, a.All.Percent(), a.OOV.Percent())
		if a.All.Percent() < reference-0.1 {
			t.Errorf("%s: accuracy is %.2f, expected at least CRFsuite's %.2f - 0.1", split, a.All.Percent(), reference)
		}
	}
}
