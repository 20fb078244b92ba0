package main

import "math"

func generateVectorKernels() {
	defineElementwise := func(name string, unroll int, f func(l lanes, dst, x gpRegister) vec) {
		defineKernel(name, "(dst, x []float32)", func() {
			dst := loadBase("dst")
			x := loadBase("x")
			emitVectorLoop(loadLength("dst"), unroll, []gpRegister{dst, x}, func(l lanes) {
				l.storeLanes(f(l, dst, x), dst)
			})
		})
	}
	defineElementwise("add", 4, func(l lanes, dst, x gpRegister) vec {
		return fadd.apply(l.loadLanes(dst), l.loadLanes(x))
	})
	defineElementwise("mul", 4, func(l lanes, dst, x gpRegister) vec {
		return fmul.apply(l.loadLanes(dst), l.loadLanes(x))
	})
	defineElementwise("maxElementwise", 4, func(l lanes, dst, x gpRegister) vec {
		return fmax.apply(l.loadLanes(dst), l.loadLanes(x))
	})
	defineElementwise("sigmoid", 1, func(l lanes, _, x gpRegister) vec { return emitSigmoid(l.loadLanes(x)) })
	defineElementwise("tanh", 1, func(l lanes, _, x gpRegister) vec { return emitTanh(l.loadLanes(x)) })
	defineKernel("axpy", "(dst []float32, a float32, x []float32)", func() {
		dst := loadBase("dst")
		a := broadcastParam("a")
		x := loadBase("x")
		emitVectorLoop(loadLength("dst"), 4, []gpRegister{dst, x}, func(l lanes) {
			l.storeLanes(addProduct(l.loadLanes(dst), a, l.loadLanes(x)), dst)
		})
	})
	defineKernel("scale", "(dst []float32, a float32)", func() {
		dst := loadBase("dst")
		a := broadcastParam("a")
		emitVectorLoop(loadLength("dst"), 4, []gpRegister{dst}, func(l lanes) {
			l.storeLanes(fmul.apply(l.loadLanes(dst), a), dst)
		})
	})
	defineKernel("dot", "(x, y []float32) float32", func() {
		x := loadBase("x")
		y := loadBase("y")
		sums := newZeroVecs(4)
		emitVectorLoop(loadLength("x"), len(sums), []gpRegister{x, y}, func(l lanes) {
			addProduct(sums[l.unrollIndex], l.loadLanes(x), l.loadLanes(y))
		})
		returnReduction(fadd, faddp, sums...)
	})
	defineKernel("sum", "(x []float32) float32", func() {
		x := loadBase("x")
		sums := newZeroVecs(4)
		emitVectorLoop(loadLength("x"), len(sums), []gpRegister{x}, func(l lanes) {
			fadd.emit(sums[l.unrollIndex], sums[l.unrollIndex], l.loadLanes(x))
		})
		returnReduction(fadd, faddp, sums...)
	})
	defineKernel("reduceMax", "(x []float32) float32", func() {
		lowest := float32(math.Inf(-1))
		x := loadBase("x")
		maxima := []vec{copyVec(loadFloat(lowest)), copyVec(loadFloat(lowest))}
		emitVectorLoop(loadLength("x"), len(maxima), []gpRegister{x}, func(l lanes) {
			fmax.emit(maxima[l.unrollIndex], maxima[l.unrollIndex], l.padLanes(l.loadLanes(x), lowest))
		})
		returnReduction(fmax, fmaxp, maxima...)
	})
	defineKernel("expSum", "(dst, x []float32, shift float32) float32", func() {
		dst := loadBase("dst")
		x := loadBase("x")
		offset := broadcastParam("shift")
		total := newZeroVecs(1)[0]
		emitVectorLoop(loadLength("dst"), 1, []gpRegister{dst, x}, func(l lanes) {
			exponent := fsub.apply(l.loadLanes(x), offset)
			v := emitAnd(emitExp(emitClamp(exponent, -64, 88)), fcmge.apply(exponent, loadFloat(-64)))
			l.storeLanes(v, dst)
			fadd.emit(total, total, l.padLanes(v, 0))
		})
		returnReduction(fadd, faddp, total)
	})
}

// emitExp returns e^x for x in [-87, 88], with the algorithm of emitBoundedExp in gen/simd.
func emitExp(x vec) vec {
	const roundingBias, ln2High = 3 << 22, 355.0 / 512
	shifted := addProduct(copyVec(loadFloat(roundingBias)), x, loadFloat(math.Log2E))
	n := fsub.apply(shifted, loadFloat(roundingBias))
	r := subtractProduct(subtractProduct(copyVec(x), n, loadFloat(ln2High)), n, loadFloat(math.Ln2-ln2High))
	sum := loadFloat(1.0 / 720)
	for _, coefficient := range []float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1} {
		sum = addProduct(copyVec(loadFloat(coefficient)), sum, r)
	}
	return applyOp("VADD", "S4", sum, emitShift("VSHL", shifted, 23))
}

func emitClamp(x vec, low, high float32) vec {
	return fmin.apply(fmax.apply(x, loadFloat(low)), loadFloat(high))
}

// emitLogistic returns amplitude/(1+e^(slope·x)).
func emitLogistic(x vec, amplitude, slope float32) vec {
	numerator := loadFloat(amplitude)
	e := emitExp(emitClamp(fmul.apply(x, loadFloat(slope)), -18, 18))
	return fdiv.apply(numerator, fadd.apply(e, loadFloat(1)))
}

func emitSigmoid(x vec) vec { return emitLogistic(x, 1, -1) }

func emitTanh(x vec) vec { return fsub.apply(emitLogistic(x, 2, -2), loadFloat(1)) }
