package ensemble

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/tagbench/tagbench/crf"
	"github.com/tagbench/tagbench/crf/pruned"
	"github.com/tagbench/tagbench/hmm"
	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/neural"
	"github.com/tagbench/tagbench/tagger"
)

var (
	effortOption = tagger.Int("effort", 4, 1, 32,
		"number of neural taggers, each trained with its own seed; training time is proportional to it")
	classicalOption = tagger.Float("classical", 0.2, 0, 0.9,
		"total ensemble weight of crf-pruned, crf and hmm; 0 omits them")
)

// bestMemberTrainers lists the trainers of the members of the tagger "best".
var bestMemberTrainers = tagger.Catalog{neural.Factored, pruned.Trainer, crf.Trainer, hmm.Trainer}

// NewBest returns the trainer of the tagger "best".
func NewBest() *tagger.Trainer {
	options := []tagger.Option{effortOption.Option, classicalOption.Option, tagger.UseClusters.Option}
	return &tagger.Trainer{
		Name:          "best",
		Summary:       "the most accurate: weighted ensemble of several lstm-factored taggers, crf-pruned, crf and hmm",
		Revision:      4,
		Options:       slices.Concat(options, neural.Factored.Options),
		Probabilistic: true,
		Train:         trainBest,
		Decode:        decodeBest,
		EstimateCost:  estimateBestCost,
	}
}

// listBestMembers returns the members with non-zero weight, in descending order of training time.
func listBestMembers(settings tagger.Settings) []member {
	classicalWeight := classicalOption.In(settings)
	neuralCount := effortOption.In(settings)
	neuralMember := member{
		trainer:  neural.Factored,
		settings: tagger.Settings{},
		weight:   (1 - classicalWeight) / float64(neuralCount),
	}
	for _, option := range neural.Factored.Options {
		neuralMember.settings[option.Name] = settings[option.Name]
	}
	// The non-neural members have default settings, so they use every resource that is enabled for best.
	members := append(slices.Repeat([]member{neuralMember}, neuralCount),
		member{trainer: pruned.Trainer, weight: 0.5 * classicalWeight},
		member{trainer: crf.Trainer, weight: 0.25 * classicalWeight},
		member{trainer: hmm.Trainer, weight: 0.25 * classicalWeight},
	)
	return slices.DeleteFunc(members, func(m member) bool { return m.weight == 0 })
}

func estimateBestCost(settings tagger.Settings, size tagger.Size) (total tagger.Cost) {
	for _, m := range listBestMembers(settings) {
		cost := m.trainer.EstimateCost(m.settings, size)
		total.Seconds += cost.Seconds
		total.Bytes += cost.Bytes
	}
	return total
}

// best uses the arithmetic mean, which is as accurate as the geometric mean and stays
// calibrated, since its confidence is low where the members disagree.
type best struct{ weightedEnsemble }

func trainBest(ctx context.Context, t *tagger.Training) (tagger.Tagger, error) {
	members := listBestMembers(t.Settings)
	models, err := trainMembers(ctx, t, members, bestMemberTrainers)
	if err != nil {
		return nil, err
	}
	b := &best{weightedEnsemble{tags: t.Data.Tags.Items, models: models}}
	for _, m := range members {
		b.weights = append(b.weights, m.weight)
	}
	return b, nil
}

func (b *best) Encode(e *tagger.Encoder) {
	e.Int(len(b.models))
	for i, model := range b.models {
		e.Float64(b.weights[i])
		e.Bytes(model.MarshalMember())
	}
}

func decodeBest(d *tagger.Decoder, h *tagger.Header) (tagger.Tagger, error) {
	b := &best{weightedEnsemble{tags: h.Tags.Items}}
	var payloads [][]byte
	for remaining := d.Int(); remaining > 0 && d.Err() == nil; remaining-- {
		weight := d.Float64()
		d.Require(0 < weight && weight <= 1)
		b.weights = append(b.weights, weight)
		payloads = append(payloads, d.Bytes())
	}
	if !d.Require(len(payloads) > 0) {
		return nil, d.Err()
	}
	b.models = make([]*tagger.Model, len(payloads))
	errs := make([]error, len(payloads))
	parallel.For(runtime.GOMAXPROCS(0), len(payloads), func(_, i int) {
		i = len(payloads) - 1 - i // The non-neural members, which are stored last, take longest to decode.
		b.models[i], errs[i] = bestMemberTrainers.UnmarshalMember(payloads[i], h)
	})
	return b, cmp.Or(errs...)
}
