// Gemm512 generates the AVX-512 micro-kernels of the matrix multiplications. Their summation order is
// that of the AVX2 kernels, so the results are bit-identical.
package main

//go:generate go run . -out ../../gemm_avx512_amd64.s -stubs ../../gemm_avx512_amd64.go -pkg kernel

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	. "github.com/tagbench/tagbench/internal/kernel/gen/simd"
)

// A tile of six rows by four panels occupies 24 of the 32 registers.
const tileRows, tilePanels, panelCols = 6, 4, 16

func main() {
	BeginFile()
	UseAVX512()
	generateGemm("gemmPanelGroupAVX512", "float32", multiplyTile)
	generateGemm("gemmQuantisedPanelGroupAVX512", "byte", multiplyQuantisedTile)
	Generate()
}

func generateGemm(name, elementType string, emitTileProduct func(height, panelCount int, a Mem) [][]Vec) {
	BeginKernel(name, "func(c []float32, cStride, rows, cols int, "+
		"a []"+elementType+", aRowStride, aColStride, aTileStride int, "+
		"b []"+elementType+", panelStride, depth int, accumulate bool)")
	cols := LoadInt("cols")
	end := NewLabel("end")
	lastPanelMask := newLastPanelMask()
	for panelCount := tilePanels; panelCount > 0; panelCount-- {
		fewer := NewLabel("fewer")
		CMPQ(cols, U8((panelCount-1)*panelCols))
		JLE(fewer)
		c := LoadBase("c")
		rows := LoadInt("rows")
		a := LoadBase("a")
		EmitTileLoop(tileRows, rows, a, end, func(height int) {
			storeTile(c, emitTileProduct(height, panelCount, a), lastPanelMask)
		})
		EmitLabel(fewer)
	}
	EmitLabel(end)
	EndKernel()
}

func newLastPanelMask() reg.Register {
	lanes := LoadInt("cols")
	DECQ(lanes)
	ANDQ(U8(panelCols-1), lanes)
	INCQ(lanes)
	return NewLaneMask(lanes)
}

// multiplyTile accumulates a tile of the product, of height rows and panelCount panels, in registers.
func multiplyTile(height, panelCount int, a Mem) [][]Vec {
	sums := newAccumulators(height, panelCount, func(int) Vec { return NewZeroVec() })
	emitDepthLoop(sums, NewTileReader(a), VFMADD231PS)
	return sums
}

// multiplyQuantisedTile is the variant of multiplyTile for int8 operands.
func multiplyQuantisedTile(height, panelCount int, a Mem) [][]Vec {
	left := NewTileReader(a)
	sums := newAccumulators(height, panelCount, func(row int) Vec { return BroadcastScalar(left.Row(row)) })
	left.Advance()
	columnScales := emitDepthLoop(sums, left, func(ops ...Op) { VPDPBUSD(ops[1], ops[0], ops[2]) })
	for i, row := range sums {
		DequantiseSums(row, left.Row(i), columnScales...)
	}
	return sums
}

func newAccumulators(height, panelCount int, initialise func(row int) Vec) [][]Vec {
	sums := make([][]Vec, height)
	for i := range sums {
		for range panelCount {
			sums[i] = append(sums[i], initialise(i))
		}
	}
	return sums
}

// emitDepthLoop emits op(right, left, sum) for each of depth lines, and returns the address of the
// following line in each panel.
func emitDepthLoop(sums [][]Vec, left TileReader, op func(...Op)) []Mem {
	b := LoadBase("b")
	stride := LoadByteCount("panelStride")
	tripleStride := GP64()
	depth := LoadInt("depth")
	LEAQ(Mem{Base: stride}.Idx(stride, 2), tripleStride)
	lines := []Mem{b, b.Idx(stride, 1), b.Idx(stride, 2), b.Idx(tripleStride, 1)}[:len(sums[0])]
	loop := NewLabel("step")
	EmitLabel(loop)
	var right []Vec
	for _, line := range lines {
		PREFETCHT0(line.Offset(512))
		right = append(right, CopyVec(line))
	}
	for i, row := range sums {
		x := BroadcastScalar(left.Row(i))
		for j, sum := range row {
			op(right[j], x, sum)
		}
	}
	left.Advance()
	ADDQ(U8(4*panelCols), b.Base)
	DECQ(depth)
	JG(loop)
	return lines
}

// storeTile writes or adds sums to c, and advances c to the next tile.
func storeTile(c Mem, sums [][]Vec, lastPanelMask reg.Register) {
	cStride := LoadByteCount("cStride")
	done := NewLabel("stored")
	EmitAccumulateBranch(func(accumulate bool) {
		for _, row := range sums {
			for j, sum := range row {
				target := c.Offset(4 * panelCols * j)
				mask := []Op{lastPanelMask}
				if j < len(row)-1 {
					mask = nil
				}
				if accumulate {
					VADDPS(append(append([]Op{target, sum}, mask...), sum)...)
				}
				VMOVUPS(append(append([]Op{sum}, mask...), target)...)
			}
			ADDQ(cStride, c.Base)
		}
		JMP(done)
	})
	EmitLabel(done)
}
