// Gemm generates the AVX2 micro-kernels and packing routines of the float32 and int8 matrix multiplications.
package main

//go:generate go run . -out ../../gemm_avx2_amd64.s -stubs ../../gemm_avx2_amd64.go -pkg kernel

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	. "github.com/tagbench/tagbench/internal/kernel/gen/simd"
)

// A 6×16 tile occupies 12 of the 16 registers, enough to saturate both FMA units.
const tileRows, tileCols = 6, 16

func main() {
	BeginFile()
	generateGemm("gemmPanelAVX2", "float32", "panel []float32", multiplyTile)
	generatePackRows()
	generateTransposeStrip()
	generateGemm("gemmQuantisedPanelAVX2", "byte", "panel []byte, depth int", multiplyQuantisedTile)
	generateQuantiseRow()
	generateAddDequantised()
	Generate()
}

func generateGemm(name, elementType, panelParameters string, emitTileProduct func(height int, a Mem) [][2]Vec) {
	BeginKernel(name, "func(c []float32, cStride, rows, cols int, "+
		"a []"+elementType+", aRowStride, aColStride, aTileStride int, "+panelParameters+", accumulate bool)")
	c := LoadBase("c")
	cStride := LoadByteCount("cStride")
	rows := LoadInt("rows")
	a := LoadBase("a")
	end := NewLabel("end")
	EmitTileLoop(tileRows, rows, a, end, func(height int) { storeTile(c, cStride, emitTileProduct(height, a)) })
	EmitLabel(end)
	EndKernel()
}

// multiplyTile accumulates a tile of the product, with height rows, in registers.
func multiplyTile(height int, a Mem) [][2]Vec {
	sums := make([][2]Vec, height)
	for i := range sums {
		sums[i] = [2]Vec{NewZeroVec(), NewZeroVec()}
	}
	reader := NewTileReader(a)
	panel := LoadBase("panel")
	remaining := LoadLength("panel")
	loop := NewLabel("step")
	EmitLabel(loop)
	PREFETCHT0(panel.Offset(1024))
	b := [2]Vec{CopyVec(panel), CopyVec(panel.Offset(32))}
	for i, sum := range sums {
		x := BroadcastScalar(reader.Row(i))
		VFMADD231PS(b[0], x, sum[0])
		VFMADD231PS(b[1], x, sum[1])
	}
	reader.Advance()
	ADDQ(U8(4*tileCols), panel.Base)
	SUBQ(U8(tileCols), remaining)
	JG(loop)
	return sums
}

// storeTile writes or adds sums to c, and advances c to the next tile.
func storeTile(c Mem, cStride reg.Register, sums [][2]Vec) {
	cols := LoadInt("cols")
	partial := NewLabel("ragged")
	done := NewLabel("stored")
	emitStore := func(load func(half int) Vec, store func(v Vec, half int)) {
		EmitAccumulateBranch(func(accumulate bool) {
			for _, sum := range sums {
				for half, v := range sum {
					if accumulate {
						VADDPS(load(half), v, v)
					}
					store(v, half)
				}
				ADDQ(cStride, c.Base)
			}
			JMP(done)
		})
	}
	CMPQ(cols, U8(tileCols))
	JL(partial)
	emitStore(func(half int) Vec { return CopyVec(c.Offset(32 * half)) },
		func(v Vec, half int) { VMOVUPS(v, c.Offset(32*half)) })
	EmitLabel(partial)
	masks := [2]reg.Register{NewLaneMask(cols)}
	SUBQ(U8(8), cols)
	masks[1] = NewLaneMask(cols)
	emitStore(func(half int) Vec {
		v := YMM()
		VMASKMOVPS(c.Offset(32*half), masks[half], v)
		return v
	}, func(v Vec, half int) { VMASKMOVPS(v, masks[half], c.Offset(32*half)) })
	EmitLabel(done)
}

func generatePackRows() {
	BeginKernel("packRowsAVX2", "func(panels []float32, panelStride int, src []float32, stride, rows, cols int)")
	panel := LoadBase("panels")
	panelStride := LoadByteCount("panelStride")
	src := LoadBase("src")
	stride := LoadByteCount("stride")
	cols := LoadInt("cols")
	nextPanel := NewLabel("panel")
	nextRow := NewLabel("row")
	EmitLabel(nextPanel)
	srcRow := Mem{Base: GP64()}
	dstRow := Mem{Base: GP64()}
	rows := LoadInt("rows")
	MOVQ(src.Base, srcRow.Base)
	MOVQ(panel.Base, dstRow.Base)
	EmitLabel(nextRow)
	VMOVUPS(CopyVec(srcRow), dstRow)
	VMOVUPS(CopyVec(srcRow.Offset(32)), dstRow.Offset(32))
	ADDQ(stride, srcRow.Base)
	ADDQ(U8(4*tileCols), dstRow.Base)
	DECQ(rows)
	JG(nextRow)
	ADDQ(panelStride, panel.Base)
	ADDQ(U8(4*tileCols), src.Base)
	SUBQ(U8(tileCols), cols)
	JG(nextPanel)
	EndKernel()
}

// generateTransposeStrip transposes 8 rows × 4 columns per iteration. Rows i and i+4 share a register,
// so that one in-lane 4×4 transpose handles both.
func generateTransposeStrip() {
	BeginKernel("transposeStripAVX2", "func(panel, src []float32, stride, cols int)")
	panel := LoadBase("panel")
	src := LoadBase("src")
	stride := LoadByteCount("stride")
	cols := LoadInt("cols")
	lowerRows := Mem{Base: GP64()}
	tripleStride := GP64()
	LEAQ(src.Idx(stride, 4), lowerRows.Base)
	LEAQ(Mem{Base: stride}.Idx(stride, 2), tripleStride)
	row := func(srcRow Mem, i int) Mem {
		return []Mem{srcRow, srcRow.Idx(stride, 1), srcRow.Idx(stride, 2), srcRow.Idx(tripleStride, 1)}[i]
	}
	loop := NewLabel("step")
	EmitLabel(loop)
	var r [4]Vec
	for i := range r {
		r[i] = YMM()
		VMOVUPS(row(src, i), r[i].AsX())
		VINSERTF128(U8(1), row(lowerRows, i), r[i], r[i])
	}
	for i, interleaveRows := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
		first := ApplyOp(interleaveRows, r[0], r[1])
		second := ApplyOp(interleaveRows, r[2], r[3])
		VMOVUPS(ApplyOp(VUNPCKLPD, first, second), panel.Offset(4*tileCols*2*i))
		VMOVUPS(ApplyOp(VUNPCKHPD, first, second), panel.Offset(4*tileCols*(2*i+1)))
	}
	ADDQ(U8(16), src.Base)
	ADDQ(U8(16), lowerRows.Base)
	ADDQ(U32(4*4*tileCols), panel.Base)
	SUBQ(U8(4), cols)
	JG(loop)
	EndKernel()
}
