package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNeuralKernelsMatchReference(t *testing.T) {
	t.Run("cell forward", func(t *testing.T) {
		wrapKernel := func(f func(h, c, tanhC, gates, x, recurrent, cPrev []float32)) vectorCall {
			return func(v [][]float32) float32 {
				f(v[0], v[1], v[2], v[3], v[4], v[5], v[6])
				return 0
			}
		}
		compareWithReference(t, []int{1, 1, 1, 4, 4, 4, 1}, wrapKernel(lstmCellForward), wrapKernel(lstmCellForwardGo))
	})
	t.Run("cell approx", func(t *testing.T) {
		wrapKernel := func(f func(h, c, x, recurrent, cPrev []float32)) vectorCall {
			return func(v [][]float32) float32 {
				f(v[0], v[1], v[2], v[3], v[4])
				return 0
			}
		}
		compareWithReference(t, []int{1, 1, 4, 4, 1}, wrapKernel(lstmCellApprox), wrapKernel(lstmCellApproxGo))
	})
	t.Run("cell backward", func(t *testing.T) {
		wrapKernel := func(f func(gates, dcPrev, dh, dc, tanhC, cPrev []float32)) vectorCall {
			return func(v [][]float32) float32 {
				sigmoidGo(v[0], v[0])
				tanhGo(v[4], v[4])
				f(v[0], v[1], v[2], v[3], v[4], v[5])
				return 0
			}
		}
		compareWithReference(t, []int{4, 1, 1, 1, 1, 1}, wrapKernel(lstmCellBackward), wrapKernel(lstmCellBackwardGo))
	})
	t.Run("addWithDropout", func(t *testing.T) {
		wrapKernel := func(f func(dst, x []float32, seed uint32, threshold int32, scale float32)) vectorCall {
			return func(v [][]float32) float32 {
				f(v[0], v[1], 0xfffffff0, -1<<29, 1.5)
				return 0
			}
		}
		compareWithReference(t, []int{1, 1}, wrapKernel(addWithDropout), wrapKernel(addWithDropoutGo))
	})
	t.Run("applyOptimiserStep", func(t *testing.T) {
		type stepFunc func(
			w, g, mean, square []float32,
			meanDecay, meanGain, squareDecay, squareGain, rate, epsilon float32,
		)
		wrapKernel := func(f stepFunc) vectorCall {
			return func(v [][]float32) float32 {
				mulGo(v[3], v[3])
				f(v[0], v[1], v[2], v[3], 0.9, 0.1, 0.99, 0.01, 0.05, 1e-6)
				return 0
			}
		}
		compareWithReference(t, []int{1, 1, 1, 1}, wrapKernel(applyOptimiserStep), wrapKernel(applyOptimiserStepGo))
	})
}

func TestTanhApproxIsAccurateAndBounded(t *testing.T) {
	for x := float32(-12); x < 12; x += 1.0 / 256 {
		if got := approximateTanh(x); !isClose(got, float32(math.Tanh(float64(x))), 5e-5) || max(got, -got) >= 1 {
			t.Fatalf("approximateTanh(%v) = %v, expected a value in (-1, 1) within 5e-5 of tanh", x, got)
		}
	}
}

func TestOptimiserStepAllowsMeanToAliasGradient(t *testing.T) {
	const n = 37
	step := OptimiserStep{MeanGain: 1, SquareGain: 4, LearningRate: 0.5}
	w := make([]float32, n)
	g := slices.Repeat([]float32{3}, n)
	step.Apply(w, g, g, make([]float32, n))
	for i := range n {
		if !isClose(w[i], -0.25, 1e-6) || g[i] != 0 {
			t.Fatalf("element %d: weight = %v, gradient = %v, expected -0.25 and 0", i, w[i], g[i])
		}
	}
}

func TestDropoutMaskIsUnbiasedAndUncorrelated(t *testing.T) {
	const n, rate = 1 << 16, 0.25
	output := make([]float32, n)
	AddWithDropout(output, slices.Repeat([]float32{1}, n), 7, rate)
	if mean := Sum(output) / n; !isClose(mean, 1, 0.01) {
		t.Errorf("mean is %v, expected 1", mean)
	}
	for _, lag := range []int{1, 2, 8, 128, 1024} {
		if meanProduct := Dot(output[lag:], output) / float32(n-lag); !isClose(meanProduct, 1, 0.02) {
			t.Errorf("mean product at lag %d is %v, expected 1", lag, meanProduct)
		}
	}
}

func BenchmarkLSTMCell(b *testing.B) {
	const n = 100
	memory := newRandomVector(rand.New(rand.NewPCG(1, 2)), 16*n)
	v := func(block int) []float32 { return memory[block*n:] }
	b.Run("exact", func(b *testing.B) {
		for b.Loop() {
			LSTMCellForward(v(0)[:n], v(1), v(2), v(3), v(7), v(11), v(15))
		}
	})
	b.Run("approx", func(b *testing.B) {
		for b.Loop() {
			LSTMCellApprox(v(0)[:n], v(1), v(7), v(11), v(15))
		}
	})
}
