package main

func generateQuantisedKernels() {
	const signature = "(c []float32, cStride, rows, cols int, " +
		"a []byte, aRowStride, aColStride, aTileStride int, panel []byte, depth int, accumulate bool)"
	newEmitter := func(addDots func(sums, b, x vec)) func() {
		return func() {
			emitGemmPanel(func(a gpRegister, height int) []vec { return multiplyQuantisedTile(a, height, addDots) })
		}
	}
	defineKernel("gemmQuantisedPanel", signature, newEmitter(addDotsByPairs))
	defineOptionalKernel("ASIMDDP", "gemmQuantisedPanel", signature, newEmitter(func(sums, b, x vec) {
		sdot.emit(sums, b, x)
	}))
	defineKernel("quantiseRow", "(dst []byte, x []float32)", emitQuantiseRow)
	defineKernel("addDequantised", "(dst []float32, scale float32, levels []byte)", emitAddDequantised)
}

// addDotsByPairs emulates sdot, provided that all lanes of x are equal.
func addDotsByPairs(sums, b, x vec) {
	low := smull.apply(b, x)
	addpHalves.emit(low, low, smull2.apply(b, x))
	sadalp.emit(sums, low)
}

// multiplyQuantisedTile is the variant of multiplyTile for int8 operands.
func multiplyQuantisedTile(a gpRegister, height int, addDots func(sums, b, x vec)) []vec {
	const width = tileCols / 4
	rows := computeRowPointers(emitToRegister("MOVD R%d", a), loadInt("aRowStride"), height)
	loadNextWord := func(row gpRegister) vec {
		v := newVec()
		emitInstruction("VLD1R.P 4(R%d), [V%d.S4]", row, v)
		return v
	}
	var sums []vec
	for _, row := range rows {
		correction := loadNextWord(row)
		sums = append(sums, correction, copyVec(correction), copyVec(correction), copyVec(correction))
	}
	panel := loadBase("panel")
	loadLine := func() []vec {
		b := []vec{loadVec(panel, 0), loadVec(panel, 1), loadVec(panel, 2), loadVec(panel, 3)}
		advancePointers(tileCols, panel)
		return b
	}
	emitStridedLoop(loadInt("depth"), 1, nil, func() {
		b := loadLine()
		for i, row := range rows {
			x := loadNextWord(row)
			for j := range b {
				addDots(sums[i*width+j], b[j], x)
			}
		}
	})
	columnScales := loadLine()
	for i, row := range rows {
		scale := loadNextWord(row)
		for j, sum := range sums[i*width:][:width] {
			scvtf.emit(sum, sum)
			fmul.emit(sum, sum, scale)
			fmul.emit(sum, sum, columnScales[j])
		}
	}
	return sums
}

// emitQuantiseRow stores four levels per iteration. The last store may overlap the scale word, which
// is written afterwards.
func emitQuantiseRow() {
	const (
		leftMaxLevel   = 127
		rightZeroPoint = 64
		minRange       = 1e-20
	)
	x := loadBase("x")
	maxima := []vec{copyVec(loadFloat(minRange)), newZeroVecs(1)[0]}
	emitVectorLoop(loadLength("x"), len(maxima), []gpRegister{x}, func(l lanes) {
		fmax.emit(maxima[l.unrollIndex], maxima[l.unrollIndex], fabs.apply(l.loadLanes(x)))
	})
	maxAbs := reduceLanes(fmax, fmaxp, maxima...)
	inverseScale := fdiv.apply(loadFloat(leftMaxLevel), maxAbs)
	total := newZeroVecs(1)[0]
	x = loadBase("x")
	cursor := loadBase("dst")
	emitVectorLoop(loadLength("x"), 1, []gpRegister{x}, func(l lanes) {
		v := fcvtns.apply(fmul.apply(l.loadLanes(x), inverseScale))
		emitInstruction("VADD V%d.S4, V%d.S4, V%d.S4", v, total, total)
		halves := applyOp("VUZP1", "H8", v, v)
		emitInstruction("FMOVS F%d, 4(R%d)", applyOp("VUZP1", "B16", halves, halves), cursor)
		emitInstruction("ADD $%d, R%d", l.width, cursor)
	})
	correction := mul.apply(total, loadBits(1<<32-rightZeroPoint))
	dst := loadBase("dst")
	emitInstruction("VADDV V%d.S4, V%d", correction, correction)
	emitInstruction("FMOVS F%d, (R%d)", correction, dst)
	scale := fdiv.apply(maxAbs, loadFloat(leftMaxLevel))
	emitInstruction("FMOVS F%d, -4(R%d)", scale, emitToRegister("ADD R%d, R%d", loadLength("dst"), dst))
}

func emitAddDequantised() {
	dst := loadBase("dst")
	scale := broadcastParam("scale")
	levels := loadBase("levels")
	emitStridedLoop(loadLength("dst"), 4, []gpRegister{dst}, func() {
		v := sxtlHalves.apply(sxtlBytes.apply(lanes{width: 1}.loadLanes(levels)))
		storeVec(addProduct(loadVec(dst, 0), scvtf.apply(v), scale), dst, 0)
		advancePointers(1, levels)
	})
}
