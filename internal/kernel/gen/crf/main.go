// Crf generates the kernels of the linear-chain CRF.
package main

//go:generate go run . -out ../../crf_avx2_amd64.s -stubs ../../crf_avx2_amd64.go -pkg kernel

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	. "github.com/tagbench/tagbench/internal/kernel/gen/simd"
)

func main() {
	BeginFile()
	generateAddRows()
	generateMaxPlus()
	generateIndicesAtLeast()
	generateAdaGrad()
	generateTranspose("interleaveRowsAVX2", "func(block, rows []float32)", true)
	generateTranspose("deinterleaveRowsAVX2", "func(rows, block []float32)", false)
	generateMulDense("mulDenseAVX2", "", false)
	generateMulDense("mulDenseAndSDDMMAVX2", ", y, sums []float32", true)
	Generate()
}

// emitWhile emits a loop that runs body until exitJump is taken after "CMPQ a, b".
func emitWhile(a, b Op, exitJump func(Op), body func()) {
	loop := NewLabel("loop")
	done := NewLabel("done")
	EmitLabel(loop)
	CMPQ(a, b)
	exitJump(done)
	body()
	JMP(loop)
	EmitLabel(done)
}

func newCounter() reg.Register {
	i := GP64()
	XORQ(i, i)
	return i
}

// loadIndex loads an int32 index from src and sign-extends it.
func loadIndex(src Mem) reg.Register {
	i := GP64()
	MOVLQSX(src, i)
	return i
}

// generateAddRows keeps a block of dst in registers while it iterates over offsets.
func generateAddRows() {
	BeginKernel("addRowsAVX2", "func(dst, x []float32, offsets []int32)")
	dst := LoadBase("dst")
	x := LoadBase("x")
	offsets := LoadBase("offsets")
	n := LoadLength("dst")
	rows := LoadLength("offsets")
	for _, width := range []int{12, 7, 4, 3, 2, 1} {
		emitWhile(n, U32(8*width), JL, func() {
			sums := make([]Vec, width)
			for i := range sums {
				sums[i] = CopyVec(dst.Offset(32 * i))
			}
			k := newCounter()
			emitWhile(k, rows, JGE, func() {
				row := x.Idx(loadIndex(offsets.Idx(k, 4)), 4)
				for i, sum := range sums {
					VADDPS(row.Offset(32*i), sum, sum)
				}
				INCQ(k)
			})
			for i, sum := range sums {
				VMOVUPS(sum, dst.Offset(32*i))
			}
			ADDQ(U32(32*width), dst.Base)
			ADDQ(U32(32*width), x.Base)
			SUBQ(U32(8*width), n)
		})
	}
	EndKernel()
}

func generateMaxPlus() {
	BeginKernel("accumulateMaxPlusAVX2", "func(dst, x []float32, a float32)")
	dst := LoadBase("dst")
	x := LoadBase("x")
	a := BroadcastParam("a")
	EmitVectorLoop(LoadLength("dst"), 4, []Mem{dst, x}, func(l Lanes) {
		l.Store(ApplyOp(VMAXPS, l.Load(dst), ApplyOp(VADDPS, l.Load(x), a)), dst)
	})
	EndKernel()
}

func generateIndicesAtLeast() {
	const notLess = 5
	BeginKernel("findIndicesAtLeastAVX2", "func(dst []int32, x, y []float32, threshold float32) int")
	dst := LoadBase("dst")
	x := LoadBase("x")
	y := LoadBase("y")
	threshold := BroadcastParam("threshold")
	count := newCounter()
	first := newCounter()
	EmitVectorLoop(LoadLength("x"), 1, []Mem{x, y}, func(l Lanes) {
		v := ApplyOp(VADDPS, l.Load(x), l.Load(y))
		matchMask := GP64()
		VCMPPS(U8(notLess), threshold, v, v)
		l.Pad(v, 0)
		VMOVMSKPS(v, matchMask.As32())
		emitWhile(matchMask, U32(0), JE, func() {
			i := GP64()
			BSFQ(matchMask, i)
			BTRQ(i, matchMask)
			ADDQ(first, i)
			MOVL(i.As32(), dst.Idx(count, 4))
			INCQ(count)
		})
		ADDQ(U32(8), first)
	})
	Store(count, ReturnIndex(0))
	EndKernel()
}

func generateAdaGrad() {
	const rsqrtMagic = 0x5f37642f
	BeginKernel("applyAdaGradStepAVX2", "func(weights, squares, g []float32, rate float32)")
	weights := LoadBase("weights")
	squares := LoadBase("squares")
	g := LoadBase("g")
	rate := BroadcastParam("rate")
	magic := CopyVec(DefineBits(rsqrtMagic))
	EmitVectorLoop(LoadLength("g"), 2, []Mem{weights, squares, g}, func(l Lanes) {
		v := l.Load(g)
		square := l.Load(squares)
		weight := l.Load(weights)
		VFMADD231PS(v, v, square)
		l.Store(square, squares)
		VFNMADD231PS(ApplyOp(VMULPS, v, rate), ApplyOp(VPSUBD, magic, ApplyOp(VPSRLD, square, U8(1))), weight)
		l.Store(weight, weights)
	})
	EndKernel()
}

// generateTranspose transposes 8×8 tiles from rows to block if toBlock is true, and otherwise from block to rows.
func generateTranspose(name, signature string, toBlock bool) {
	BeginKernel(name, signature)
	block := LoadBase("block")
	rows := LoadBase("rows")
	n := LoadLength("block")
	rowBytes := LoadLength("block")
	SHRQ(U8(1), rowBytes)
	var rowAddresses, blockAddresses [8]Mem
	for i := range rowAddresses {
		if i%3 == 0 {
			rowAddresses[i] = Mem{Base: GP64()}
			IMUL3Q(U32(i), rowBytes, rowAddresses[i].Base)
			ADDQ(rows.Base, rowAddresses[i].Base)
		} else {
			rowAddresses[i] = rowAddresses[i-i%3].Idx(rowBytes, uint8(i%3))
		}
		blockAddresses[i] = block.Offset(32 * i)
	}
	src := blockAddresses
	dst := rowAddresses
	if toBlock {
		src, dst = dst, src
	}
	emitWhile(n, U32(64), JL, func() {
		for half := range 2 {
			var v [4]Vec
			for i := range v {
				v[i] = YMM()
				VMOVUPS(src[i].Offset(16*half), v[i].AsX())
				VINSERTF128(U8(1), src[i+4].Offset(16*half), v[i], v[i])
			}
			for i, unpack := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
				a := ApplyOp(unpack, v[0], v[1])
				b := ApplyOp(unpack, v[2], v[3])
				VMOVUPS(ApplyOp(VUNPCKLPD, a, b), dst[4*half+2*i])
				VMOVUPS(ApplyOp(VUNPCKHPD, a, b), dst[4*half+2*i+1])
			}
		}
		for i := 0; i < 8; i += 3 {
			ADDQ(U32(32), rowAddresses[i].Base)
		}
		ADDQ(U32(256), block.Base)
		SUBQ(U32(64), n)
	})
	EndKernel()
}

func generateMulDense(name, extraParameters string, withSDDMM bool) {
	const groupSize = 4
	BeginKernel(name, "func(dst, x []float32, ends, offsets []int32, values []float32"+extraParameters+")")
	totals := sumInterleavedVectors()
	dst := LoadBase("dst")
	x := LoadBase("x")
	ends := LoadBase("ends")
	offsets := LoadBase("offsets")
	values := LoadBase("values")
	rows := LoadLength("ends")
	var y, sums Mem
	if withSDDMM {
		y = LoadBase("y")
		sums = LoadBase("sums")
	}
	k := newCounter()
	emitWhile(rows, U32(0), JE, func() {
		partialSums := [groupSize]Vec{CopyVec(totals), NewZeroVec(), NewZeroVec(), NewZeroVec()}
		var weights Vec
		if withSDDMM {
			weights = CopyVec(y)
			ADDQ(U32(32), y.Base)
		}
		emitWhile(k, loadIndex(ends), JGE, func() {
			var products [groupSize]Vec
			for i, partialSum := range partialSums {
				column := CopyVec(x.Idx(loadIndex(offsets.Idx(k, 4).Offset(4*i)), 4))
				value := YMM()
				VBROADCASTSS(values.Idx(k, 4).Offset(4*i), value)
				VFMADD231PS(column, value, partialSum)
				if withSDDMM {
					products[i] = ApplyOp(VMULPS, column, weights)
				}
			}
			if withSDDMM {
				addLaneSums(sums.Idx(k, 4), products)
			}
			ADDQ(U32(groupSize), k)
		})
		VMOVUPS(addFourVectors(partialSums), dst)
		ADDQ(U32(32), dst.Base)
		ADDQ(U32(4), ends.Base)
		DECQ(rows)
	})
	EndKernel()
}

// sumInterleavedVectors returns, in lane l, the sum of vector l of the interleaved block x.
func sumInterleavedVectors() Vec {
	x := LoadBase("x")
	n := LoadLength("x")
	partialSums := [4]Vec{NewZeroVec(), NewZeroVec(), NewZeroVec(), NewZeroVec()}
	emitWhile(n, U32(0), JLE, func() {
		for i, partialSum := range partialSums {
			VADDPS(x.Offset(32*i), partialSum, partialSum)
		}
		ADDQ(U32(128), x.Base)
		SUBQ(U32(32), n)
	})
	return addFourVectors(partialSums)
}

func addFourVectors(v [4]Vec) Vec {
	return ApplyOp(VADDPS, ApplyOp(VADDPS, v[0], v[1]), ApplyOp(VADDPS, v[2], v[3]))
}

// addLaneSums adds the sum of the lanes of v[i] to element i of dst.
func addLaneSums(dst Mem, v [4]Vec) {
	fold := func(low, high func(...Op), a, b Vec) Vec {
		return ApplyOp(VADDPS, ApplyOp(low, a, b), ApplyOp(high, a, b))
	}
	halves := fold(VUNPCKLPD, VUNPCKHPD, fold(VUNPCKLPS, VUNPCKHPS, v[0], v[1]), fold(VUNPCKLPS, VUNPCKHPS, v[2], v[3]))
	total := XMM()
	VEXTRACTF128(U8(1), halves, total)
	VADDPS(halves.AsX(), total, total)
	VADDPS(dst, total, total)
	VMOVUPS(total, dst)
}
