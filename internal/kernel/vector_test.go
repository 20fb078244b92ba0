package kernel

import (
	"math"
	"testing"
)

func TestVectorKernelsMatchReference(t *testing.T) {
	wrapBinary := func(f func(dst, x []float32)) vectorCall {
		return func(v [][]float32) float32 {
			f(v[0], v[1])
			return 0
		}
	}
	wrapReduction := func(f func(x []float32) float32) vectorCall {
		return func(v [][]float32) float32 { return f(v[0]) }
	}
	for name, calls := range map[string][2]vectorCall{
		"add":            {wrapBinary(Add), wrapBinary(addGo)},
		"mul":            {wrapBinary(Mul), wrapBinary(mulGo)},
		"maxElementwise": {wrapBinary(MaxElementwise), wrapBinary(maxElementwiseGo)},
		"sigmoid":        {wrapBinary(Sigmoid), wrapBinary(sigmoidGo)},
		"tanh":           {wrapBinary(Tanh), wrapBinary(tanhGo)},
		"sum":            {wrapReduction(Sum), wrapReduction(sumGo)},
		"max":            {wrapReduction(Max), wrapReduction(reduceMaxGo)},
		"axpy": {
			wrapBinary(func(d, x []float32) { Axpy(d, 0.3, x) }),
			wrapBinary(func(d, x []float32) { axpyGo(d, 0.3, x) }),
		},
		"scale": {
			wrapBinary(func(d, _ []float32) { Scale(d, -1.7) }),
			wrapBinary(func(d, _ []float32) { scaleGo(d, -1.7) }),
		},
		"dot": {
			func(v [][]float32) float32 { return Dot(v[0], v[1]) },
			func(v [][]float32) float32 { return dotGo(v[0], v[1]) },
		},
		"exp": {
			func(v [][]float32) float32 { return ExpSum(v[0], v[1], 1) },
			func(v [][]float32) float32 { return expSumGo(v[0], v[1], 1) },
		},
	} {
		t.Run(name, func(t *testing.T) { compareWithReference(t, []int{1, 1}, calls[0], calls[1]) })
	}
}

func TestExpSumIsAccurateOverItsDomain(t *testing.T) {
	for x := float32(-64); x <= 88; x += 0.0371 {
		v := []float32{x}
		got := float64(ExpSum(v, v, 0))
		expected := math.Exp(float64(x))
		if math.Abs(got/expected-1) > 5e-7 {
			t.Fatalf("exp(%v) = %v, expected %v", x, got, expected)
		}
	}
	underflowing := []float32{-65, float32(math.Inf(-1))}
	if total := ExpSum(underflowing, underflowing, 0); total != 0 {
		t.Errorf("sum for exponents below -64 = %v, expected 0", total)
	}
}

func TestSoftmaxAndArgMax(t *testing.T) {
	x := []float32{-1000, -1000 + math.Ln2, -1000 + math.Ln2}
	if got := ArgMax(x); got != 1 {
		t.Errorf("ArgMax = %d, expected 1, the first index of the maximum", got)
	}
	logZ := Softmax(x, x)
	if !isClose(x[0], 0.2, 1e-4) || !isClose(x[2], 0.4, 1e-4) || !isClose(logZ, float32(-1000+math.Log(5)), 1e-6) {
		t.Errorf("softmax = %v with log Z %v, expected [0.2 0.4 0.4] with -1000 + ln 5", x, logZ)
	}
}
