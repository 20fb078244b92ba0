package neural

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func TestEveryOptimiserFitsTrainingData(t *testing.T) {
	trainer := findTrainer(t, "lstm-word-char")
	for _, settings := range []tagger.Settings{
		{"recipe": "paper"},
		{"optimiser": "adam", "rate": "0.03"},
		{"optimiser": "rmsprop", "rate": "0.03", "schedule": "halving"},
		{"optimiser": "adagrad", "rate": "0.2", "schedule": "constant"},
	} {
		settings["epochs"] = "150"
		model := testutil.FitModel(t, trainer, tagger.Training{
			Data:     dataset.Index(sampleSentences),
			Settings: resolveSmallSettings(t, trainer, settings),
		})
		actual, err := model.Tag(t.Context(), dataset.ListWords(sampleSentences))
		if expected := sampleSentences[0].Tags; err != nil || !slices.Equal(actual[0], expected) {
			t.Errorf("%v: got tags %v and error %v, expected %v first", settings, actual, err, expected)
		}
	}
}

// fakeCheckpoint is an in-memory checkpoint. Call number failingSave of Save stores the state, then returns an error.
type fakeCheckpoint struct {
	state       []byte
	saveCount   int
	failingSave int
}

func (c *fakeCheckpoint) Save(encode func(*tagger.Encoder)) error {
	var e tagger.Encoder
	encode(&e)
	c.state = e.Data()
	c.saveCount++
	if c.saveCount == c.failingSave {
		return context.Canceled
	}
	return nil
}

func (c *fakeCheckpoint) Restore() *tagger.Decoder {
	if c.state == nil {
		return nil
	}
	return tagger.NewDecoder(c.state)
}

func TestResumedTrainingProducesIdenticalModel(t *testing.T) {
	for _, trainer := range Trainers() {
		task := tagger.Training{
			Data:     dataset.Index(slices.Repeat(sampleSentences, 10)),
			Settings: resolveSmallSettings(t, trainer, tagger.Settings{"epochs": "5"}),
		}
		expected := testutil.FitModel(t, trainer, task).Marshal()
		checkpoint := &fakeCheckpoint{failingSave: 2}
		task.Checkpoint = checkpoint
		if _, err := trainer.Fit(t.Context(), task); !errors.Is(err, context.Canceled) {
			t.Fatalf("%s: got error %v, expected %v", trainer.Name, err, context.Canceled)
		}
		if !bytes.Equal(testutil.FitModel(t, trainer, task).Marshal(), expected) {
			t.Errorf("%s: the resumed model differs from the uninterrupted model", trainer.Name)
		}
		if checkpoint.saveCount != 5 {
			t.Errorf("%s: got %d epochs in total, expected 5", trainer.Name, checkpoint.saveCount)
		}
	}
}

func TestEarlyStoppingRestoresBestEpoch(t *testing.T) {
	trainer := findTrainer(t, "lstm-word")
	checkpoint := &fakeCheckpoint{}
	settings := tagger.Settings{"epochs": "300", "patience": "60", "schedule": "constant", "rate": "0.02"}
	task := tagger.Training{
		Data: dataset.Index(sampleSentences),
		// The dev tags contradict the training tags, so training can only lower dev accuracy.
		Dev:        testutil.ParseSentences("the/N cat/D cats/D the/V hat/V", "a/V cat/V sat/N"),
		Settings:   resolveSmallSettings(t, trainer, settings),
		Checkpoint: checkpoint,
	}
	var actual, expected tagger.Encoder
	testutil.FitModel(t, trainer, task).Encode(&actual)
	if checkpoint.saveCount == 300 {
		t.Fatal("training ran all 300 epochs, expected early stopping")
	}
	bestEpoch := checkpoint.saveCount - 60
	settings["epochs"] = strconv.Itoa(bestEpoch)
	settings["patience"] = "0"
	reference := tagger.Training{Data: task.Data, Settings: resolveSmallSettings(t, trainer, settings)}
	testutil.FitModel(t, trainer, reference).Encode(&expected)
	if !bytes.Equal(actual.Data(), expected.Data()) {
		t.Errorf("the weights differ from those of epoch %d", bestEpoch)
	}
}

func TestLargeModelIsIndependentOfThreadCount(t *testing.T) {
	// These dimensions exceed the threshold for parallel matrix products.
	var sentences []dataset.Sentence
	for i := range 16 {
		line := fmt.Sprintf("w%d/A x%d/B %dy/A z/C %d/B", i, i*7, i*13, i*101)
		sentences = append(sentences, testutil.ParseSentences(line)...)
	}
	trainer := findTrainer(t, "lstm-blstm")
	task := tagger.Training{
		Data:     dataset.Index(sentences),
		Settings: tagger.Settings{"epochs": "1", "char-hidden": "200", "hidden": "70"},
	}
	expected := testutil.FitModel(t, trainer, task).Marshal()
	for _, threadCount := range []int{2, 5} {
		task.Threads = threadCount
		if !bytes.Equal(testutil.FitModel(t, trainer, task).Marshal(), expected) {
			t.Errorf("the model trained with %d threads differs from the single-threaded model", threadCount)
		}
	}
}
