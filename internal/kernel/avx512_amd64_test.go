//go:build !purego

package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// runAVX512CapableKernels runs every kernel that has an AVX-512 variant, and returns their concatenated outputs.
func runAVX512CapableKernels() (results []float32) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, n := range boundaryLengths[1:] {
		a := newRandomView(rng, 17, n+9)
		b := newRandomView(rng, n+9, n)
		c := newRandomView(rng, 17, n)
		var packed Packed
		packed.Resize(b.Rows, b.Cols)
		packed.Pack(b)
		Gemm(c, a, packed, true)
		GemmQuantised(c, a, QuantiseMatrix(b), true, nil)

		memory := newRandomVector(rng, 26*n)
		v := func(block int) []float32 { return memory[block*n:] }
		LSTMCellForward(v(0)[:n], v(1), v(2), v(3), v(7), v(11), v(15))
		LSTMCellBackward(v(3), v(16), v(17)[:n], v(18), v(2), v(15))
		LSTMCellApprox(v(23)[:n], v(24), v(7), v(11), v(15))
		Mul(v(22)[:n], v(22))
		OptimiserStep{0.9, 0.1, 0.99, 0.01, 0.5, 1e-8}.Apply(v(19)[:n], v(20), v(21), v(22))
		results = slices.Concat(results, c.Data, memory)
	}
	return results
}

func TestAVX512IsBitIdenticalToAVX2(t *testing.T) {
	if !hasAVX512 {
		t.Skip("the CPU does not support AVX-512")
	}
	avx512Results := runAVX512CapableKernels()
	overrideKernel(t, &gemmPanelGroup, gemmEachPanel)
	overrideKernel(t, &gemmQuantisedPanelGroup, gemmQuantisedEachPanel)
	overrideKernel(t, &lstmCellForward, lstmCellForwardAVX2)
	overrideKernel(t, &lstmCellBackward, lstmCellBackwardAVX2)
	overrideKernel(t, &lstmCellApprox, lstmCellApproxAVX2)
	overrideKernel(t, &applyOptimiserStep, applyOptimiserStepAVX2)
	if !slices.Equal(avx512Results, runAVX512CapableKernels()) {
		t.Error("the AVX-512 results differ from the AVX2 results")
	}
}
