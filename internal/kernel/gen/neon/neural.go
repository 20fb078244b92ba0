package main

import (
	"slices"

	"github.com/tagbench/tagbench/internal/kernel/gen/simd"
)

func generateNeuralKernels() {
	defineKernel("lstmCellForward", "(h, c, tanhC, gates, x, recurrent, cPrev []float32)", emitLSTMCellForward)
	defineKernel("lstmCellBackward", "(gates, dcPrev, dh, dc, tanhC, cPrev []float32)", emitLSTMCellBackward)
	defineKernel("lstmCellApprox", "(h, c, x, recurrent, cPrev []float32)", emitLSTMCellApprox)
	defineKernel("addWithDropout", "(dst, x []float32, seed uint32, threshold int32, scale float32)",
		emitAddWithDropout)
	defineKernel("applyOptimiserStep", "(w, g, mean, square []float32, "+
		"meanDecay, meanGain, squareDecay, squareGain, rate, epsilon float32)", emitOptimiserStep)
}

// Indices of the four blocks in a row of gates.
const input, forget, output, candidate = 0, 1, 2, 3

func emitLSTMCellForward() {
	activated := loadBase("gates")
	x := loadBase("x")
	recurrent := loadBase("recurrent")
	n := loadLength("h")
	activate := func(count gpRegister, f func(vec) vec) {
		emitVectorLoop(count, 1, []gpRegister{activated, x, recurrent}, func(l lanes) {
			l.storeLanes(f(fadd.apply(l.loadLanes(x), l.loadLanes(recurrent))), activated)
		})
	}
	activate(emitToRegister("ADD R%d<<1, R%d", n, n), emitSigmoid)
	activate(loadLength("h"), emitTanh)
	h := loadBase("h")
	c := loadBase("c")
	tanhC := loadBase("tanhC")
	cPrev := loadBase("cPrev")
	gates := computeRowPointers(loadBase("gates"), n, 4)
	emitVectorLoop(n, 1, append(gates, h, c, tanhC, cPrev), func(l lanes) {
		state := fmul.apply(l.loadLanes(gates[input]), l.loadLanes(gates[candidate]))
		addProduct(state, l.loadLanes(gates[forget]), l.loadLanes(cPrev))
		l.storeLanes(state, c)
		t := emitTanh(state)
		l.storeLanes(t, tanhC)
		l.storeLanes(fmul.apply(t, l.loadLanes(gates[output])), h)
	})
}

// emitTanhApprox returns a rational approximation of scale·tanh(scale·x).
func emitTanhApprox(x vec, scale float64) vec {
	p, q, limit := simd.ComputeTanhCoefficients(scale)
	x = fmin.apply(fmax.apply(x, loadFloat(-limit)), loadFloat(limit))
	square := fmul.apply(x, x)
	horner := func(sum vec, term float32) vec { return addProduct(copyVec(loadFloat(term)), sum, square) }
	numerator := horner(fadd.apply(square, loadFloat(p[0])), p[1])
	return fdiv.apply(fmul.apply(numerator, x), horner(horner(loadFloat(q[0]), q[1]), q[2]))
}

func emitLSTMCellApprox() {
	h := loadBase("h")
	c := loadBase("c")
	cPrev := loadBase("cPrev")
	n := loadLength("h")
	x := computeRowPointers(loadBase("x"), n, 4)
	recurrent := computeRowPointers(loadBase("recurrent"), n, 4)
	emitVectorLoop(n, 1, slices.Concat(x, recurrent, []gpRegister{h, c, cPrev}), func(l lanes) {
		sum := func(block int) vec { return fadd.apply(l.loadLanes(x[block]), l.loadLanes(recurrent[block])) }
		gate := func(block int) vec { return fadd.apply(emitTanhApprox(sum(block), 0.5), loadFloat(0.5)) }
		state := addProduct(fmul.apply(gate(input), emitTanhApprox(sum(candidate), 1)), gate(forget), l.loadLanes(cPrev))
		l.storeLanes(state, c)
		l.storeLanes(fmul.apply(gate(output), emitTanhApprox(state, 1)), h)
	})
}

func emitLSTMCellBackward() {
	dcPrev := loadBase("dcPrev")
	dh := loadBase("dh")
	dc := loadBase("dc")
	tanhC := loadBase("tanhC")
	cPrev := loadBase("cPrev")
	gates := computeRowPointers(loadBase("gates"), loadLength("dh"), 4)
	sigmoidDerivative := func(y vec) vec { return subtractProduct(copyVec(y), y, y) }
	tanhDerivative := func(y vec) vec { return subtractProduct(copyVec(loadFloat(1)), y, y) }
	product := func(a, b, c vec) vec { return fmul.apply(fmul.apply(a, b), c) }
	emitVectorLoop(loadLength("dh"), 1, append(gates, dcPrev, dh, dc, tanhC, cPrev), func(l lanes) {
		i := l.loadLanes(gates[input])
		f := l.loadLanes(gates[forget])
		o := l.loadLanes(gates[output])
		g := l.loadLanes(gates[candidate])
		t := l.loadLanes(tanhC)
		dOut := l.loadLanes(dh)
		dcPrevSum := l.loadLanes(dcPrev)
		dcTotal := addProduct(l.loadLanes(dc), fmul.apply(dOut, o), tanhDerivative(t))
		l.storeLanes(product(dOut, t, sigmoidDerivative(o)), gates[output])
		l.storeLanes(product(dcTotal, g, sigmoidDerivative(i)), gates[input])
		l.storeLanes(product(dcTotal, l.loadLanes(cPrev), sigmoidDerivative(f)), gates[forget])
		l.storeLanes(product(dcTotal, i, tanhDerivative(g)), gates[candidate])
		l.storeLanes(addProduct(dcPrevSum, dcTotal, f), dcPrev)
	})
}

func emitAddWithDropout() {
	dst := loadBase("dst")
	x := loadBase("x")
	threshold := broadcastParam("threshold")
	scale := broadcastParam("scale")
	offsets := newZeroVecs(1)[0]
	for lane := 1; lane < 4; lane++ {
		emitInstruction("VMOV R%d, V%d.S[%d]", emitToRegister("MOVD $%d", lane), offsets, lane)
	}
	counter := applyOp("VADD", "S4", broadcastParam("seed"), offsets)
	emitVectorLoop(loadLength("dst"), 1, []gpRegister{dst, x}, func(l lanes) {
		hash := counter
		for _, multiplier := range []uint32{0x85ebca6b, 0xc2b2ae35} {
			hash = mul.apply(hash, loadBits(multiplier))
			hash = applyOp("VEOR", "B16", hash, emitShift("VUSHR", hash, 15))
		}
		keepMask := cmgt.apply(mul.apply(hash, loadBits(0x9e3779b1)), threshold)
		l.storeLanes(addProduct(l.loadLanes(dst), l.loadLanes(x), emitAnd(scale, keepMask)), dst)
		emitInstruction("VADD V%d.S4, V%d.S4, V%[2]d.S4", loadBits(uint32(l.width)), counter)
	})
}

func emitOptimiserStep() {
	w := loadBase("w")
	g := loadBase("g")
	mean := loadBase("mean")
	square := loadBase("square")
	meanDecay := broadcastParam("meanDecay")
	meanGain := broadcastParam("meanGain")
	squareDecay := broadcastParam("squareDecay")
	squareGain := broadcastParam("squareGain")
	rate := broadcastParam("rate")
	epsilon := broadcastParam("epsilon")
	decayed := func(moment, decay vec) vec { return addProduct(copyVec(loadFloat(1e-25)), moment, decay) }
	emitVectorLoop(loadLength("w"), 2, []gpRegister{w, g, mean, square}, func(l lanes) {
		gradient := l.loadLanes(g)
		m := addProduct(decayed(l.loadLanes(mean), meanDecay), gradient, meanGain)
		v := addProduct(decayed(l.loadLanes(square), squareDecay), fmul.apply(gradient, squareGain), gradient)
		l.storeLanes(m, mean)
		l.storeLanes(v, square)
		l.storeLanes(subtractProduct(l.loadLanes(w), fdiv.apply(m, fadd.apply(fsqrt.apply(v), epsilon)), rate), w)
		l.storeLanes(loadFloat(0), g)
	})
}
