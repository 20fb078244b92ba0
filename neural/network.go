package neural

import (
	"sync"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/internal/sparse"
)

// network is a neural tagger: concatenated word encoders, BiLSTM context layers,
// a projection to tag logits and an output layer.
type network struct {
	parameters  nn.Parameters
	words, tags *dataset.Vocabulary
	featureIndex
	// affixes maps each of affixKeys to its index.
	affixes     *dataset.Vocabulary
	regulariser nn.Regulariser
	// maskingRate is the probability that training replaces a token with the empty string.
	maskingRate float64

	encoders      []wordEncoder
	contextLayers []nn.LSTM
	// hasResiduals adds a residual connection around each context layer except the first.
	hasResiduals bool
	// mergeLayer, if not nil, combines the two directions through tanh.
	mergeLayer     *nn.Linear
	tagProjection  nn.Layer
	output         outputLayer
	auxiliaryTasks []auxiliaryTask
	// lexicon, if not nil, is also an element of encoders.
	lexicon *lexiconEncoder
	// styles, if not nil, is also the output layer.
	styles *styleMixture

	// inferenceStates pools *inferenceState values whose caches match the current weights.
	inferenceStates *sync.Pool
}

// refreshCaches recomputes or invalidates everything derived from the weights.
// It must be called after every change to them.
func (n *network) refreshCaches(threadCount int, isTraining bool) {
	n.inferenceStates = new(sync.Pool)
	n.parameters.Refresh(threadCount, isTraining)
}

// encodeWordTypes performs all context-independent computation. Each word's row holds the
// input projection of the first context layer, followed by the word's style scores, if any.
func (n *network) encodeWordTypes(c *nn.Context, words []string) nn.Tensor {
	outputs := make([]nn.Selection, len(n.encoders))
	for i, encoder := range n.encoders {
		outputs[i].Source = encoder.Forward(c, words)
	}
	encodings := c.AllocTensor(len(words), n.getEncodingDim())
	x := n.regulariser.Forward(c, nn.ConcatColumns(c, len(words), outputs...))
	projection := n.contextLayers[0].Input
	projection.ForwardInto(c, encodings.SliceColumns(0, projection.OutputDim()), x)
	if n.styles != nil {
		styleScores := nn.Selection{Source: n.styles.wordScores.Forward(c, words)}
		nn.ConcatColumnsInto(c, n.sliceStyleScores(encodings), styleScores)
	}
	return encodings
}

// getEncodingDim returns the column count of the result of encodeWordTypes.
func (n *network) getEncodingDim() int {
	dim := n.contextLayers[0].Input.OutputDim()
	if n.styles != nil {
		dim += nn.AlignToCacheLine(n.styles.wordScores.OutputDim()) // The padding preserves row alignment.
	}
	return dim
}

func (n *network) sliceStyleScores(encodings nn.Tensor) nn.Tensor {
	start := n.contextLayers[0].Input.OutputDim()
	return encodings.SliceColumns(start, start+n.styles.wordScores.OutputDim())
}

// batch is a sequence of non-empty sentences.
type batch struct {
	// sentences holds each token's row index in the word type encodings.
	sentences sparse.Ragged
	tokens    []string
}

// newBatch returns an empty batch with the given capacities.
func newBatch(c *nn.Context, sentenceCount, tokenCount int) batch {
	return batch{sentences: c.AllocRagged(sentenceCount, tokenCount), tokens: make([]string, 0, tokenCount)}
}

// activations is the result of the forward pass over a batch.
type activations struct {
	// logits, firstStates and finalStates have one row per token. firstStates is the output
	// of the first context layer, and finalStates is the input of the tag projection.
	logits, firstStates, finalStates nn.Tensor
	// schedule is the batch's left-to-right schedule.
	schedule *nn.SequenceSchedule
	// styleLogits has one row per row of styleSegments. Both are set only for a style mixture.
	styleLogits   nn.Tensor
	styleSegments sparse.Ragged
}

// computeActivations runs the context-dependent layers on b. encodings is a result of encodeWordTypes.
func (n *network) computeActivations(c *nn.Context, encodings nn.Tensor, b batch) activations {
	schedules := nn.NewBidirectionalSchedules(c, b.sentences, false)
	runBiLSTM := func(layer nn.LSTM, projected nn.Selection) nn.Tensor {
		states := layer.Forward(c, projected, schedules)
		return nn.ConcatColumns(c, len(b.tokens),
			nn.Selection{Source: states[0], Indices: schedules[0].ItemNodes},
			nn.Selection{Source: states[1], Indices: schedules[1].ItemNodes})
	}
	a := activations{schedule: schedules[0]}
	a.firstStates = runBiLSTM(n.contextLayers[0], nn.Selection{Source: encodings, Indices: b.sentences.Values})
	states := a.firstStates
	for _, layer := range n.contextLayers[1:] {
		input := states
		projected := layer.Input.Forward(c, n.regulariser.Forward(c, input))
		states = runBiLSTM(layer, nn.Selection{Source: projected})
		if n.hasResiduals {
			states = nn.AddTensors(c, states, input)
		}
	}
	if n.mergeLayer != nil {
		states = nn.ApplyTanh(c, n.mergeLayer.Forward(c, states))
	}
	a.finalStates = n.regulariser.Forward(c, states)
	a.logits = n.tagProjection.Forward(c, a.finalStates)
	if n.lexicon != nil {
		n.lexicon.addBonus(c, a.logits, b.tokens)
	}
	if n.styles != nil {
		a.styleSegments = b.sentences
		if !c.IsTraining() {
			a.styleSegments = splitLongSentences(c, b.sentences)
		}
		a.styleLogits = n.styles.computeLogits(c, n.sliceStyleScores(encodings), a.styleSegments)
	}
	return a
}
