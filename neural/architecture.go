package neural

import (
	"fmt"
	"math"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/tagger"
)

// architecture is the configuration of a neural tagger that its options do not cover.
//
// The functions in this file register parameters in an order that determines both
// the model file layout and the random initialisation, so it must not change.
type architecture struct {
	// buildEncoders returns the architecture-specific word encoders.
	buildEncoders func(n *network, s tagger.Settings) []wordEncoder

	hasAffixes       bool
	hasResiduals     bool
	hasMergeLayer    bool
	hasCRF           bool
	hasFrequencyTask bool

	// defaultEpochs and minUpdates are the lower bounds for epochs=auto.
	defaultEpochs, minUpdates int
	// revisionOffset counts the training changes that affected only this architecture.
	revisionOffset int
}

// buildNetwork returns a network whose parameters must still be initialised or loaded. With
// inferenceOnly, it has no auxiliary tasks, and a plain linear layer replaces the factored one.
func (a architecture) buildNetwork(h *tagger.Header, index featureIndex, inferenceOnly bool) *network {
	s := h.Settings
	n := &network{
		words:        h.Words,
		tags:         h.Tags,
		featureIndex: index,
		affixes:      dataset.NewVocabulary(index.affixKeys),
		regulariser:  nn.Regulariser{DropoutRate: dropoutRate.In(s), NoiseStdDev: noiseStdDev.In(s)},
		maskingRate:  maskingRate.In(s),
		hasResiduals: a.hasResiduals,
	}
	n.encoders = a.buildEncoders(n, s)
	n.addOptionalEncoders(h)
	dim := 0
	for _, encoder := range n.encoders {
		dim += encoder.OutputDim()
	}
	for i := range layerCount.In(s) {
		layer := nn.NewLSTM(&n.parameters, fmt.Sprintf("context.%d", i), dim, hiddenSize.In(s), 2)
		n.contextLayers = append(n.contextLayers, layer)
		dim = 2 * layer.HiddenSize
	}
	if a.hasMergeLayer {
		n.mergeLayer = new(nn.NewLinear(&n.parameters, "merge", dim, hiddenSize.In(s)))
		dim = n.mergeLayer.OutputDim()
	}
	n.addTagProjection(dim, factorTags.In(s) && !inferenceOnly)
	n.addOutputLayer(s, a.hasCRF)
	if inferenceOnly {
		return n
	}
	if a.hasFrequencyTask {
		n.auxiliaryTasks = append(n.auxiliaryTasks, n.newFrequencyTask(dim, frequencyLossWeight.In(s)))
	}
	if weight := neighbourLossWeight.In(s); weight > 0 {
		n.auxiliaryTasks = append(n.auxiliaryTasks, n.newNeighbourTagTask(0, weight), n.newNeighbourTagTask(1, weight))
	}
	return n
}

// addOptionalEncoders appends an encoder for each of affixes, pretrained vectors and a lexicon, if present.
func (n *network) addOptionalEncoders(h *tagger.Header) {
	if dim := affixDim.In(h.Settings); dim > 0 && len(n.affixKeys) > 0 {
		n.encoders = append(n.encoders, newAffixEncoder(&n.parameters, "affix.embedding", n.affixes, dim))
	}
	if h.Resources.Vectors != nil {
		n.encoders = append(n.encoders, pretrainedEmbedding{h.Resources.Vectors})
	}
	if h.Resources.Lexicon != nil {
		n.lexicon = n.newLexiconEncoder(h.Resources.Lexicon)
		n.encoders = append(n.encoders, n.lexicon)
	}
}

// addTagProjection sets the layer from a token's state h to its tag logits. If isFactored
// is set, rare tags share parameters with frequent ones through their parts:
//
//	logit[tag] = bias[tag] + h · Σ E[part] over the parts of tag
func (n *network) addTagProjection(inputDim int, isFactored bool) {
	const name = "output" // quantiseNetwork requires the same parameter names for both layers.
	var bias nn.Tensor
	if isFactored {
		layer := nn.NewFactoredLinear(&n.parameters, name, inputDim, countParts(n.tagParts), n.tagParts)
		n.tagProjection = layer
		bias = layer.Bias.Tensor()
	} else {
		layer := nn.NewLinear(&n.parameters, name, inputDim, n.tags.Len())
		layer.Weight.LearningRateScale *= nn.SparseLearningRateScale
		n.tagProjection = layer
		bias = layer.Bias.Tensor()
	}
	for tag, count := range n.tags.Counts {
		bias.Data[tag] = float32(math.Log(float64(count))) // The initial distribution is the tag prior.
	}
}

func (n *network) addOutputLayer(s tagger.Settings, hasCRF bool) {
	loss := nn.SoftmaxLoss{Smoothing: float32(labelSmoothing.In(s))}
	switch {
	case hasCRF:
		n.output = crfOutput{nn.NewCRF(&n.parameters, "crf", n.tags.Len())}
	case styleCount.In(s) > 1:
		n.styles = n.newStyleMixture(styleCount.In(s), loss)
		n.output = n.styles
	default:
		n.output = softmaxOutput{loss}
	}
}

func (n *network) newWordEmbedding(s tagger.Settings) wordEmbedding {
	return wordEmbedding{
		vocabulary:   n.words,
		embedding:    nn.NewEmbedding(&n.parameters, "word.embedding", n.words.Len(), wordDim.In(s)),
		dropoutAlpha: wordDropoutAlpha.In(s),
	}
}

func (n *network) newCharEmbedding(s tagger.Settings) charEmbedding {
	chars := newAlphabet(n.words.Items, n.words.Counts)
	embedding := nn.NewEmbedding(&n.parameters, "char.embedding", chars.size, charDim.In(s))
	embedding.Weight.InitRange = 1
	return charEmbedding{alphabet: chars, embedding: embedding, dropoutRate: charDropoutRate.In(s)}
}

func (n *network) newCharBiLSTM(s tagger.Settings) charBiLSTM {
	return charBiLSTM{
		chars: n.newCharEmbedding(s),
		lstm:  nn.NewLSTM(&n.parameters, "char.lstm", charDim.In(s), charHiddenSize.In(s), 2),
	}
}

func buildWordEncoder(n *network, s tagger.Settings) []wordEncoder {
	return []wordEncoder{n.newWordEmbedding(s)}
}

func buildCharEncoder(n *network, s tagger.Settings) []wordEncoder {
	return []wordEncoder{n.newCharBiLSTM(s)}
}

func buildWordAndCharEncoders(n *network, s tagger.Settings) []wordEncoder {
	return []wordEncoder{n.newWordEmbedding(s), n.newCharBiLSTM(s)}
}

func buildStackedLSTMEncoder(n *network, s tagger.Settings) []wordEncoder {
	return []wordEncoder{stackedCharLSTM{
		chars: n.newCharEmbedding(s),
		lower: nn.NewLSTM(&n.parameters, "char.lstm.0", charDim.In(s), charHiddenSize.In(s), 1),
		upper: nn.NewLSTM(&n.parameters, "char.lstm.1", charHiddenSize.In(s), charUpperSize.In(s), 1),
	}}
}

// buildKimEncoder returns the character CNN of Kim et al.: one filter bank per width, then highway layers.
func buildKimEncoder(n *network, s tagger.Settings) []wordEncoder {
	var banks []nn.FilterBank
	for width := 1; width <= maxFilterWidth.In(s); width++ {
		filterCount := min(maxFilterCount.In(s), width*filtersPerWidth.In(s))
		banks = append(banks, nn.FilterBank{Width: width, FilterCount: filterCount})
	}
	cnn := charCNN{
		chars:       n.newCharEmbedding(s),
		convolution: nn.NewConvolution(&n.parameters, "char.convolution", charDim.In(s), banks...),
		padding:     1,
	}
	for i := range highwayCount.In(s) {
		name := fmt.Sprintf("char.highway.%d", i)
		cnn.highways = append(cnn.highways, nn.NewHighway(&n.parameters, name, cnn.OutputDim()))
	}
	return []wordEncoder{cnn}
}

// buildLingEncoder returns the encoder of Ling et al.: a character BiLSTM projected to word-dim.
func buildLingEncoder(n *network, s tagger.Settings) []wordEncoder {
	inner := n.newCharBiLSTM(s)
	projection := nn.NewLinear(&n.parameters, "char.projection", inner.OutputDim(), wordDim.In(s))
	return []wordEncoder{projectedEncoder{inner, projection}}
}

// buildLabeauEncoders returns the encoders of Labeau et al.: a word embedding and a single-width character CNN.
func buildLabeauEncoders(n *network, s tagger.Settings) []wordEncoder {
	bank := nn.FilterBank{Width: maxFilterWidth.In(s), FilterCount: maxFilterCount.In(s)}
	convolution := nn.NewConvolution(&n.parameters, "char.convolution", charDim.In(s), bank)
	return []wordEncoder{
		n.newWordEmbedding(s),
		charCNN{chars: n.newCharEmbedding(s), convolution: convolution, padding: max(1, bank.Width-1)},
	}
}
