package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	. "github.com/tagbench/tagbench/internal/kernel/gen/simd"
)

// multiplyQuantisedTile accumulates a tile of the int8 product, with height rows, in registers.
func multiplyQuantisedTile(height int, a Mem) [][2]Vec {
	reader := NewTileReader(a)
	panel := LoadBase("panel")
	depth := LoadInt("depth")
	sums := make([][2]Vec, height)
	for i := range sums {
		sums[i] = [2]Vec{BroadcastScalar(reader.Row(i)), BroadcastScalar(reader.Row(i))}
	}
	reader.Advance()
	loop := NewLabel("step")
	EmitLabel(loop)
	b := [2]Vec{CopyVec(panel), CopyVec(panel.Offset(32))}
	for i, sum := range sums {
		x := BroadcastScalar(reader.Row(i))
		for half := range sum {
			pairs := ApplyOp(VPMADDUBSW, b[half], x)
			VPMADDWD(DefineBits(1<<16|1), pairs, pairs)
			VPADDD(pairs, sum[half], sum[half])
		}
	}
	reader.Advance()
	ADDQ(U8(4*tileCols), panel.Base)
	DECQ(depth)
	JG(loop)
	for i, sum := range sums {
		DequantiseSums(sum[:], reader.Row(i), panel, panel.Offset(32))
	}
	return sums
}

// generateQuantiseRow stores eight levels per iteration. The last store may overlap the scale word,
// which is written afterwards.
func generateQuantiseRow() {
	const (
		leftMaxLevel   = 127
		rightZeroPoint = 64
		minRange       = 1e-20
	)
	BeginKernel("quantiseRowAVX2", "func(dst []byte, x []float32)")
	x := LoadBase("x")
	maxima := []Vec{CopyVec(DefineFloat(minRange)), NewZeroVec()}
	EmitVectorLoop(LoadLength("x"), len(maxima), []Mem{x}, func(l Lanes) {
		VMAXPS(ApplyOp(VANDPS, l.Load(x), DefineBits(1<<31-1)), maxima[l.UnrollIndex], maxima[l.UnrollIndex])
	})
	maxAbs := BroadcastScalar(ReduceLanes(VMAXPS, maxima...))
	inverseScale := ApplyOp(VDIVPS, CopyVec(DefineFloat(leftMaxLevel)), maxAbs)
	total := NewZeroVec()
	x = LoadBase("x")
	cursor := LoadBase("dst")
	EmitVectorLoop(LoadLength("x"), 1, []Mem{x}, func(l Lanes) {
		v := ApplyOp(VMULPS, l.Load(x), inverseScale)
		high := XMM()
		VCVTPS2DQ(v, v)
		VPADDD(v, total, total)
		VEXTRACTI128(U8(1), v, high)
		VPACKSSDW(high, v.AsX(), high)
		VPACKSSWB(high, high, high)
		VMOVQ(high, cursor.Offset(4))
		ADDQ(U8(8), cursor.Base)
	})
	dst := LoadBase("dst")
	VMOVSS(ReduceLanes(VPADDD, ApplyOp(VPMULLD, total, DefineBits(1<<32-rightZeroPoint))), dst)
	VMOVSS(ApplyOp(VDIVPS, maxAbs, DefineFloat(leftMaxLevel)).AsX(), dst.Idx(LoadLength("dst"), 1).Offset(-4))
	EndKernel()
}

func generateAddDequantised() {
	BeginKernel("addDequantisedAVX2", "func(dst []float32, scale float32, levels []byte)")
	dst := LoadBase("dst")
	scale := BroadcastParam("scale")
	levels := LoadBase("levels")
	EmitVectorLoop(LoadLength("dst"), 1, []Mem{dst}, func(l Lanes) {
		v := NewVec()
		sum := l.Load(dst)
		VPMOVSXBD(levels, v)
		VCVTDQ2PS(v, v)
		VFMADD231PS(v, scale, sum)
		l.Store(sum, dst)
		ADDQ(U8(8), levels.Base)
	})
	EndKernel()
}
