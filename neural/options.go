package neural

import (
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/tagger"
)

// maxDim is the upper bound of every layer dimension.
const maxDim = 4096

// The options that determine a network's structure.
var (
	wordDim        = tagger.Int("word-dim", 128, 1, maxDim, "word embedding dimension")
	charDim        = tagger.Int("char-dim", 100, 1, maxDim, "character embedding dimension")
	charHiddenSize = tagger.Int("char-hidden", 100, 1, maxDim, "hidden size of the character LSTM, per direction")
	charUpperSize  = tagger.Int("char-upper", 256, 1, maxDim, "hidden size of the second character LSTM layer")
	hiddenSize     = tagger.Int("hidden", 100, 1, maxDim, "hidden size of each context layer, per direction")
	layerCount     = tagger.Int("layers", 1, 1, 8, "number of BiLSTM context layers")
	highwayCount   = tagger.Int("highways", 2, 0, 8, "number of highway layers after the convolution")
	maxFilterWidth = tagger.Int("window", 7, 1, 16, "maximum convolution filter width, in characters")
	maxFilterCount = tagger.Int("max-filters", 200, 1, maxDim, "maximum number of convolution filters of each width")

	filtersPerWidth = tagger.Int("filters", 50, 1, maxDim,
		"number of convolution filters of each width, as a multiple of that width")
	affixDim = tagger.Int("affix-dim", 96, 0, maxDim,
		"embedding dimension for prefixes, suffixes and word shape; 0 disables these features")
	factorTags = tagger.Bool("parts", false,
		"factored output: a tag's score is the sum of scores for its part of speech and features")
	styleCount = tagger.Int("styles", 1, 1, 16,
		"number of latent annotation styles, of which each sentence has one").Formerly(1)
	quantised = tagger.Bool("quantised", true,
		"quantise the trained weights to int8, for a smaller model and faster tagging").Formerly(false)
)

// The options that control training.
var (
	epochCount          = tagger.IntOrAuto("epochs", 10_000, "number of training epochs")
	earlyStoppingEpochs = tagger.Int("patience", 0, 0, 10_000,
		"early stopping: stop after this many epochs without improvement on dev data and keep the best; 0 disables it")
	batchSize = tagger.IntOrAuto("batch", 1024,
		"batch size in sentences; auto uses a token count that grows with the corpus size")
	algorithm = tagger.Choice("optimiser",
		[]string{string(nn.Adam), string(nn.RMSProp), string(nn.AdaGrad), string(nn.SGD)}, "optimisation algorithm")
	learningRate      = tagger.Float("rate", 0.006, 1e-6, 10, "peak learning rate")
	learningRateDecay = tagger.Choice("schedule",
		[]string{string(nn.LinearDecay), string(nn.HalvingDecay), string(nn.NoDecay)},
		"learning rate schedule: warm-up then linear decay to zero, halving every 25,000 updates, or constant")
	dropoutRate      = tagger.Float("dropout", 0.3, 0, 0.95, "dropout rate between layers")
	wordDropoutAlpha = tagger.Float("word-dropout", 0.5, 0, 1000,
		"word dropout α: a word of frequency f is treated as unknown with probability α/(α+f)")
	charDropoutRate = tagger.Float("char-dropout", 0, 0, 0.9, "probability of treating a character as unknown")
	maskingRate     = tagger.Float("blanking", 0, 0, 0.9,
		"probability of masking a token, so that it is tagged from context alone")
	replacementRate = tagger.Float("swapping", 0, 0, 0.9,
		"probability of replacing a token with another training token that has the same tag")
	noiseStdDev = tagger.Float("noise", 0, 0, 10,
		"standard deviation of the Gaussian noise added between layers")
	neighbourLossWeight = tagger.Float("neighbours", 0, 0, 10,
		"loss weight of the auxiliary task that predicts the adjacent tokens' tags")
	frequencyLossWeight = tagger.Float("aux-weight", 0.1, 0, 10,
		"loss weight of the auxiliary task that predicts the next word's frequency").Formerly(1)
	labelSmoothing = tagger.Float("smoothing", 0.05, 0, 0.9,
		"label smoothing: the target probability distributed uniformly over all tags")
)

// newRecipeOption returns the option recipe, whose value paper selects the hyperparameters
// of Plank et al. It presets word-dropout and aux-weight only if they are in options.
func newRecipeOption(options []tagger.Option) tagger.Option {
	paper := tagger.Settings{
		algorithm.Name:         string(nn.SGD),
		learningRate.Name:      "0.1",
		learningRateDecay.Name: string(nn.NoDecay),
		batchSize.Name:         "1",
		epochCount.Name:        "20",
		noiseStdDev.Name:       "0.2",
		dropoutRate.Name:       "0",
		labelSmoothing.Name:    "0",
	}
	for _, option := range options {
		switch option.Name {
		case wordDropoutAlpha.Name:
			paper[option.Name] = "0"
		case frequencyLossWeight.Name:
			paper[option.Name] = "1"
		}
	}
	recipe := tagger.Choice("recipe", []string{"fast", "paper"},
		"paper changes the defaults to SGD with learning rate 0.1, batch size 1, 20 epochs, noise 0.2, "+
			"no dropout and auxiliary loss weight 1")
	recipe.Presets = map[string]tagger.Settings{"paper": paper}
	return recipe.Option
}
