// Package neural implements the recurrent and convolutional taggers of Plank et al.
// (2016), as configured by Horsmann and Zesch (2017), and of Heigold et al. (2017).
//
// Each tagger consists of word encoders, BiLSTM context layers and an output layer.
// All are built from the layers of internal/nn and share one training loop.
package neural

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/tagger"
)

// baseRevision plus an architecture's revisionOffset is its Trainer.Revision.
const baseRevision = 3

// Factored is tagbench's own neural tagger; the tagger best is an ensemble that includes several.
// It converges in fewer updates than the published architectures, and overfits a small corpus if trained longer.
var Factored = newTrainer(
	"lstm-factored", "two BiLSTM layers over words, characters and affixes, with a factored output layer",
	architecture{
		buildEncoders:  buildWordAndCharEncoders,
		hasAffixes:     true,
		hasResiduals:   true,
		defaultEpochs:  13,
		minUpdates:     300,
		revisionOffset: 1,
	},
	[]tagger.Option{
		wordDim.WithDefault(64), charDim.WithDefault(48), charHiddenSize.Option, affixDim.Option,
		hiddenSize.WithDefault(128), layerCount.WithDefault(2),
		factorTags.WithDefault(true), styleCount.WithDefault(2), neighbourLossWeight.WithDefault(0.3),
		algorithm.Option, learningRate.WithDefault(0.008),
		dropoutRate.Option, wordDropoutAlpha.WithDefault(2), charDropoutRate.WithDefault(0.03),
		maskingRate.WithDefault(0.1), replacementRate.WithDefault(0.2), labelSmoothing.WithDefault(0.02),
		earlyStoppingEpochs.Option, tagger.UseVectors.Option,
	})

// Trainers returns the trainers of all neural taggers.
func Trainers() tagger.Catalog {
	return tagger.Catalog{
		newPlankTrainer("lstm-word", "BiLSTM over word embeddings (Horsmann and Zesch's Word)",
			architecture{buildEncoders: buildWordEncoder},
			wordDim.Option, wordDropoutAlpha.Option, tagger.UseVectors.Option),
		newPlankTrainer("lstm-char", "BiLSTM over a character BiLSTM (their Char)",
			architecture{buildEncoders: buildCharEncoder},
			charDim.Option, charHiddenSize.Option, tagger.UseVectors.WithDefault(tagger.ResourceOff)),
		newPlankTrainer("lstm-word-char", "BiLSTM over word embeddings and a character BiLSTM (their Word-Char)",
			architecture{buildEncoders: buildWordAndCharEncoders},
			wordDim.Option, wordDropoutAlpha.Option, charDim.Option, charHiddenSize.Option, tagger.UseVectors.Option),
		newPlankTrainer("lstm-word-char-aux",
			"lstm-word-char with an auxiliary loss on the next word's frequency (their Word-Char+)",
			architecture{buildEncoders: buildWordAndCharEncoders, hasFrequencyTask: true},
			wordDim.Option, wordDropoutAlpha.Option, charDim.Option, charHiddenSize.Option,
			frequencyLossWeight.Option, tagger.UseVectors.Option),
		newHeigoldTrainer("lstm-blstm", "two BiLSTM layers over a deep character LSTM (Heigold et al.)",
			architecture{buildEncoders: buildStackedLSTMEncoder, hasResiduals: true, defaultEpochs: 10},
			charDim.WithDefault(128), charHiddenSize.WithDefault(1024), charUpperSize.Option,
			hiddenSize.WithDefault(256), layerCount.WithDefault(2),
			algorithm.WithDefault(string(nn.RMSProp)), learningRate.WithDefault(0.005),
			dropoutRate.WithDefault(0.4), labelSmoothing.Option),
		newHeigoldTrainer("cnn-blstm",
			"two BiLSTM layers over Kim et al.'s character CNN with highway layers (Heigold et al.)",
			architecture{buildEncoders: buildKimEncoder, defaultEpochs: 12},
			charDim.WithDefault(15), maxFilterWidth.Option, filtersPerWidth.Option, maxFilterCount.Option,
			highwayCount.Option,
			hiddenSize.WithDefault(256), layerCount.WithDefault(2),
			algorithm.WithDefault(string(nn.RMSProp)), learningRate.WithDefault(0.006),
			dropoutRate.WithDefault(0.3), labelSmoothing.Option),
		newHeigoldTrainer("blstm-blstm", "one BiLSTM layer over a character BiLSTM, as in JNN (Ling et al.)",
			architecture{buildEncoders: buildLingEncoder, hasMergeLayer: true, defaultEpochs: 12},
			charDim.WithDefault(50), charHiddenSize.WithDefault(150), wordDim.WithDefault(50),
			hiddenSize.WithDefault(150), layerCount.Option,
			algorithm.Option, learningRate.Option, dropoutRate.WithDefault(0.2), labelSmoothing.Option),
		newHeigoldTrainer("cnn-birnn-crf", "CRF over a BiLSTM over a character CNN and word embeddings (Labeau et al.)",
			architecture{buildEncoders: buildLabeauEncoders, hasCRF: true, defaultEpochs: 10},
			charDim.Option, maxFilterWidth.WithDefault(5), maxFilterCount.Option,
			wordDim.WithDefault(200), wordDropoutAlpha.Option,
			hiddenSize.WithDefault(200), layerCount.Option,
			algorithm.Option, learningRate.WithDefault(0.004), dropoutRate.Option),
		Factored,
	}
}

// newPlankTrainer calls newTrainer with the options and defaults common to the taggers of Plank et al.
func newPlankTrainer(name, summary string, a architecture, options ...tagger.Option) *tagger.Trainer {
	a.defaultEpochs = 10
	return newTrainer(name, summary, a, slices.Concat(options, []tagger.Option{
		hiddenSize.Option, layerCount.Option, newRecipeOption(options),
		algorithm.Option, learningRate.Option, dropoutRate.Option, labelSmoothing.Option, earlyStoppingEpochs.Option,
	}))
}

// newHeigoldTrainer calls newTrainer with the options common to the taggers that Heigold et al. compare.
func newHeigoldTrainer(name, summary string, a architecture, options ...tagger.Option) *tagger.Trainer {
	options = append(options, earlyStoppingEpochs.WithDefault(5), tagger.UseVectors.WithDefault(tagger.ResourceOff))
	return newTrainer(name, summary, a, options)
}

// newTrainer returns the trainer for architecture a, with options followed by those common to all neural taggers.
func newTrainer(name, summary string, a architecture, options []tagger.Option) *tagger.Trainer {
	a.minUpdates = cmp.Or(a.minUpdates, defaultMinUpdates)
	epochOption := epochCount.Option
	epochOption.Help += fmt.Sprintf("; auto is %d or, with batch=auto, more if needed to reach %d updates",
		a.defaultEpochs, a.minUpdates)
	return &tagger.Trainer{
		Name:          name,
		Summary:       summary,
		Revision:      baseRevision + a.revisionOffset,
		Probabilistic: true,
		Options: append(options, epochOption, batchSize.Option, learningRateDecay.Option, noiseStdDev.Option,
			quantised.Option, tagger.UseLexicon.Option),
		Train:        a.trainNetwork,
		Decode:       a.decodeNetwork,
		EstimateCost: a.estimateCost,
	}
}
