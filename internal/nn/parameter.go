package nn

import (
	"fmt"
	"math"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/internal/random"
)

// Kind is a parameter's access pattern, which determines its representations and how it is updated.
type Kind int

const (
	// MatrixKind is the right operand of a matrix product. It is repacked after every update.
	MatrixKind Kind = iota
	// ElementwiseKind is read directly, like a bias. It is always float32 in memory.
	ElementwiseKind
	// FactorKind is a table that is read only after an update, to compute sums of its rows.
	FactorKind
	// EmbeddingKind is a table of which a batch reads a few rows. Only those rows are updated.
	EmbeddingKind
)

// An adaptive optimiser changes every weight by a similar amount per step. That step size is
// too large for a matrix with a large fan-in, where the changes accumulate, and too small for
// weights that rarely receive a significant gradient.
const (
	// maxUnscaledFanIn is the fan-in above which the learning rate is scaled by maxUnscaledFanIn/fan-in.
	maxUnscaledFanIn = 256
	// SparseLearningRateScale is the learning rate multiplier for embedding rows and the columns of rare classes.
	SparseLearningRateScale = 3
)

// initStream is the name of the random stream of the initial values. Changing it changes every trained model.
const initStream = "initial weights"

// Parameter is a named matrix of weights. Unless it is of ElementwiseKind, it has
// no storage until Parameters.Initialise, Load or SetQuantised is called.
type Parameter struct {
	// Name is a dot-separated path, such as "context.0.input.weight".
	Name       string
	Kind       Kind
	Rows, Cols int
	// InitRange is the half-width of the uniform noise that Initialise adds to the values.
	InitRange float64
	// LearningRateScale multiplies the learning rate of an adaptive optimiser.
	LearningRateScale float32

	weights weights
}

// Tensor returns a view of the float32 values and their gradient. It panics if
// p has a bfloat16 or int8 representation.
func (p *Parameter) Tensor() Tensor { return p.asFloat32().Tensor }

// Bytes returns the serialised weights, in the format that Load reads.
func (p *Parameter) Bytes() []byte { return p.weights.marshalBytes() }

// Load sets the weights, for inference, from data, which it may retain. If isQuantised
// is set, matrices and embeddings are int8; all other weights are bfloat16. Load
// reports whether data has the expected length; if not, p is unusable.
func (p *Parameter) Load(data []byte, isQuantised bool) bool {
	switch {
	case isQuantised && p.Kind == MatrixKind:
		p.weights = &int8Matrix{kernel.Quantised{Rows: p.Rows, Cols: p.Cols, Data: data}}
		return len(data) == kernel.ComputeQuantisedSize(p.Rows, p.Cols)
	case isQuantised && p.Kind == EmbeddingKind:
		p.weights = int8Table(data)
		return len(data) == p.Rows*(rowScaleBytes+p.Cols)
	case len(data) != bfloat16Bytes*p.Rows*p.Cols:
		return false
	case p.Kind == MatrixKind:
		p.weights = newBFloat16Matrix(data, p.Rows, p.Cols)
	case p.Kind == ElementwiseKind:
		values := p.Tensor().Data
		clear(values)
		bfloat16Slice(data).addRange(values, 0)
	default:
		p.weights = bfloat16Table(data)
	}
	return true
}

// SetQuantised sets the weights, for inference, to values: as int8 for a matrix
// or an embedding, and otherwise as float32 that shares memory with values.
func (p *Parameter) SetQuantised(values kernel.Matrix) {
	switch p.Kind {
	case MatrixKind:
		p.weights = &int8Matrix{kernel.QuantiseMatrix(values)}
	case EmbeddingKind:
		p.weights = newInt8Table(values)
	default:
		p.weights = &float32Table{Matrix: values}
	}
}

// allocFloat32 allocates a zeroed float32 representation for p.
func (p *Parameter) allocFloat32() {
	if p.Kind == MatrixKind {
		p.weights = newFloat32Matrix(p.Rows, p.Cols)
	} else {
		p.weights = &float32Table{Matrix: kernel.NewMatrix(p.Rows, p.Cols)}
	}
}

// Parameters is the set of a model's parameters. The zero value is an empty set.
type Parameters struct {
	ordered []*Parameter
	// refreshHooks recompute the values that layers derive from their parameters.
	refreshHooks []func(isTraining bool)
}

// Add registers a parameter and returns it. It panics if name is already registered.
func (ps *Parameters) Add(name string, kind Kind, rowCount, columnCount int) *Parameter {
	if _, exists := ps.Lookup(name); exists {
		panic(fmt.Sprintf("nn: duplicate parameter name %q", name))
	}
	p := &Parameter{Name: name, Kind: kind, Rows: rowCount, Cols: columnCount, LearningRateScale: 1}
	switch kind {
	case MatrixKind:
		p.InitRange = math.Sqrt(6 / float64(rowCount+columnCount)) // Glorot uniform initialisation.
		p.LearningRateScale = min(1, maxUnscaledFanIn/float32(rowCount))
	case EmbeddingKind:
		p.LearningRateScale = SparseLearningRateScale
	case ElementwiseKind:
		p.allocFloat32() // Constructors write initial values, such as a gate's bias.
	}
	ps.ordered = append(ps.ordered, p)
	return p
}

// All returns the parameters in registration order. The caller must not modify the slice.
func (ps *Parameters) All() []*Parameter { return ps.ordered }

// Lookup returns the parameter with the given name, and whether it exists.
func (ps *Parameters) Lookup(name string) (*Parameter, bool) {
	index := slices.IndexFunc(ps.ordered, func(p *Parameter) bool { return p.Name == name })
	if index < 0 {
		return nil, false
	}
	return ps.ordered[index], true
}

// CountMatrixWeights returns the total number of weights in parameters of MatrixKind.
func (ps *Parameters) CountMatrixWeights() int {
	weightCount := 0
	for _, p := range ps.ordered {
		if p.Kind == MatrixKind {
			weightCount += p.Rows * p.Cols
		}
	}
	return weightCount
}

// Initialise adds uniform noise in ±InitRange to every parameter and allocates its
// gradient. A parameter's random stream depends on seed and its registration index.
func (ps *Parameters) Initialise(seed uint64) {
	for index, p := range ps.ordered {
		if p.weights == nil {
			p.allocFloat32()
		}
		w := p.asFloat32()
		w.Grad = kernel.NewMatrix(p.Rows, p.Cols)
		if p.InitRange > 0 {
			rng := random.New(seed, initStream, index)
			for i := range w.Data {
				w.Data[i] += float32(p.InitRange * (2*rng.Float64() - 1))
			}
		}
	}
}

// Refresh recomputes packed matrices and derived values; with isTraining, also those
// that only the backward pass reads. It must be called after every change to the weights.
func (ps *Parameters) Refresh(threadCount int, isTraining bool) {
	hookCount := len(ps.refreshHooks)
	parallel.For(threadCount, hookCount+len(ps.ordered), func(_, i int) {
		if i < hookCount {
			ps.refreshHooks[i](isTraining)
		} else if m, ok := ps.ordered[i-hookCount].weights.(*float32Matrix); ok {
			m.packValues()
			if isTraining {
				m.packTranspose()
			}
		}
	})
}

// ClearGradients sets every gradient to zero.
func (ps *Parameters) ClearGradients() {
	for _, p := range ps.ordered {
		clear(p.Tensor().Grad.Data)
	}
}

// FinishTraining frees the gradients and rounds the values to bfloat16 precision,
// so that a model produces identical results before and after serialisation.
func (ps *Parameters) FinishTraining() {
	for _, p := range ps.ordered {
		values := p.Tensor().Data
		for i, value := range values {
			values[i] = bfloat16ToFloat32(float32ToBFloat16(value))
		}
		p.weights.(trainableWeights).releaseTrainingState()
	}
}
