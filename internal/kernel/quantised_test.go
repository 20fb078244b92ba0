package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// newExactlyQuantisableMatrix returns a matrix whose row i holds random multiples of rowScale(i), by
// integers in ±maxLevel. Column 0 has magnitude maxLevel, which fixes the quantisation scale.
func newExactlyQuantisableMatrix(rng *rand.Rand, rows, cols, maxLevel int, rowScale func(row int) float32) Matrix {
	m := newRandomView(rng, rows, cols)
	for i := range rows {
		for j := range cols {
			level := rng.IntN(2*maxLevel+1) - maxLevel
			if j == 0 || i%3 == 0 { // Rows of ±maxLevel detect saturation of the int16 sums.
				level = maxLevel * (1 - i%2*2)
			}
			m.Row(i)[j] = float32(level) * rowScale(i)
		}
	}
	return m
}

func checkGemmQuantised(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	rowScale := func(i int) float32 { return float32(math.Ldexp(1, i%5-8)) }
	scratch := slices.Repeat([]byte{0x55}, 1<<16)
	for _, shape := range listGemmShapes(rng) {
		rows := shape[0]
		depth := shape[1]
		cols := shape[2]
		a := newExactlyQuantisableMatrix(rng, rows, depth, leftMaxLevel, rowScale)
		b := transposeMatrix(newExactlyQuantisableMatrix(rng, cols, depth, rightMaxLevel, rowScale))
		clear(a.Row(rows / 2))
		for _, accumulate := range []bool{false, true} {
			c := newRandomView(rng, rows, cols)
			expected := computeReferenceGemm(c, a, b, accumulate)
			GemmQuantised(c, a, QuantiseMatrix(b), accumulate, scratch)
			if !slices.EqualFunc(c.Data, expected, func(x, y float32) bool { return isClose(x, y, 1e-6) }) {
				t.Fatalf("%v, accumulate=%t: got %v, expected %v", shape, accumulate, c.Data, expected)
			}
		}
	}
	// For arbitrary values, both operands have a uniform rounding error of up to half their scale.
	a := newRandomView(rng, 20, 300)
	b := newRandomView(rng, 300, 50)
	c := NewMatrix(20, 50)
	expected := computeReferenceGemm(c, a, b, false)
	GemmQuantised(c, a, QuantiseMatrix(b), false, nil)
	Axpy(c.Data, -1, expected)
	relativeError := math.Sqrt(float64(Dot(c.Data, c.Data) / Dot(expected, expected)))
	if relativeError > 0.017 {
		t.Errorf("relative error = %v, expected at most 0.017", relativeError)
	}
}

func TestGemmQuantisedMatchesReference(t *testing.T) {
	t.Run(InstructionSet(), checkGemmQuantised)
	overrideKernel(t, &gemmQuantisedPanelGroup, gemmQuantisedEachPanel)
	t.Run("panel by panel", checkGemmQuantised)
	overrideKernel(t, &gemmQuantisedPanel, gemmQuantisedPanelGo)
	overrideKernel(t, &quantiseRow, quantiseRowGo)
	t.Run("reference", checkGemmQuantised)
}

func TestAddDequantisedReadsSignedBytes(t *testing.T) {
	levels := make([]byte, slices.Max(boundaryLengths))
	for i := range levels {
		levels[i] = byte(37 * i)
	}
	compareWithReference(t, []int{1}, func(v [][]float32) float32 {
		AddDequantised(v[0], 0.25, levels)
		return 0
	}, func(v [][]float32) float32 {
		for i := range v[0] {
			v[0][i] += float32((37*i+128)%256-128) / 4
		}
		return 0
	})
}

func BenchmarkGemmQuantised(b *testing.B) {
	for _, shape := range [][3]int{{8, 100, 400}, {200, 328, 800}, {200, 1024, 4096}} {
		rows := shape[0]
		depth := shape[1]
		cols := shape[2]
		a := newRandomMatrix(rows, depth)
		c := NewMatrix(rows, cols)
		w := QuantiseMatrix(newRandomMatrix(depth, cols))
		var scratch []byte
		b.Run(fmt.Sprint(shape), func(b *testing.B) {
			for b.Loop() {
				scratch = GemmQuantised(c, a, w, false, scratch)
			}
			b.ReportMetric(2e-9*float64(b.N*rows*depth*cols)/b.Elapsed().Seconds(), "GOP/s")
		})
	}
}
