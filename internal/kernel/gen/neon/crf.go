package main

import "slices"

// blockLanes equals kernel.Lanes, so an element of an interleaved block occupies two registers.
const blockLanes = 8

func generateCRFKernels() {
	defineKernel("addRows", "(dst, x []float32, offsets []int32)", func() {
		dst := loadBase("dst")
		x := loadBase("x")
		emitColumnBlocks(dst, x, func(sums []vec) {
			for i := range sums {
				sums[i] = loadVec(dst, i)
			}
			sumRows(sums, "offsets", func(offset gpRegister) gpRegister { return computeAddress(x, offset) })
			for i, sum := range sums {
				storeVec(sum, dst, i)
			}
		})
	})
	defineKernel("accumulateMaxPlus", "(dst, x []float32, a float32)", func() {
		dst := loadBase("dst")
		x := loadBase("x")
		a := broadcastParam("a")
		emitVectorLoop(loadLength("dst"), 4, []gpRegister{dst, x}, func(l lanes) {
			l.storeLanes(fmax.apply(l.loadLanes(dst), fadd.apply(l.loadLanes(x), a)), dst)
		})
	})
	defineKernel("findIndicesAtLeast", "(dst []int32, x, y []float32, threshold float32) int", emitIndicesAtLeast)
	defineKernel("applyAdaGradStep", "(weights, squares, g []float32, rate float32)", emitAdaGrad)
	newTransposeEmitter := func(toBlock bool) func() {
		return func() {
			n := emitToRegister("LSR $3, R%d", loadLength("block"))
			transposeEightRows(loadBase("rows"), n, n, loadBase("block"), blockLanes, toBlock)
		}
	}
	defineKernel("interleaveRows", "(block, rows []float32)", newTransposeEmitter(true))
	defineKernel("deinterleaveRows", "(rows, block []float32)", newTransposeEmitter(false))
	defineKernel("mulDense", "(dst, x []float32, ends, offsets []int32, values []float32)", func() {
		emitMulDense(false)
	})
	defineKernel("mulDenseAndSDDMM", "(dst, x []float32, ends, offsets []int32, values, y, sums []float32)", func() {
		emitMulDense(true)
	})
}

func emitIndicesAtLeast() {
	dst := loadBase("dst")
	x := loadBase("x")
	y := loadBase("y")
	threshold := broadcastParam("threshold")
	count := emitToRegister("MOVD ZR")
	first := emitToRegister("MOVD ZR")
	emitVectorLoop(loadLength("x"), 1, []gpRegister{x, y}, func(l lanes) {
		// Narrowing leaves 16 bits per lane, of which matchMask keeps the lowest.
		below := fcmgt.apply(threshold, fadd.apply(l.loadLanes(x), l.loadLanes(y)))
		belowMask := emitToRegister("FMOVD F%d", applyOp("VUZP1", "H8", below, below))
		activeLanes := 0x0001000100010001 >> (16 * (4 - l.width))
		matchMask := emitToRegister("AND $%#x, R%d", activeLanes, emitToRegister("MVN R%d", belowMask))
		emitWhile(matchMask, "NE", 0, func() {
			bit := emitToRegister("CLZ R%d", emitToRegister("RBIT R%d", matchMask))
			emitInstruction("MOVW R%d, (R%d)(R%d<<2)", emitToRegister("ADD R%d>>4, R%d", bit, first), dst, count)
			emitInstruction("ADD $1, R%d", count)
			emitInstruction("AND R%d, R%d", emitToRegister("SUB $1, R%d", matchMask), matchMask)
		})
		emitInstruction("ADD $%d, R%d", l.width, first)
	})
	emitInstruction("MOVD R%d, %s", count, formatArgument("ret", "", 0))
}

func emitAdaGrad() {
	const rsqrtMagic = 0x5f37642f
	weights := loadBase("weights")
	squares := loadBase("squares")
	g := loadBase("g")
	rate := broadcastParam("rate")
	emitVectorLoop(loadLength("g"), 2, []gpRegister{weights, squares, g}, func(l lanes) {
		v := l.loadLanes(g)
		square := addProduct(l.loadLanes(squares), v, v)
		l.storeLanes(square, squares)
		rsqrt := applyOp("VSUB", "S4", loadBits(rsqrtMagic), emitShift("VUSHR", square, 1))
		l.storeLanes(subtractProduct(l.loadLanes(weights), fmul.apply(v, rate), rsqrt), weights)
	})
}

func emitMulDense(withSDDMM bool) {
	const groupSize = 4
	// partialSums[i] covers lanes 0 to 3 for even i, and lanes 4 to 7 for odd i.
	reducePartialSums := func(partialSums []vec) (sums [2]vec) {
		for i := range sums {
			firstPair := fadd.apply(partialSums[i], partialSums[i+2])
			sums[i] = fadd.apply(firstPair, fadd.apply(partialSums[i+4], partialSums[i+6]))
		}
		return sums
	}
	cursor := loadBase("x")
	partialSums := newZeroVecs(2 * groupSize)
	emitStridedLoop(loadLength("x"), groupSize*blockLanes, []gpRegister{cursor}, func() {
		for i, partialSum := range partialSums {
			fadd.emit(partialSum, partialSum, loadVec(cursor, i))
		}
	})
	totals := reducePartialSums(partialSums)
	dst := loadBase("dst")
	x := loadBase("x")
	ends := loadBase("ends")
	offsets := loadBase("offsets")
	values := loadBase("values")
	var y, sums gpRegister
	if withSDDMM {
		y = loadBase("y")
		sums = loadBase("sums")
	}
	k := emitToRegister("MOVD ZR")
	emitStridedLoop(loadLength("ends"), 1, []gpRegister{ends}, func() {
		partialSums := slices.Concat([]vec{copyVec(totals[0]), copyVec(totals[1])}, newZeroVecs(2*groupSize-2))
		var weights [2]vec
		if withSDDMM {
			weights = [2]vec{loadVec(y, 0), loadVec(y, 1)}
			advancePointers(blockLanes, y)
		}
		emitWhile(k, "LT", emitToRegister("MOVW (R%d)", ends), func() {
			factors := loadVec(values, 0)
			products := make([]vec, groupSize)
			for i := range groupSize {
				column := computeAddress(x, emitToRegister("MOVW %d(R%d)", 4*i, offsets))
				low := loadVec(column, 0)
				high := loadVec(column, 1)
				encodeFMLAByLane(i).emit(partialSums[2*i], low, factors)
				encodeFMLAByLane(i).emit(partialSums[2*i+1], high, factors)
				if withSDDMM {
					products[i] = addProduct(fmul.apply(low, weights[0]), high, weights[1])
				}
			}
			if withSDDMM {
				storeVec(fadd.apply(loadVec(sums, 0), sumLanes(products)), sums, 0)
				advancePointers(groupSize, sums)
			}
			advancePointers(groupSize, values, offsets)
			emitInstruction("ADD $%d, R%d", groupSize, k)
		})
		for i, half := range reducePartialSums(partialSums) {
			storeVec(half, dst, i)
		}
		advancePointers(blockLanes, dst)
	})
}
