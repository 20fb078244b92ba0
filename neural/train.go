package neural

import (
	"context"
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/tagger"
)

const (
	// maxExampleLength bounds a batch's memory: a longer sentence is split into several examples.
	maxExampleLength = 200
	// Without dev data, early stopping holds out 1/heldOutDivisor of the training
	// sentences, up to maxHeldOutSentences.
	heldOutDivisor      = 20
	maxHeldOutSentences = 1000
	// largeNetworkWeightCount is the matrix weight count above which training
	// lowers peak RSS at the cost of more page faults.
	largeNetworkWeightCount = 4 << 20
	// learningRateHalfLife is ten epochs of TIGER, in updates: the halving interval of Heigold et al.
	learningRateHalfLife = 25_000
)

// The names of the random streams. Changing one changes the trained models.
const (
	heldOutStream        = "held-out sentences"
	shuffleStream        = "order"
	regularisationStream = "disturbance"
)

// trainingRun is the state of the training loop, which all architectures share.
type trainingRun struct {
	*tagger.Training
	network   *network
	optimiser *nn.Optimiser
	plan      batchPlan
	examples  []example
	replacer  tokenReplacer
	// devSentences is the validation set for early stopping. It is empty if early stopping is disabled.
	devSentences []dataset.Sentence

	// A checkpoint holds the following fields and the optimiser's buffers.
	completedEpochs  int
	bestEpoch        int
	bestCorrectCount int
	// bestWeights is the concatenated parameter values after bestEpoch.
	bestWeights []float32
}

func (a architecture) trainNetwork(ctx context.Context, task *tagger.Training) (tagger.Tagger, error) {
	r := newTrainingRun(a, task)
	if err := r.restoreCheckpoint(); err != nil {
		return nil, err
	}
	compute := nn.NewContext(r.Threads)
	compute.SetReleaseOnGrow(r.network.parameters.CountMatrixWeights() > largeNetworkWeightCount)
	if err := r.runEpochs(ctx, compute); err != nil {
		return nil, err
	}
	r.restoreBestWeights()
	// Free the training state before quantisation allocates a second network.
	r.optimiser = nil
	r.network.parameters.FinishTraining()
	compute.ReleaseMemory()
	if quantised.In(r.Settings) {
		r.network = a.quantiseNetwork(task.Header(), r.network)
	}
	r.network.refreshCaches(r.Threads, false)
	return r.network, nil
}

func newTrainingRun(a architecture, task *tagger.Training) *trainingRun {
	s := task.Settings
	header := task.Header()
	r := &trainingRun{Training: task, network: a.buildNetwork(header, a.buildFeatureIndex(header), false)}
	r.splitData(a)
	r.replacer = newTokenReplacer(r.examples, task.Data.Tags.Len(), replacementRate.In(s))
	r.network.parameters.Initialise(task.Seed)
	r.optimiser = nn.NewOptimiser(&r.network.parameters, nn.Algorithm(algorithm.In(s)), nn.LearningRateSchedule{
		Decay:     nn.Decay(learningRateDecay.In(s)),
		PeakRate:  learningRate.In(s),
		StepCount: r.plan.countUpdates(),
		HalfLife:  learningRateHalfLife,
	})
	return r
}

// splitData sets examples, plan and devSentences.
func (r *trainingRun) splitData(a architecture) {
	r.setExamples(a, nil)
	// With at most minEpochs epochs, early stopping cannot select an earlier one, so no sentence is held out.
	if earlyStoppingEpochs.In(r.Settings) == 0 || r.plan.epochCount <= r.plan.minEpochs {
		return
	}
	if len(r.Dev) > 0 {
		r.devSentences = r.Dev
		return
	}
	heldOutCount := min(r.Data.Len()/heldOutDivisor, maxHeldOutSentences)
	heldOut := map[int]bool{}
	for _, index := range random.New(r.Seed, heldOutStream).Perm(r.Data.Len())[:heldOutCount] {
		heldOut[index] = true
		words, tags := r.Data.Sentence(index)
		r.devSentences = append(r.devSentences, dataset.Sentence{
			Words: lookUpItems(r.Data.Words, words),
			Tags:  lookUpItems(r.Data.Tags, tags),
		})
	}
	r.setExamples(a, heldOut)
}

// setExamples sets examples to the training sentences whose index is not in heldOut, and plans their batches.
func (r *trainingRun) setExamples(a architecture, heldOut map[int]bool) {
	r.examples = r.examples[:0]
	for index := range r.Data.Len() {
		if heldOut[index] {
			continue
		}
		words, tags := r.Data.Sentence(index)
		for start := 0; start < len(words); start += maxExampleLength {
			end := min(start+maxExampleLength, len(words))
			r.examples = append(r.examples, example{words[start:end], tags[start:end]})
		}
	}
	r.plan = a.planBatches(r.Settings, len(r.examples), countTokens(r.examples))
}

func lookUpItems(vocabulary *dataset.Vocabulary, ids []int32) []string {
	items := make([]string, len(ids))
	for i, id := range ids {
		items[i] = vocabulary.Items[id]
	}
	return items
}

// runEpochs trains until the last epoch or early stopping, with a checkpoint after each epoch.
func (r *trainingRun) runEpochs(ctx context.Context, compute *nn.Context) error {
	r.network.refreshCaches(r.Threads, true)
	for r.completedEpochs < r.plan.epochCount && !r.shouldStopEarly() {
		if err := r.runEpoch(ctx, compute); err != nil {
			return err
		}
		r.completedEpochs++
		if err := r.updateBestWeights(ctx); err != nil {
			return err
		}
		if err := r.Checkpoint.Save(r.encodeCheckpoint); err != nil {
			return err
		}
	}
	return nil
}

func (r *trainingRun) runEpoch(ctx context.Context, compute *nn.Context) error {
	shuffled := slices.Clone(r.examples)
	random.New(r.Seed, shuffleStream, r.completedEpochs).Shuffle(len(shuffled), func(i, j int) {
		shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
	})
	step := r.completedEpochs * r.plan.batchesPerEpoch
	for _, examples := range r.plan.splitBatches(shuffled) {
		if err := ctx.Err(); err != nil {
			return err
		}
		compute.Reset(random.New(r.Seed, regularisationStream, step))
		r.replacer.replaceTokens(compute, examples)
		r.network.backpropagateLoss(compute, examples)
		if err := r.optimiser.UpdateParameters(step, r.plan.getGradientDivisor(examples), r.Threads); err != nil {
			return fmt.Errorf("%w; decrease option rate (current value %g)", err, learningRate.In(r.Settings))
		}
		r.network.refreshCaches(r.Threads, true)
		step++
		r.Progress(float64(step) / float64(r.plan.countUpdates()))
	}
	return nil
}
