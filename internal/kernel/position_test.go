package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestResultsAreIndependentOfElementIndex(t *testing.T) {
	const n = 61 // Covers the unrolled loop, the single-vector loop and the remainder.
	for name, run := range map[string]func(a, b, c, d []float32, first int){
		"sigmoid":        func(a, b, _, _ []float32, _ int) { Sigmoid(a, b) },
		"tanh":           func(a, b, _, _ []float32, _ int) { Tanh(a, b) },
		"exp":            func(a, b, _, _ []float32, _ int) { ExpSum(a, b, 0.7) },
		"axpy":           func(a, b, _, _ []float32, _ int) { Axpy(a, 0.3, b) },
		"addWithDropout": func(a, b, _, _ []float32, first int) { AddWithDropout(a, b, uint32(first), 0.3) },
		"applyAdaGradStep": func(a, b, c, _ []float32, _ int) {
			Mul(b, b)
			applyAdaGradStep(a, b, c, 0.3)
		},
		"applyOptimiserStep": func(a, b, c, d []float32, _ int) {
			Mul(d, d)
			OptimiserStep{0.9, 0.1, 0.99, 0.01, 0.05, 1e-6}.Apply(a, b, c, d)
		},
	} {
		vectorised := newRandomVector(rand.New(rand.NewPCG(7, 8)), 4*n)
		elementwise := slices.Clone(vectorised)
		run(vectorised[:n], vectorised[n:2*n], vectorised[2*n:3*n], vectorised[3*n:], 0)
		for i := range n {
			run(elementwise[i:][:1], elementwise[n+i:][:1], elementwise[2*n+i:][:1], elementwise[3*n+i:][:1], i)
		}
		if !slices.Equal(vectorised, elementwise) {
			t.Errorf("%s: vectorised result %v differs from element-wise result %v", name, vectorised, elementwise)
		}
	}
}
