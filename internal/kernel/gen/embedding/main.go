// Embedding generates the kernels over indexed rows of an embedding table.
package main

//go:generate go run . -out ../../embedding_avx2_amd64.s -stubs ../../embedding_avx2_amd64.go -pkg kernel

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	. "github.com/tagbench/tagbench/internal/kernel/gen/simd"
)

func main() {
	BeginFile()
	generateAxpyRows()
	generateNegativeSamplingStep()
	Generate()
}

// convertToBytes converts n, in place, from a count of float32 values to a count of bytes.
func convertToBytes(n reg.Register) reg.Register {
	SHLQ(U8(2), n)
	return n
}

// generateAxpyRows accumulates one block of columns at a time in registers, using the widest block that fits.
func generateAxpyRows() {
	BeginKernel("axpyRowsAVX2", "func(dst, table []float32, stride int, rows []int32, scale float32)")
	dst := LoadBase("dst")
	table := LoadBase("table")
	rows := LoadBase("rows")
	columns := LoadLength("dst")
	stride := convertToBytes(LoadInt("stride"))
	count := LoadLength("rows")
	scale := BroadcastParam("scale")
	for _, width := range []int{13, 4, 1} { // 13 vectors cover the default dimension, 100.
		band := NewLabel("band")
		next := NewLabel("row")
		done := NewLabel("done")
		EmitLabel(band)
		CMPQ(columns, U32(8*width))
		JL(done)
		sums := make([]Vec, width)
		for i := range sums {
			sums[i] = NewZeroVec()
		}
		index := GP64()
		offset := GP64()
		XORQ(index, index)
		EmitLabel(next)
		MOVLQZX(rows.Idx(index, 4), offset)
		IMULQ(stride, offset)
		ADDQ(table.Base, offset)
		for i, sum := range sums {
			VADDPS(Mem{Base: offset, Disp: 32 * i}, sum, sum)
		}
		INCQ(index)
		CMPQ(index, count)
		JL(next)
		for i, sum := range sums {
			VFMADD213PS(dst.Offset(32*i), scale, sum)
			VMOVUPS(sum, dst.Offset(32*i))
		}
		ADDQ(U32(32*width), dst.Base)
		ADDQ(U32(32*width), table.Base)
		SUBQ(U32(8*width), columns)
		JMP(band)
		EmitLabel(done)
	}
	EndKernel()
}

// emitRowLoop emits a loop over the vectors of a row of rowBytes bytes.
func emitRowLoop(rowBytes reg.Register, body func(address func(reg.Register) Mem)) {
	offset := GP64()
	loop := NewLabel("column")
	XORQ(offset, offset)
	EmitLabel(loop)
	body(func(base reg.Register) Mem { return Mem{Base: base, Index: offset, Scale: 1} })
	ADDQ(U8(32), offset)
	CMPQ(offset, rowBytes)
	JL(loop)
}

// generateNegativeSamplingStep pads the last mini-batch with row 0 at learning rate 0.
func generateNegativeSamplingStep() {
	const batchSize = 4
	BeginKernel("applyNegativeSamplingStepAVX2", "func(v, table []float32, stride int, examples []int32, rate float32)")
	v := LoadBase("v").Base
	table := LoadBase("table").Base
	examples := LoadBase("examples")
	rowBytes := convertToBytes(LoadLength("v"))
	stride := convertToBytes(LoadInt("stride"))
	remaining := LoadLength("examples")
	rate := BroadcastParam("rate")
	loop := NewLabel("group")
	prefetched := NewLabel("fetched")
	EmitLabel(loop)

	// Prefetch the rows of the next mini-batch: accesses to the table are random.
	CMPQ(remaining, U8(2*batchSize))
	JL(prefetched)
	var nextRows [batchSize]reg.Register
	for i := range nextRows {
		row := GP64()
		MOVLQZX(examples.Offset(4*(batchSize+i)), row)
		SHRQ(U8(1), row)
		IMULQ(stride, row)
		ADDQ(table, row)
		nextRows[i] = row
	}
	line := GP64()
	nextLine := NewLabel("line")
	XORQ(line, line)
	EmitLabel(nextLine)
	for _, row := range nextRows {
		PREFETCHT0(Mem{Base: row, Index: line, Scale: 1})
	}
	ADDQ(U8(64), line)
	CMPQ(line, rowBytes)
	JL(nextLine)
	EmitLabel(prefetched)

	mask := NewLaneMask(remaining)
	packed := YMM()
	indices := XMM()
	VPMASKMOVD(examples, mask.(Vec).AsX(), packed.AsX())
	VPSRLD(U8(1), packed.AsX(), indices)
	var rows [batchSize]reg.Register
	var dots [batchSize]Vec
	for i := range rows {
		row := GP64()
		VPEXTRD(U8(i), indices, row.As32())
		IMULQ(stride, row)
		ADDQ(table, row)
		rows[i] = row
		dots[i] = NewZeroVec()
	}
	emitRowLoop(rowBytes, func(address func(reg.Register) Mem) {
		x := CopyVec(address(v))
		for i, row := range rows {
			VFMADD231PS(address(row), x, dots[i])
		}
	})
	halves := dots[0]
	scores := YMM()
	VHADDPS(dots[1], dots[0], dots[0])
	VHADDPS(dots[3], dots[2], dots[2])
	VHADDPS(dots[2], dots[0], halves)
	VEXTRACTF128(U8(1), halves, scores.AsX())
	VADDPS(halves.AsX(), scores.AsX(), scores.AsX())

	labels := ApplyOp(VANDPS, packed, DefineBits(1))
	VCVTDQ2PS(labels, labels)
	coefficients := ApplyOp(VMULPS, ApplyOp(VSUBPS, labels, EmitSigmoid(scores)), ApplyOp(VANDPS, rate, mask))
	VINSERTF128(U8(1), coefficients.AsX(), coefficients, coefficients)
	var weights [batchSize]Vec
	for i := range weights {
		weights[i] = YMM()
		VPERMILPS(U8(0x55*i), coefficients, weights[i])
	}
	emitRowLoop(rowBytes, func(address func(reg.Register) Mem) {
		x := CopyVec(address(v))
		for i, row := range rows {
			VFMADD231PS(address(row), weights[i], x)
		}
		VMOVUPS(x, address(v))
	})

	ADDQ(U8(4*batchSize), examples.Base)
	SUBQ(U8(batchSize), remaining)
	JG(loop)
	EndKernel()
}
