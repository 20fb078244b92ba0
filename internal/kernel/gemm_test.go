package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// newRandomView returns a random rows×cols view into a matrix with more rows and columns.
func newRandomView(rng *rand.Rand, rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols + 3, Data: newRandomVector(rng, (rows+1)*(cols+3))}
}

func transposeMatrix(m Matrix) Matrix {
	t := NewMatrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Row(j)[i] = v
		}
	}
	return t
}

// computeReferenceGemm returns the expected c.Data after Gemm, accumulated in float64.
func computeReferenceGemm(c, a, b Matrix, accumulate bool) []float32 {
	expected := slices.Clone(c.Data)
	for i := range c.Rows {
		for j := range c.Cols {
			total := 0.0
			if accumulate {
				total = float64(c.Row(i)[j])
			}
			for k := range b.Rows {
				total += float64(a.Row(i)[k]) * float64(b.Row(k)[j])
			}
			expected[i*c.Stride+j] = float32(total)
		}
	}
	return expected
}

// listGemmShapes returns (rows, depth, cols) triples on both sides of every tile and block boundary.
func listGemmShapes(rng *rand.Rand) [][3]int {
	shapes := [][3]int{{blockRows + 1, 9, 17}, {7, 2*blockDepth + 5, 33}}
	for rows := 1; rows <= 13; rows++ {
		for _, cols := range []int{1, 7, 8, 9, 16, 25, 32, 47, 48, 49, 64, 65, 130} {
			shapes = append(shapes, [3]int{rows, 1 + rng.IntN(12), cols})
		}
	}
	return shapes
}

func checkGemm(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, shape := range listGemmShapes(rng) {
		rows := shape[0]
		depth := shape[1]
		cols := shape[2]
		a := newRandomView(rng, rows, depth)
		b := newRandomView(rng, depth, cols)
		var packed, packedFromTranspose Packed
		packed.Resize(depth, cols)
		packed.Pack(b)
		packedFromTranspose.Resize(depth, cols)
		packedFromTranspose.PackTransposed(transposeMatrix(b))
		for name, multiply := range map[string]func(c Matrix){
			"overwrite":  func(c Matrix) { Gemm(c, a, packed, false) },
			"accumulate": func(c Matrix) { Gemm(c, a, packedFromTranspose, true) },
			"transposed": func(c Matrix) { GemmTransposed(c, transposeMatrix(a), packed, nil) },
		} {
			c := newRandomView(rng, rows, cols)
			expected := computeReferenceGemm(c, a, b, name != "overwrite")
			multiply(c)
			if !slices.EqualFunc(c.Data, expected, func(x, y float32) bool { return isClose(x, y, 1e-4) }) {
				t.Fatalf("%s %v: got %v, expected %v", name, shape, c.Data, expected)
			}
		}
	}
}

func TestGemmMatchesReference(t *testing.T) {
	t.Run(InstructionSet(), checkGemm)
	overrideKernel(t, &gemmPanelGroup, gemmEachPanel)
	t.Run("panel by panel", checkGemm)
	overrideKernel(t, &gemmPanel, gemmPanelGo)
	overrideKernel(t, &packRows, packRowsGo)
	overrideKernel(t, &transposeStrip, transposeStripGo)
	t.Run("reference", checkGemm)
}

// newRandomMatrix returns a benchmark input. The unwritten pages of a zero matrix all map to one
// physical page, which distorts cache behaviour.
func newRandomMatrix(rows, cols int) Matrix {
	rng := rand.New(rand.NewPCG(1, 2))
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: newRandomVector(rng, rows*cols)}
}

func BenchmarkGemm(b *testing.B) {
	for _, shape := range [][3]int{{8, 100, 400}, {200, 328, 800}, {200, 1024, 4096}, {200, 4096, 1024}} {
		rows := shape[0]
		depth := shape[1]
		cols := shape[2]
		a := newRandomMatrix(rows, depth)
		c := NewMatrix(rows, cols)
		w := newRandomMatrix(depth, cols)
		var packed, gradient Packed
		var scratch []float32
		packed.Resize(depth, cols)
		packed.Pack(w)
		gradient.Resize(rows, cols)
		measure := func(name string, multiply func()) {
			b.Run(fmt.Sprint(name, shape), func(b *testing.B) {
				for b.Loop() {
					multiply()
				}
				b.ReportMetric(2e-9*float64(b.N*rows*depth*cols)/b.Elapsed().Seconds(), "GFLOP/s")
			})
		}
		measure("plain", func() { Gemm(c, a, packed, false) })
		measure("transposed", func() {
			gradient.Pack(c)
			scratch = GemmTransposed(w, a, gradient, scratch)
		})
	}
}
