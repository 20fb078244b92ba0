package ensemble

import (
	"bytes"
	"errors"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

// failingCheckpoint keeps the last state in memory, and fails after remainingSaves calls of Save.
type failingCheckpoint struct {
	state          []byte
	remainingSaves int
}

var errSaveLimit = errors.New("save limit exceeded")

func (c *failingCheckpoint) Save(encode func(*tagger.Encoder)) error {
	c.remainingSaves--
	if c.remainingSaves < 0 {
		return errSaveLimit
	}
	var e tagger.Encoder
	encode(&e)
	c.state = e.Data()
	return nil
}

func (c *failingCheckpoint) Restore() *tagger.Decoder {
	if c.state == nil {
		return nil
	}
	return tagger.NewDecoder(c.state)
}

func TestBestResumesToTheSameModel(t *testing.T) {
	trainer := NewBest()
	training := tagger.Training{
		Data: dataset.Index(synth.Generate(2, 20, 500)),
		Settings: tagger.Settings{
			"effort": "2", "epochs": "2", "char-dim": "8", "char-hidden": "8",
			"word-dim": "8", "affix-dim": "8", "hidden": "8",
		},
		Seed: 1,
	}
	expected := testutil.FitModel(t, trainer, training).Marshal()
	checkpoint := &failingCheckpoint{}
	training.Checkpoint = checkpoint
	// Each attempt permits one Save call, so training completes only if it resumes from the last checkpoint.
	const maxAttempts = 50
	for attempt := range maxAttempts {
		checkpoint.remainingSaves = 1
		training.Threads = 1 + attempt%2
		model, err := trainer.Fit(t.Context(), training)
		if errors.Is(err, errSaveLimit) {
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		if attempt < 4 {
			t.Errorf("training finished at attempt %d, expected at least 4", attempt)
		}
		if !bytes.Equal(model.Marshal(), expected) {
			t.Error("the resumed model differs from the uninterrupted one")
		}
		return
	}
	t.Errorf("training did not finish in %d attempts", maxAttempts)
}
