// Neural generates the LSTM cell, dropout and optimiser kernels.
package main

//go:generate go run . -out ../../neural_avx2_amd64.s -stubs ../../neural_avx2_amd64.go -pkg kernel

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	. "github.com/tagbench/tagbench/internal/kernel/gen/simd"
)

func main() {
	BeginFile()
	generateLSTMCellForward()
	generateLSTMCellBackward()
	generateLSTMCellApprox()
	generateAddWithDropout()
	generateApplyOptimiserStep()
	UseAVX512()
	generateLSTMCellForward()
	generateLSTMCellBackward()
	generateLSTMCellApprox()
	generateApplyOptimiserStep()
	Generate()
}

// Indices of the four blocks in a row of gates.
const input, forget, output, candidate = 0, 1, 2, 3

// newBlockAddresser returns a function that addresses one of the four blocks of a row. The block
// length is that of the slice parameter name.
func newBlockAddresser(name string) func(Mem, int) Mem {
	blockBytes := LoadLength(name)
	tripleBlockBytes := GP64()
	SHLQ(U8(2), blockBytes)
	LEAQ(Mem{Base: blockBytes}.Idx(blockBytes, 2), tripleBlockBytes)
	return func(row Mem, block int) Mem {
		return []Mem{row, row.Idx(blockBytes, 1), row.Idx(blockBytes, 2), row.Idx(tripleBlockBytes, 1)}[block]
	}
}

// generateLSTMCellForward emits three passes. A single pass would stall the pipeline on its dependency
// chain of exponentials.
func generateLSTMCellForward() {
	BeginKernel(AddISASuffix("lstmCellForward"), "func(h, c, tanhC, gates, x, recurrent, cPrev []float32)")
	activate := func(first, count int, f func(Vec) Vec) {
		gates := LoadBase("gates")
		x := LoadBase("x")
		recurrent := LoadBase("recurrent")
		n := LoadLength("h")
		byteOffset := GP64()
		IMUL3Q(U8(4*first), n, byteOffset)
		IMUL3Q(U8(count), n, n)
		pointers := []Mem{gates, x, recurrent}
		for _, pointer := range pointers {
			ADDQ(byteOffset, pointer.Base)
		}
		EmitVectorLoop(n, 1, pointers, func(l Lanes) {
			l.Store(f(ApplyOp(VADDPS, l.Load(x), l.Load(recurrent))), gates)
		})
	}
	activate(input, 3, EmitSigmoid)
	activate(candidate, 1, EmitTanh)
	h := LoadBase("h")
	c := LoadBase("c")
	tanhC := LoadBase("tanhC")
	gates := LoadBase("gates")
	cPrev := LoadBase("cPrev")
	blockAt := newBlockAddresser("h")
	EmitVectorLoop(LoadLength("h"), 1, []Mem{h, c, tanhC, gates, cPrev}, func(l Lanes) {
		state := ApplyOp(VMULPS, l.Load(blockAt(gates, input)), l.Load(blockAt(gates, candidate)))
		VFMADD231PS(l.Load(blockAt(gates, forget)), l.Load(cPrev), state)
		l.Store(state, c)
		t := EmitTanh(state)
		l.Store(t, tanhC)
		l.Store(ApplyOp(VMULPS, t, l.Load(blockAt(gates, output))), h)
	})
	EndKernel()
}

// generateLSTMCellApprox emits two passes, to shorten the dependency chain of activations.
func generateLSTMCellApprox() {
	BeginKernel(AddISASuffix("lstmCellApprox"), "func(h, c, x, recurrent, cPrev []float32)")
	blockAt := newBlockAddresser("h")
	emitPass := func(out, in string, body func(in Vec, sum, gate func(block int) Vec) Vec) {
		dst := LoadBase(out)
		src := LoadBase(in)
		x := LoadBase("x")
		recurrent := LoadBase("recurrent")
		EmitVectorLoop(LoadLength("h"), 1, []Mem{dst, src, x, recurrent}, func(l Lanes) {
			sum := func(block int) Vec {
				return ApplyOp(VADDPS, l.Load(blockAt(x, block)), l.Load(blockAt(recurrent, block)))
			}
			gate := func(block int) Vec { return ApplyOp(VADDPS, EmitTanhApprox(sum(block), 0.5), DefineFloat(0.5)) }
			l.Store(body(l.Load(src), sum, gate), dst)
		})
	}
	emitPass("c", "cPrev", func(cPrev Vec, sum, gate func(int) Vec) Vec {
		state := ApplyOp(VMULPS, gate(input), EmitTanhApprox(sum(candidate), 1))
		VFMADD231PS(gate(forget), cPrev, state)
		return state
	})
	emitPass("h", "c", func(state Vec, _, gate func(int) Vec) Vec {
		return ApplyOp(VMULPS, gate(output), EmitTanhApprox(state, 1))
	})
	EndKernel()
}

func generateLSTMCellBackward() {
	BeginKernel(AddISASuffix("lstmCellBackward"), "func(gates, dcPrev, dh, dc, tanhC, cPrev []float32)")
	gates := LoadBase("gates")
	dcPrev := LoadBase("dcPrev")
	dh := LoadBase("dh")
	dc := LoadBase("dc")
	tanhC := LoadBase("tanhC")
	cPrev := LoadBase("cPrev")
	blockAt := newBlockAddresser("dh")
	sigmoidDerivative := func(y Vec) Vec {
		derivative := CopyVec(y)
		VFNMADD231PS(y, y, derivative)
		return derivative
	}
	tanhDerivative := func(y Vec) Vec {
		derivative := CopyVec(DefineFloat(1))
		VFNMADD231PS(y, y, derivative)
		return derivative
	}
	product := func(a, b, c Vec) Vec { return ApplyOp(VMULPS, ApplyOp(VMULPS, a, b), c) }
	EmitVectorLoop(LoadLength("dh"), 1, []Mem{gates, dcPrev, dh, dc, tanhC, cPrev}, func(l Lanes) {
		i := l.Load(blockAt(gates, input))
		f := l.Load(blockAt(gates, forget))
		o := l.Load(blockAt(gates, output))
		g := l.Load(blockAt(gates, candidate))
		t := l.Load(tanhC)
		dOut := l.Load(dh)
		dcTotal := l.Load(dc)
		dcPrevSum := l.Load(dcPrev)
		VFMADD231PS(ApplyOp(VMULPS, dOut, o), tanhDerivative(t), dcTotal)
		l.Store(product(dOut, t, sigmoidDerivative(o)), blockAt(gates, output))
		l.Store(product(dcTotal, g, sigmoidDerivative(i)), blockAt(gates, input))
		l.Store(product(dcTotal, l.Load(cPrev), sigmoidDerivative(f)), blockAt(gates, forget))
		l.Store(product(dcTotal, i, tanhDerivative(g)), blockAt(gates, candidate))
		VFMADD231PS(dcTotal, f, dcPrevSum)
		l.Store(dcPrevSum, dcPrev)
	})
	EndKernel()
}

func generateAddWithDropout() {
	BeginKernel("addWithDropoutAVX2", "func(dst, x []float32, seed uint32, threshold int32, scale float32)")
	dst := LoadBase("dst")
	x := LoadBase("x")
	threshold := BroadcastParam("threshold")
	scale := BroadcastParam("scale")
	counter := ApplyOp(VPADDD, BroadcastParam("seed"), DefineIota())
	EmitVectorLoop(LoadLength("dst"), 1, []Mem{dst, x}, func(l Lanes) {
		hash := counter
		for _, multiplier := range []uint32{0x85ebca6b, 0xc2b2ae35} {
			hash = ApplyOp(VPMULLD, hash, DefineBits(multiplier))
			VPXOR(ApplyOp(VPSRLD, hash, U8(15)), hash, hash)
		}
		hash = ApplyOp(VPMULLD, hash, DefineBits(0x9e3779b1))
		keepMask := ApplyOp(VPCMPGTD, hash, threshold)
		v := l.Load(dst)
		VFMADD231PS(l.Load(x), ApplyOp(VANDPS, scale, keepMask), v)
		l.Store(v, dst)
		VPADDD(DefineBits(8), counter, counter)
	})
	EndKernel()
}

func generateApplyOptimiserStep() {
	BeginKernel(AddISASuffix("applyOptimiserStep"), "func(w, g, mean, square []float32, "+
		"meanDecay, meanGain, squareDecay, squareGain, rate, epsilon float32)")
	w := LoadBase("w")
	g := LoadBase("g")
	mean := LoadBase("mean")
	square := LoadBase("square")
	meanDecay := BroadcastParam("meanDecay")
	meanGain := BroadcastParam("meanGain")
	squareDecay := BroadcastParam("squareDecay")
	squareGain := BroadcastParam("squareGain")
	rate := BroadcastParam("rate")
	epsilon := BroadcastParam("epsilon")
	zero := NewZeroVec()
	EmitVectorLoop(LoadLength("w"), 2, []Mem{w, g, mean, square}, func(l Lanes) {
		gradient := l.Load(g)
		m := l.Load(mean)
		v := l.Load(square)
		weight := l.Load(w)
		VFMADD213PS(DefineFloat(1e-25), meanDecay, m)
		VFMADD231PS(gradient, meanGain, m)
		VFMADD213PS(DefineFloat(1e-25), squareDecay, v)
		VFMADD231PS(ApplyOp(VMULPS, gradient, squareGain), gradient, v)
		root := NewVec()
		VSQRTPS(v, root)
		VFNMADD231PS(ApplyOp(VDIVPS, m, ApplyOp(VADDPS, root, epsilon)), rate, weight)
		l.Store(m, mean)
		l.Store(v, square)
		l.Store(weight, w)
		l.Store(zero, g)
	})
	EndKernel()
}
