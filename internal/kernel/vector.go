package kernel

import (
	"math"
	"slices"
)

var (
	add            = addGo
	mul            = mulGo
	maxElementwise = maxElementwiseGo
	sigmoid        = sigmoidGo
	tanh           = tanhGo
	axpy           = axpyGo
	scale          = scaleGo
	dot            = dotGo
	sum            = sumGo
	reduceMax      = reduceMaxGo
	expSum         = expSumGo
)

// Add computes dst[i] += x[i].
func Add(dst, x []float32) { add(dst, x[:len(dst)]) }

// Mul computes dst[i] *= x[i].
func Mul(dst, x []float32) { mul(dst, x[:len(dst)]) }

// MaxElementwise computes dst[i] = max(dst[i], x[i]).
func MaxElementwise(dst, x []float32) { maxElementwise(dst, x[:len(dst)]) }

// Sigmoid computes dst[i] = 1/(1+exp(-x[i])).
func Sigmoid(dst, x []float32) { sigmoid(dst, x[:len(dst)]) }

// Tanh computes dst[i] = tanh(x[i]), to an absolute error of about 2e-7.
func Tanh(dst, x []float32) { tanh(dst, x[:len(dst)]) }

// Axpy computes dst[i] += a*x[i].
func Axpy(dst []float32, a float32, x []float32) { axpy(dst, a, x[:len(dst)]) }

// Scale computes dst[i] *= a.
func Scale(dst []float32, a float32) { scale(dst, a) }

// Dot returns the sum of x[i]*y[i].
func Dot(x, y []float32) float32 { return dot(x, y[:len(x)]) }

// Sum returns the sum of x[i].
func Sum(x []float32) float32 { return sum(x) }

// Max returns the maximum of x, or -Inf if x is empty.
func Max(x []float32) float32 { return reduceMax(x) }

// ArgMax returns the first index of the maximum of x, or 0 if there is none.
func ArgMax(x []float32) int { return max(0, slices.Index(x, reduceMax(x))) }

// ExpSum computes dst[i] = exp(x[i]-shift) and returns the sum of dst. Exponents are clamped to at most
// 88. Exponents below -64 yield 0, which prevents denormals in later products.
func ExpSum(dst, x []float32, shift float32) float32 { return expSum(dst, x[:len(dst)], shift) }

// Softmax computes dst[i] = exp(x[i])/Z and returns log Z, where Z is the sum of exp(x[i]).
func Softmax(dst, x []float32) float32 {
	maximum := Max(x)
	total := ExpSum(dst, x, maximum)
	Scale(dst, 1/total)
	return maximum + float32(math.Log(float64(total)))
}

func addGo(dst, x []float32) {
	for i, v := range x {
		dst[i] += v
	}
}

func mulGo(dst, x []float32) {
	for i, v := range x {
		dst[i] *= v
	}
}

func maxElementwiseGo(dst, x []float32) {
	for i, v := range x {
		dst[i] = max(dst[i], v)
	}
}

func computeSigmoid(x float32) float32 {
	return float32(1 / (1 + math.Exp(-float64(min(max(x, -18), 18)))))
}

func computeTanh(x float32) float32 { return float32(math.Tanh(float64(x))) }

func sigmoidGo(dst, x []float32) {
	for i, v := range x {
		dst[i] = computeSigmoid(v)
	}
}

func tanhGo(dst, x []float32) {
	for i, v := range x {
		dst[i] = computeTanh(v)
	}
}

func axpyGo(dst []float32, a float32, x []float32) {
	for i, v := range x {
		dst[i] += a * v
	}
}

func scaleGo(dst []float32, a float32) {
	for i := range dst {
		dst[i] *= a
	}
}

func dotGo(x, y []float32) (total float32) {
	for i, v := range x {
		total += v * y[i]
	}
	return total
}

func sumGo(x []float32) (total float32) {
	for _, v := range x {
		total += v
	}
	return total
}

func reduceMaxGo(x []float32) float32 {
	maximum := float32(math.Inf(-1))
	for _, v := range x {
		maximum = max(maximum, v)
	}
	return maximum
}

func expSumGo(dst, x []float32, shift float32) (total float32) {
	for i, v := range x {
		dst[i] = 0
		if v-shift >= -64 {
			dst[i] = float32(math.Exp(float64(min(v-shift, 88))))
		}
		total += dst[i]
	}
	return total
}
