package simd

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// LoadByteCount loads the int parameter name, a count of 32-bit elements, and converts it to bytes.
func LoadByteCount(name string) reg.Register {
	n := LoadInt(name)
	build.SHLQ(operand.U8(2), n)
	return n
}

// EmitTileLoop emits a loop over the left matrix a in tiles of tileRows rows, then one shorter tile
// for the remainder, then a jump to end. The kernel parameter aTileStride is the stride between tiles.
func EmitTileLoop(tileRows int, rows reg.Register, a operand.Mem, end operand.LabelRef, emitTile func(height int)) {
	for height := tileRows; height > 0; height-- {
		loop := NewLabel("tile")
		shorter := NewLabel("lower")
		EmitLabel(loop)
		build.CMPQ(rows, operand.U8(height))
		build.JL(shorter)
		emitTile(height)
		if height == tileRows {
			build.ADDQ(LoadByteCount("aTileStride"), a.Base)
			build.SUBQ(operand.U8(tileRows), rows)
			build.JMP(loop)
		} else {
			build.JMP(end)
		}
		EmitLabel(shorter)
	}
	build.JMP(end)
}

// TileReader iterates over the columns of six rows, addressed as three rows from each of two base
// pointers. Its strides are the kernel parameters aRowStride and aColStride.
type TileReader struct {
	bases                [2]reg.Register
	rowStride, colStride reg.Register
}

// NewTileReader returns a reader at column 0 of the tile a.
func NewTileReader(a operand.Mem) TileReader {
	t := TileReader{
		bases:     [2]reg.Register{build.GP64(), build.GP64()},
		rowStride: LoadByteCount("aRowStride"),
		colStride: LoadByteCount("aColStride"),
	}
	build.MOVQ(a.Base, t.bases[0])
	build.LEAQ(a.Idx(t.rowStride, 2), t.bases[1])
	build.ADDQ(t.rowStride, t.bases[1])
	return t
}

// Row returns the current element of row i.
func (t TileReader) Row(i int) operand.Mem {
	element := operand.Mem{Base: t.bases[i/3]}
	if i%3 > 0 {
		element = element.Idx(t.rowStride, uint8(i%3))
	}
	return element
}

// Advance moves to the next column.
func (t TileReader) Advance() {
	build.ADDQ(t.colStride, t.bases[0])
	build.ADDQ(t.colStride, t.bases[1])
}

// EmitAccumulateBranch emits emitStore(true) and emitStore(false), and a branch on the kernel
// parameter accumulate. Each variant must end in a jump.
func EmitAccumulateBranch(emitStore func(accumulate bool)) {
	overwrite := NewLabel("overwrite")
	accumulate := build.Load(build.Param("accumulate"), build.GP32())
	build.TESTL(accumulate, accumulate)
	build.JZ(overwrite)
	emitStore(true)
	EmitLabel(overwrite)
	emitStore(false)
}

// DequantiseSums computes sums[j] = float32(sums[j]) * rowScale * columnScales[j].
func DequantiseSums(sums []Vec, rowScale operand.Mem, columnScales ...operand.Mem) {
	scale := BroadcastScalar(rowScale)
	for j, sum := range sums {
		build.VCVTDQ2PS(sum, sum)
		build.VMULPS(scale, sum, sum)
		build.VMULPS(columnScales[j], sum, sum)
	}
}
