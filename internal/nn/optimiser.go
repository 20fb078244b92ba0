package nn

import (
	"fmt"
	"math"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/parallel"
)

// Algorithm is an optimiser's update rule.
type Algorithm string

// The update rules, for weights w, gradient g, learning rate η and step t ≥ 1, with ε = 1e-7.
// Except in SGD, η is multiplied by the parameter's LearningRateScale.
const (
	// Adam uses β₁ = 0.9 and β₂ = 0.99, with bias correction:
	//
	//	m = β₁·m + (1 − β₁)·g
	//	v = β₂·v + (1 − β₂)·g²
	//	w −= η·√(1 − β₂ᵗ)/(1 − β₁ᵗ) · m/(√v + ε)
	Adam Algorithm = "adam"
	// RMSProp is Adam with β₁ = 0, so that m = g.
	RMSProp Algorithm = "rmsprop"
	// AdaGrad is v += g², then w −= η·g/(√v + ε).
	AdaGrad Algorithm = "adagrad"
	// SGD is w −= η·g.
	SGD Algorithm = "sgd"
)

// maxGradientNorm is the global L2 norm to which the mean gradient is clipped.
const maxGradientNorm = 5

// Optimiser updates parameters from their gradients. Updates of embeddings are
// sparse: rows without a gradient keep their values and moments.
type Optimiser struct {
	algorithm Algorithm
	schedule  LearningRateSchedule
	states    []parameterState
}

// parameterState is a parameter with its moment estimates m and v.
type parameterState struct {
	parameter                 *Parameter
	weights                   *float32Table
	firstMoment, secondMoment []float32
}

// NewOptimiser returns an optimiser for ps, which must be initialised.
func NewOptimiser(ps *Parameters, algorithm Algorithm, schedule LearningRateSchedule) *Optimiser {
	o := &Optimiser{algorithm: algorithm, schedule: schedule}
	for _, p := range ps.All() {
		w := p.asFloat32()
		state := parameterState{
			parameter:    p,
			weights:      w,
			firstMoment:  w.Grad.Data, // Without momentum m = g, so the first moment requires no buffer.
			secondMoment: make([]float32, len(w.Data)),
		}
		if algorithm == Adam {
			state.firstMoment = make([]float32, len(w.Data))
		}
		o.states = append(o.states, state)
	}
	return o
}

// Buffers returns the slices that a checkpoint must save: the values, first moment and
// second moment of each parameter. A first moment may alias the gradient, so call
// Parameters.ClearGradients after writing to the buffers.
func (o *Optimiser) Buffers() [][]float32 {
	var buffers [][]float32
	for _, state := range o.states {
		buffers = append(buffers, state.weights.Data, state.firstMoment, state.secondMoment)
	}
	return buffers
}

// UpdateParameters applies the update with the zero-based index step, and clears the accumulated gradient G. It uses
// g = G / max(divisor, ‖G‖/maxGradientNorm), and fails if ‖G‖ is not finite.
func (o *Optimiser) UpdateParameters(step int, divisor float64, threadCount int) error {
	norm := o.computeGradientNorm(threadCount)
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return fmt.Errorf("training diverged at step %d: got gradient norm %v, expected a finite value", step+1, norm)
	}
	gradientScale := 1 / max(divisor, norm/maxGradientNorm)
	sgdCoefficient := float32(-o.schedule.computeRate(step) * gradientScale)
	coefficients := o.computeAdaptiveCoefficients(step, gradientScale)
	parallel.For(threadCount, len(o.states), func(_, i int) {
		state := &o.states[i]
		w := state.weights
		scaled := coefficients
		scaled.LearningRate *= state.parameter.LearningRateScale
		state.forEachActiveRange(func(start, end int) {
			values := w.Data[start:end]
			grad := w.Grad.Data[start:end]
			if o.algorithm == SGD {
				kernel.Axpy(values, sgdCoefficient, grad)
				clear(grad)
			} else {
				scaled.Apply(values, grad, state.firstMoment[start:end], state.secondMoment[start:end])
			}
		})
		w.activeRows = w.activeRows[:0]
	})
	return nil
}

// computeGradientNorm returns ‖G‖ over all parameters. It also sorts and deduplicates their activeRows.
func (o *Optimiser) computeGradientNorm(threadCount int) float64 {
	squaredNorms := make([]float64, len(o.states))
	parallel.For(threadCount, len(o.states), func(_, i int) {
		w := o.states[i].weights
		slices.Sort(w.activeRows)
		w.activeRows = slices.Compact(w.activeRows)
		o.states[i].forEachActiveRange(func(start, end int) {
			grad := w.Grad.Data[start:end]
			squaredNorms[i] += float64(kernel.Dot(grad, grad))
		})
	})
	total := 0.0
	for _, squaredNorm := range squaredNorms {
		total += squaredNorm
	}
	return math.Sqrt(total)
}

// computeAdaptiveCoefficients returns the kernel arguments of an adaptive algorithm for g = gradientScale·G.
func (o *Optimiser) computeAdaptiveCoefficients(step int, gradientScale float64) kernel.OptimiserStep {
	beta1 := 0.0
	if o.algorithm == Adam {
		beta1 = 0.9
	}
	beta2 := 0.99
	squareGain := 1 - beta2
	rate := o.schedule.computeRate(step)
	if o.algorithm == AdaGrad {
		beta2 = 1
		squareGain = 1
	} else {
		t := float64(step + 1)
		rate = rate * math.Sqrt(1-math.Pow(beta2, t)) / (1 - math.Pow(beta1, t))
	}
	return kernel.OptimiserStep{
		MeanDecay:    float32(beta1),
		MeanGain:     float32((1 - beta1) * gradientScale),
		SquareDecay:  float32(beta2),
		SquareGain:   float32(squareGain * gradientScale * gradientScale),
		LearningRate: float32(rate),
		Epsilon:      1e-7,
	}
}

// forEachActiveRange visits the index ranges [start, end) of the values that have a gradient.
func (s *parameterState) forEachActiveRange(visit func(start, end int)) {
	w := s.weights
	if s.parameter.Kind != EmbeddingKind {
		visit(0, len(w.Data))
		return
	}
	for _, row := range w.activeRows {
		visit(int(row)*w.Cols, int(row+1)*w.Cols)
	}
}
