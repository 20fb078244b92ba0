// Package ensemble implements the taggers "ensemble" and "best", which average their members' distributions.
package ensemble

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/tagger"
)

var membersOption = tagger.Text("members", "lstm-blstm,cnn-blstm", "the taggers to combine, separated by commas or +")

func parseMemberNames(settings tagger.Settings) []string {
	isSeparator := func(r rune) bool { return r == ',' || r == '+' || r == ' ' }
	return strings.FieldsFunc(membersOption.In(settings), isSeparator)
}

// New returns the trainer of the tagger "ensemble". listBuiltIn returns the fallback
// trainers for members that are missing from the decoder's catalog.
func New(listBuiltIn func() tagger.Catalog) *tagger.Trainer {
	return &tagger.Trainer{
		Name:          "ensemble",
		Summary:       "geometric mean of other taggers' distributions",
		Revision:      1,
		Options:       []tagger.Option{membersOption.Option},
		Probabilistic: true,
		ListMembers:   parseMemberNames,
		CheckSettings: func(settings tagger.Settings) error {
			if len(parseMemberNames(settings)) == 0 {
				return errors.New("option members is empty; expected at least one tagger name")
			}
			return nil
		},
		Train: func(_ context.Context, t *tagger.Training) (tagger.Tagger, error) {
			return newEnsemble(t.Header(), t.Members)
		},
		Decode: func(d *tagger.Decoder, h *tagger.Header) (tagger.Tagger, error) {
			trainers := slices.Concat(d.Catalog(), listBuiltIn()) // Find returns the first match.
			members := make([]*tagger.Model, len(parseMemberNames(h.Settings)))
			for i := range members {
				file := d.Bytes()
				err := d.Err()
				if err == nil {
					members[i], err = trainers.Unmarshal(file)
				}
				if err != nil {
					return nil, err
				}
			}
			return newEnsemble(h, members)
		},
		EstimateCost: func(_ tagger.Settings, size tagger.Size) tagger.Cost {
			return tagger.Cost{Seconds: 1e-5 * float64(size.Tokens), Bytes: taggingBytes}
		},
	}
}

// ensemble stores each member as a complete model file, because a study may
// configure different resources for each member.
type ensemble struct{ weightedEnsemble }

func newEnsemble(h *tagger.Header, members []*tagger.Model) (tagger.Tagger, error) {
	if names := parseMemberNames(h.Settings); len(members) != len(names) {
		return nil, fmt.Errorf("got %d trained members, expected %d: %s",
			len(members), len(names), strings.Join(names, ", "))
	}
	for _, member := range members {
		if !slices.Equal(member.Tags.Items, h.Tags.Items) {
			return nil, fmt.Errorf("member %s has different tag IDs (got %d tags, expected %d in the same order); "+
				"train it on the ensemble's training set",
				member.Kind, len(member.Tags.Items), len(h.Tags.Items))
		}
		if _, ok := member.Tagger.(tagger.ProbabilisticTagger); !ok {
			return nil, fmt.Errorf("member %s does not output tag probabilities; expected a probabilistic tagger",
				member.Kind)
		}
	}
	weights := slices.Repeat([]float64{1 / float64(len(members))}, len(members))
	return &ensemble{weightedEnsemble{tags: h.Tags.Items, geometric: true, models: members, weights: weights}}, nil
}

func (m *ensemble) Encode(e *tagger.Encoder) {
	for _, member := range m.models {
		e.Bytes(member.Marshal())
	}
}
