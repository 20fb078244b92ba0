// Vector generates the element-wise kernels and reductions.
package main

//go:generate go run . -out ../../vector_avx2_amd64.s -stubs ../../vector_avx2_amd64.go -pkg kernel

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	. "github.com/tagbench/tagbench/internal/kernel/gen/simd"
)

func main() {
	BeginFile()
	generateBinaryOp("addAVX2", VADDPS)
	generateBinaryOp("mulAVX2", VMULPS)
	generateBinaryOp("maxElementwiseAVX2", VMAXPS)
	generateUnaryOp("sigmoidAVX2", EmitSigmoid)
	generateUnaryOp("tanhAVX2", EmitTanh)
	generateAxpy()
	generateScale()
	generateDot()
	generateSum()
	generateReduceMax()
	generateExpSum()
	Generate()
}

func generateBinaryOp(name string, op func(...Op)) {
	BeginKernel(name, "func(dst, x []float32)")
	dst := LoadBase("dst")
	x := LoadBase("x")
	EmitVectorLoop(LoadLength("dst"), 4, []Mem{dst, x}, func(l Lanes) {
		l.Store(ApplyOp(op, l.Load(dst), l.Load(x)), dst)
	})
	EndKernel()
}

func generateUnaryOp(name string, f func(Vec) Vec) {
	BeginKernel(name, "func(dst, x []float32)")
	dst := LoadBase("dst")
	x := LoadBase("x")
	EmitVectorLoop(LoadLength("dst"), 1, []Mem{dst, x}, func(l Lanes) { l.Store(f(l.Load(x)), dst) })
	EndKernel()
}

func generateAxpy() {
	BeginKernel("axpyAVX2", "func(dst []float32, a float32, x []float32)")
	dst := LoadBase("dst")
	a := BroadcastParam("a")
	x := LoadBase("x")
	EmitVectorLoop(LoadLength("dst"), 4, []Mem{dst, x}, func(l Lanes) {
		v := l.Load(dst)
		VFMADD231PS(l.Load(x), a, v)
		l.Store(v, dst)
	})
	EndKernel()
}

func generateScale() {
	BeginKernel("scaleAVX2", "func(dst []float32, a float32)")
	dst := LoadBase("dst")
	a := BroadcastParam("a")
	EmitVectorLoop(LoadLength("dst"), 4, []Mem{dst}, func(l Lanes) { l.Store(ApplyOp(VMULPS, l.Load(dst), a), dst) })
	EndKernel()
}

func generateDot() {
	BeginKernel("dotAVX2", "func(x, y []float32) float32")
	x := LoadBase("x")
	y := LoadBase("y")
	sums := []Vec{NewZeroVec(), NewZeroVec(), NewZeroVec(), NewZeroVec()}
	EmitVectorLoop(LoadLength("x"), len(sums), []Mem{x, y}, func(l Lanes) {
		VFMADD231PS(l.Load(x), l.Load(y), sums[l.UnrollIndex])
	})
	EndKernelWithResult(ReduceLanes(VADDPS, sums...))
}

func generateSum() {
	BeginKernel("sumAVX2", "func(x []float32) float32")
	x := LoadBase("x")
	sums := []Vec{NewZeroVec(), NewZeroVec(), NewZeroVec(), NewZeroVec()}
	EmitVectorLoop(LoadLength("x"), len(sums), []Mem{x}, func(l Lanes) {
		VADDPS(l.Load(x), sums[l.UnrollIndex], sums[l.UnrollIndex])
	})
	EndKernelWithResult(ReduceLanes(VADDPS, sums...))
}

func generateReduceMax() {
	BeginKernel("reduceMaxAVX2", "func(x []float32) float32")
	lowest := float32(math.Inf(-1))
	x := LoadBase("x")
	maxima := []Vec{CopyVec(DefineFloat(lowest)), CopyVec(DefineFloat(lowest))}
	EmitVectorLoop(LoadLength("x"), len(maxima), []Mem{x}, func(l Lanes) {
		v := l.Load(x)
		l.Pad(v, lowest)
		VMAXPS(v, maxima[l.UnrollIndex], maxima[l.UnrollIndex])
	})
	EndKernelWithResult(ReduceLanes(VMAXPS, maxima...))
}

func generateExpSum() {
	BeginKernel("expSumAVX2", "func(dst, x []float32, shift float32) float32")
	dst := LoadBase("dst")
	x := LoadBase("x")
	shift := BroadcastParam("shift")
	total := NewZeroVec()
	EmitVectorLoop(LoadLength("dst"), 1, []Mem{dst, x}, func(l Lanes) {
		v := EmitExp(ApplyOp(VSUBPS, l.Load(x), shift))
		l.Store(v, dst)
		l.Pad(v, 0)
		VADDPS(v, total, total)
	})
	EndKernelWithResult(ReduceLanes(VADDPS, total))
}
