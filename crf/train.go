package crf

import (
	"context"
	"slices"

	"github.com/tagbench/tagbench/features"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/tagger"
)

const (
	// initialTransitionWeight is above the lower bound of 0, so that a weight can decrease.
	initialTransitionWeight = 2
	// initialAccumulator damps AdaGrad updates while a weight's gradients are small.
	initialAccumulator = 0.3
	// sparseRateMultiplier raises the learning rate of sparse rows, which mostly
	// belong to rare words and receive few updates.
	sparseRateMultiplier = 3
)

func trainModel(ctx context.Context, t *tagger.Training) (tagger.Tagger, error) {
	m, data := initialiseModel(t)
	optimiser := newAdaGrad(m)
	completedEpochs := 0
	if d := t.Checkpoint.Restore(); d != nil {
		completedEpochs = optimiser.decodeCheckpoint(d)
		if d.Err() != nil {
			return nil, d.Err()
		}
	}
	g := newGradient(m, data, float32(margin.In(t.Settings)))
	epochCount := epochs.In(t.Settings)
	initialRate := learningRate.In(t.Settings)
	for epoch := completedEpochs; epoch < epochCount; epoch++ {
		batches := data.makeBatches(random.New(t.Seed, "crf epoch", epoch))
		for i, batch := range batches {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			progress := (float64(epoch) + float64(i)/float64(len(batches))) / float64(epochCount)
			if i%64 == 0 {
				t.Progress(progress)
			}
			g.computeBatch(batch)
			optimiser.updateWeights(g, float32(initialRate*(1-progress)))
		}
		if err := t.Checkpoint.Save(func(e *tagger.Encoder) { optimiser.encodeCheckpoint(e, epoch+1) }); err != nil {
			return nil, err
		}
	}
	t.Progress(1)
	return m, nil
}

// initialiseModel returns a model with initial weights for t.Data, and the indexed training set.
func initialiseModel(t *tagger.Training) (*model, *trainingSet) {
	header := t.Header()
	m := newModel(header, features.New(header))
	data := newTrainingSet(t.Data, m.extractor)
	m.attributeTags, m.bigrams = data.collectSeenTags()
	m.emissions = newWeightTable(m.attributeTags, len(m.tags))
	m.emissions.weights = make([]float32, m.emissions.weightCount())
	m.transitions = slices.Repeat([]float32{initialTransitionWeight}, len(m.bigrams.Values))
	return m, data
}

// adaGrad holds one accumulator per weight. For gradient g, an update is
//
//	accumulator += g²
//	weight      −= rate·g / √accumulator
type adaGrad struct {
	model                                 *model
	emissions, transitions, lexiconWeight []float32
}

func newAdaGrad(m *model) *adaGrad {
	newAccumulators := func(n int) []float32 { return slices.Repeat([]float32{initialAccumulator}, n) }
	return &adaGrad{
		model:         m,
		emissions:     newAccumulators(len(m.emissions.weights)),
		transitions:   newAccumulators(len(m.transitions)),
		lexiconWeight: newAccumulators(1),
	}
}

// updateWeights applies g and clamps the transition weights to [0, maxTransitionWeight].
func (a *adaGrad) updateWeights(g *gradient, rate float32) {
	m := a.model
	for row, rowGradient := range g.iterateEmissionGradients {
		rowRate := rate
		if !row.isDense() {
			rowRate *= sparseRateMultiplier
		}
		kernel.ApplyAdaGradStep(m.emissions.weights[row.offset:], a.emissions[row.offset:], rowGradient, rowRate)
	}
	kernel.ApplyAdaGradStep(m.transitions, a.transitions, g.transitions, rate)
	for bigram, weight := range m.transitions {
		if weight < 0 {
			m.transitions[bigram] = 0
		} else if weight > maxTransitionWeight {
			m.transitions[bigram] = maxTransitionWeight
		}
	}
	kernel.ApplyAdaGradStep(m.lexiconWeight[:], a.lexiconWeight, g.lexiconWeight[:], rate)
}

func (a *adaGrad) encodeCheckpoint(e *tagger.Encoder, completedEpochs int) {
	a.model.encodeWeights(e)
	for _, accumulators := range [][]float32{a.emissions, a.transitions, a.lexiconWeight} {
		e.Float32s(accumulators)
	}
	e.Int(completedEpochs)
}

// decodeCheckpoint restores the weights and accumulators.
func (a *adaGrad) decodeCheckpoint(d *tagger.Decoder) (completedEpochs int) {
	a.model.decodeWeights(d)
	for _, accumulators := range [][]float32{a.emissions, a.transitions, a.lexiconWeight} {
		saved := d.Float32s()
		d.Require(len(saved) == len(accumulators))
		copy(accumulators, saved)
	}
	return d.Int()
}
