package neural

import (
	"math"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/tagger"
)

// wordEncoder maps word types to context-independent vectors.
type wordEncoder interface {
	OutputDim() int
	// Forward returns one row of OutputDim values per word.
	Forward(c *nn.Context, words []string) nn.Tensor
}

// wordEmbedding maps each training word to a learnt vector, and an unknown word to the zero
// vector. Rows are initialised to zero, so rare words remain close to it.
type wordEmbedding struct {
	vocabulary *dataset.Vocabulary
	embedding  nn.Embedding
	// dropoutAlpha is α: training treats a word of frequency f as unknown with probability α/(α+f).
	dropoutAlpha float64
}

func (e wordEmbedding) OutputDim() int { return e.embedding.OutputDim() }

func (e wordEmbedding) Forward(c *nn.Context, words []string) nn.Tensor {
	bags := c.AllocRagged(len(words), len(words))
	for _, word := range words {
		id, isKnown := e.vocabulary.ID(word)
		if isKnown && c.IsTraining() {
			isKnown = c.RNG.Float64()*(e.dropoutAlpha+float64(e.vocabulary.Counts[id])) >= e.dropoutAlpha
		}
		if isKnown {
			bags.Values = append(bags.Values, id)
		}
		bags.EndRow()
	}
	return e.embedding.Forward(c, bags)
}

// pretrainedRMS is the root mean square to which each pretrained vector is
// normalised, regardless of its original scale.
const pretrainedRMS = 0.5

// pretrainedEmbedding maps words to vectors learnt from unlabelled text. They are frozen, so
// words inside and outside the training data remain in the same vector space.
type pretrainedEmbedding struct{ vectors *tagger.Vectors }

func (e pretrainedEmbedding) OutputDim() int { return e.vectors.Dim }

func (e pretrainedEmbedding) Forward(c *nn.Context, words []string) nn.Tensor {
	y := c.AllocTensor(len(words), e.vectors.Dim)
	clear(y.Data)
	for i, word := range words {
		vector := e.vectors.FindRow(word)
		if squaredNorm := float64(kernel.Dot(vector, vector)); squaredNorm > 0 {
			kernel.Axpy(y.Row(i), float32(pretrainedRMS*math.Sqrt(float64(e.vectors.Dim)/squaredNorm)), vector)
		}
	}
	return y
}

// charBiLSTM concatenates the final states of a bidirectional LSTM over a word's characters.
type charBiLSTM struct {
	chars charEmbedding
	lstm  nn.LSTM
}

func (e charBiLSTM) OutputDim() int { return 2 * e.lstm.HiddenSize }

func (e charBiLSTM) Forward(c *nn.Context, words []string) nn.Tensor {
	sequences := e.chars.convertToIDs(c, words, 1, 1)
	inputs := e.chars.Forward(c, sequences)
	inputs.Source = e.lstm.Input.Forward(c, inputs.Source)
	tries := nn.NewBidirectionalSchedules(c, sequences, true)
	states := e.lstm.Forward(c, inputs, tries)
	return nn.ConcatColumns(c, len(words),
		nn.Selection{Source: states[0], Indices: tries[0].FinalNodes},
		nn.Selection{Source: states[1], Indices: tries[1].FinalNodes})
}

// stackedCharLSTM encodes a word as the final state of a two-layer unidirectional character LSTM.
type stackedCharLSTM struct {
	chars        charEmbedding
	lower, upper nn.LSTM
}

func (e stackedCharLSTM) OutputDim() int { return e.upper.HiddenSize }

func (e stackedCharLSTM) Forward(c *nn.Context, words []string) nn.Tensor {
	sequences := e.chars.convertToIDs(c, words, 1, 0)
	inputs := e.chars.Forward(c, sequences)
	inputs.Source = e.lower.Input.Forward(c, inputs.Source)
	trie := nn.NewSequenceSchedule(c, sequences, nn.ScheduleOptions{SharePrefixes: true})
	schedules := []*nn.SequenceSchedule{trie}
	states := e.lower.Forward(c, inputs, schedules)[0]
	inputs = nn.Selection{Source: e.upper.Input.Forward(c, states), Indices: trie.ItemNodes}
	states = e.upper.Forward(c, inputs, schedules)[0]
	return nn.ConcatColumns(c, len(words), nn.Selection{Source: states, Indices: trie.FinalNodes})
}

// charCNN is a convolution over a word's characters, followed by max-over-time pooling, tanh and highway layers.
type charCNN struct {
	chars       charEmbedding
	convolution nn.Convolution
	// padding is the number of boundary symbols on each side of a word.
	padding  int
	highways []nn.Highway
}

func (e charCNN) OutputDim() int { return e.convolution.OutputDim() }

func (e charCNN) Forward(c *nn.Context, words []string) nn.Tensor {
	sequences := e.chars.convertToIDs(c, words, e.padding, e.padding)
	responses := e.convolution.Forward(c, e.chars.Forward(c, sequences), sequences)
	y := nn.ApplyTanh(c, nn.MaxPool(c, responses, sequences.Offsets))
	for _, highway := range e.highways {
		y = highway.Forward(c, y)
	}
	return y
}

// projectedEncoder reduces the dimension of another encoder's output x with tanh(x·W + b).
type projectedEncoder struct {
	inner      wordEncoder
	projection nn.Linear
}

func (e projectedEncoder) OutputDim() int { return e.projection.OutputDim() }

func (e projectedEncoder) Forward(c *nn.Context, words []string) nn.Tensor {
	return nn.ApplyTanh(c, e.projection.Forward(c, e.inner.Forward(c, words)))
}
