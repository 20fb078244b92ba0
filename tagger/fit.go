package tagger

import (
	"context"
	"fmt"

	"github.com/tagbench/tagbench/internal/fingerprint"
	"github.com/tagbench/tagbench/internal/nfc"
)

// Fit trains a model. Only training.Data is required: Fit resolves the settings,
// and passes the trainer only the resources that they enable. Words and tags
// are normalised to NFC, without modifying the caller's data.
func (t *Trainer) Fit(ctx context.Context, training Training) (*Model, error) {
	if training.Data == nil || len(training.Data.WordIDs) == 0 {
		return nil, fmt.Errorf("%s: training data is empty; expected at least 1 token", t.Name)
	}
	var err error
	if training.Settings, err = t.ResolveSettings(training.Settings); err != nil {
		return nil, err
	}
	if training.Resources, err = training.Resources.selectEnabledResources(training.Settings); err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	training.Data = nfc.NormaliseIndexed(training.Data)
	training.Dev = nfc.NormaliseSentences(training.Dev)
	training.Resources = training.Resources.normalise()
	training.Threads = max(training.Threads, 1)
	if training.Progress == nil {
		training.Progress = func(float64) {}
	}
	if training.Checkpoint == nil {
		training.Checkpoint = nopCheckpoint{}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	trained, err := t.Train(ctx, &training)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	header := training.Header()
	header.Kind = t.Name
	header.TrainFingerprint = fingerprint.FromIndexed(training.Data)
	header.DevFingerprint = fingerprint.FromSentences(training.Dev, training.Data.Words)
	return &Model{Header: *header, Tagger: trained}, nil
}

// Header returns the header that Trainer.Decode will receive for the tagger being
// trained, so that training and decoding can share a constructor.
func (t *Training) Header() *Header {
	return &Header{Settings: t.Settings, Words: t.Data.Words, Tags: t.Data.Tags, Resources: t.Resources}
}

// nopCheckpoint is a Checkpoint that stores nothing.
type nopCheckpoint struct{}

func (nopCheckpoint) Save(func(*Encoder)) error { return nil }
func (nopCheckpoint) Restore() *Decoder         { return nil }
