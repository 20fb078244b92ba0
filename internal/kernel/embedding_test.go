package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEmbeddingKernelsMatchReference(t *testing.T) {
	const rows, sentinelCount = 11, 9
	type kernelFunc func(v, table []float32, stride int, indices []int32, factor float32)
	rng := rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct {
		name                 string
		optimised, reference kernelFunc
		indexLimit           int32
	}{
		{"AxpyRows", axpyRows, axpyRowsGo, rows},
		{"ApplyNegativeSamplingStep", applyNegativeSamplingStep, applyNegativeSamplingStepGo, 2 * rows},
	} {
		for _, cols := range []int{8, 16, 24, 32, 40, 96, 104, 112, 144, 304} {
			for _, n := range boundaryLengths[1:] {
				stride := cols + 3
				table := newRandomVector(rng, rows*stride)
				got := newRandomVector(rng, cols+2*sentinelCount)
				Scale(table, 0.1)
				expected := slices.Clone(got)
				indices := make([]int32, n+sentinelCount)
				for i := range indices {
					indices[i] = rng.Int32N(c.indexLimit)
				}
				c.optimised(got[sentinelCount:][:cols], table, stride, indices[:n], 0.05)
				c.reference(expected[sentinelCount:][:cols], table, stride, indices[:n], 0.05)
				for i := range expected {
					if !isClose(got[i], expected[i], 1e-4) {
						t.Fatalf("%s, %d rows of %d: element %d is %v, expected %v",
							c.name, n, cols, i-sentinelCount, got[i], expected[i])
					}
				}
			}
		}
	}
}

func TestNegativeSamplingStepAppliesGradient(t *testing.T) {
	table := NewMatrix(2, RowAlignment)
	v := make([]float32, RowAlignment)
	table.Row(0)[0] = 2
	table.Row(1)[1] = 1
	v[1] = 1
	ApplyNegativeSamplingStep(v, table, []int32{2*0 + 1, 2*1 + 0}, 0.1)
	// The sigmoids of 0 and 1 are 0.5 and 0.7310586.
	if !isClose(v[0], 0.1*0.5*2, 1e-6) || !isClose(v[1], 1-0.1*0.7310586, 1e-6) {
		t.Errorf("v = %v, expected 0.1 and 0.9268941 in the first two elements", v)
	}
}

func TestAxpyRowsPanicsOnOutOfRangeIndex(t *testing.T) {
	for _, row := range []int32{-1, 2} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("row index %d: expected a panic", row)
				}
			}()
			AxpyRows(make([]float32, RowAlignment), NewMatrix(2, RowAlignment), []int32{row}, 1)
		}()
	}
}
