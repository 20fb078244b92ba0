package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCRFKernelsMatchReference(t *testing.T) {
	wrapAddRows := func(f func(dst, x []float32, offsets []int32)) vectorCall {
		return func(v [][]float32) float32 {
			f(v[0], v[1], []int32{int32(len(v[0])), 0, int32(len(v[0]) / 3), 0})
			return 0
		}
	}
	wrapMaxPlus := func(f func(dst, x []float32, a float32)) vectorCall {
		return func(v [][]float32) float32 {
			f(v[0], v[1], -0.4)
			return 0
		}
	}
	wrapAdaGrad := func(f func(weights, squares, g []float32, rate float32)) vectorCall {
		return func(v [][]float32) float32 {
			mulGo(v[1], v[1])
			f(v[0], v[1], v[2], 0.3)
			return 0
		}
	}
	wrapBinary := func(f func(dst, x []float32)) vectorCall {
		return func(v [][]float32) float32 {
			f(v[0], v[1])
			return 0
		}
	}
	tiles := []int{Lanes * Lanes, Lanes * Lanes}
	compareWithReference(t, []int{Lanes, 2 * Lanes}, wrapAddRows(AddRows), wrapAddRows(addRowsGo))
	compareWithReference(t, []int{1, 1}, wrapMaxPlus(AccumulateMaxPlus), wrapMaxPlus(accumulateMaxPlusGo))
	compareWithReference(t, []int{1, 1, 1}, wrapAdaGrad(ApplyAdaGradStep), wrapAdaGrad(applyAdaGradStepGo))
	compareWithReference(t, tiles, wrapBinary(InterleaveRows), wrapBinary(interleaveRowsGo))
	compareWithReference(t, tiles, wrapBinary(DeinterleaveRows), wrapBinary(deinterleaveRowsGo))
}

func TestIndicesAtLeastMatchesReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, n := range boundaryLengths {
		for _, threshold := range []float32{-100, 0, 2, 100, float32(math.NaN())} {
			x := newRandomVector(rng, n)
			y := newRandomVector(rng, n)
			got := slices.Repeat([]int32{-1}, n+Lanes)
			expected := slices.Repeat([]int32{-1}, n+Lanes)
			count := len(FindIndicesAtLeast(got, x, y, threshold))
			if count != findIndicesAtLeastGo(expected, x, y, threshold) || !slices.Equal(got, expected) {
				t.Errorf("n=%d threshold=%v: got %v, expected %v", n, threshold, got, expected)
			}
		}
	}
}

func TestAdaGradRsqrtErrorIsBelowFourPercent(t *testing.T) {
	for g := float32(1e-6); g < 1e6; g *= 1.01 {
		weight := []float32{0}
		ApplyAdaGradStep(weight, []float32{0}, []float32{g}, 1)
		if !isClose(weight[0], -1, 0.04) {
			t.Fatalf("gradient %v: weight after one step = %v, expected about -1", g, weight[0])
		}
	}
}

func TestSparseMulDenseMatchesDenseProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, n := range []int{8, 16, 40} {
		var rows, columns []int32
		for row := range n {
			for _, column := range rng.Perm(n)[:row] { // Covers every row length in [0, n).
				rows = append(rows, int32(row))
				columns = append(columns, int32(column))
			}
		}
		s, valueIndices := NewSparse(n, rows, columns)
		x := newRandomVector(rng, n*Lanes)
		y := newRandomVector(rng, n*Lanes)
		dense := slices.Repeat([]float32{1}, n*n)
		expectedSums := make([]float32, len(valueIndices))
		for k, value := range newRandomVector(rng, len(valueIndices)) {
			s.Values[valueIndices[k]] = value
			dense[int(rows[k])*n+int(columns[k])] += value
			expectedSums[k] = 1 + dotGo(y[rows[k]*Lanes:][:Lanes], x[columns[k]*Lanes:])
		}
		expected := make([]float32, n*Lanes+1) // The last element is a sentinel.
		for index, value := range dense {
			axpyGo(expected[index/n*Lanes:], value, x[index%n*Lanes:][:Lanes])
		}
		for name, run := range map[string]func(dst, sums []float32){
			"mulDense": func(dst, sums []float32) {
				mulDenseAndSDDMMGo(slices.Clone(dst), x, s.ends, s.offsets, s.Values, y, sums)
				s.MulDense(dst, x)
			},
			"mulDenseAndSDDMM": func(dst, sums []float32) { s.MulDenseAndSDDMM(dst, x, y, sums) },
			"reference": func(dst, sums []float32) {
				mulDenseAndSDDMMGo(dst, x, s.ends, s.offsets, s.Values, y, sums)
			},
		} {
			got := make([]float32, len(expected))
			sums := slices.Repeat([]float32{1}, len(s.Values))
			run(got, sums)
			if !slices.EqualFunc(got, expected, func(a, b float32) bool { return isClose(a, b, 1e-4) }) {
				t.Errorf("%s, n=%d: product %v, expected %v", name, n, got, expected)
			}
			for k, index := range valueIndices {
				if !isClose(sums[index], expectedSums[k], 1e-4) {
					t.Fatalf("%s, n=%d: sum %d is %v, expected %v", name, n, k, sums[index], expectedSums[k])
				}
			}
		}
	}
}
