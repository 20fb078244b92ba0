package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// boundaryLengths lie on both sides of every vector width and unroll factor.
var boundaryLengths = []int{0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 63, 64, 65, 100, 257}

func newRandomVector(rng *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(2 * rng.NormFloat64())
	}
	return values
}

func isClose(got, expected float32, tolerance float64) bool {
	return got == expected || math.Abs(float64(got-expected)) <= tolerance*max(1, math.Abs(float64(expected)))
}

// vectorCall runs a kernel on slices, and returns its result or 0.
type vectorCall func(v [][]float32) float32

// compareWithReference runs optimised and reference on equal random arguments, for each n in
// boundaryLengths. Argument i has length sizes[i]*n and is unaligned, between sentinels. It compares
// the return values, the arguments and the sentinels.
func compareWithReference(t *testing.T, sizes []int, optimised, reference vectorCall) {
	t.Helper()
	const sentinelCount = 9
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range boundaryLengths {
		var memory, views [2][][]float32
		for _, size := range sizes {
			values := newRandomVector(rng, size*n+2*sentinelCount)
			for side := range memory {
				buffer := slices.Clone(values)
				memory[side] = append(memory[side], buffer)
				views[side] = append(views[side], buffer[sentinelCount:][:size*n])
			}
		}
		if got, expected := optimised(views[0]), reference(views[1]); !isClose(got, expected, 1e-4) {
			t.Errorf("n=%d: result %v, expected %v", n, got, expected)
		}
		for arg := range sizes {
			for i, expected := range memory[1][arg] {
				if got := memory[0][arg][i]; !isClose(got, expected, 1e-5) {
					t.Fatalf("n=%d: argument %d, element %d is %v, expected %v", n, arg, i-sentinelCount, got, expected)
				}
			}
		}
	}
}

// overrideKernel assigns implementation to a dispatch variable until the test ends.
func overrideKernel[F any](t *testing.T, variable *F, implementation F) {
	original := *variable
	t.Cleanup(func() { *variable = original })
	*variable = implementation
}
