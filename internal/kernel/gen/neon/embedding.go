package main

func generateEmbeddingKernels() {
	defineKernel("axpyRows", "(dst, table []float32, stride int, rows []int32, scale float32)", func() {
		dst := loadBase("dst")
		table := loadBase("table")
		stride := loadInt("stride")
		scale := broadcastParam("scale")
		emitColumnBlocks(dst, table, func(sums []vec) {
			copy(sums, newZeroVecs(len(sums)))
			sumRows(sums, "rows", func(row gpRegister) gpRegister {
				return computeAddress(table, emitToRegister("MUL R%d, R%d", stride, row))
			})
			for i, sum := range sums {
				storeVec(addProduct(loadVec(dst, i), sum, scale), dst, i)
			}
		})
	})
	defineKernel("applyNegativeSamplingStep", "(v, table []float32, stride int, examples []int32, rate float32)",
		emitNegativeSamplingStep)
}

// emitColumnBlocks partitions the columns of the argument dst, whose count is a multiple of 8, into
// the widest blocks that fit in registers. body receives a slice for the block's accumulators.
func emitColumnBlocks(dst, table gpRegister, body func(sums []vec)) {
	columns := loadLength("dst")
	for _, width := range []int{26, 8, 2} { // 26 vectors cover the default dimension, 100.
		emitStridedLoop(columns, 4*width, []gpRegister{dst, table}, func() { body(make([]vec, width)) })
	}
}

// sumRows adds to sums the row at address(index), for each index in the slice argument named indices.
func sumRows(sums []vec, indices string, address func(index gpRegister) gpRegister) {
	next := loadBase(indices)
	emitStridedLoop(loadLength(indices), 1, []gpRegister{next}, func() {
		row := address(emitToRegister("MOVW (R%d)", next))
		for i, sum := range sums {
			fadd.emit(sum, sum, loadVec(row, i))
		}
	})
}

// emitNegativeSamplingStep pads the last mini-batch with row 0 at learning rate 0.
func emitNegativeSamplingStep() {
	const batchSize = 4
	table := loadBase("table")
	stride := loadInt("stride")
	examples := loadBase("examples")
	remaining := loadLength("examples")
	rate := broadcastParam("rate")
	emitWhile(remaining, "GT", 0, func() {
		labels := newZeroVecs(1)[0]
		rates := newZeroVecs(1)[0]
		rows := make([]gpRegister, batchSize)
		for i := range rows {
			rows[i] = emitToRegister("MOVD R%d", table)
			emitIf(remaining, "GT", i, func() {
				example := emitToRegister("MOVWU %d(R%d)", 4*i, examples)
				emitInstruction("VMOV R%d, V%d.S[%d]", emitToRegister("AND $1, R%d", example), labels, i)
				emitInstruction("VMOV V%d.S[0], V%d.S[%d]", rate, rates, i)
				rowIndex := emitToRegister("LSR $1, R%d", example)
				emitInstruction("ADD R%d<<2, R%d", emitToRegister("MUL R%d, R%d", stride, rowIndex), rows[i])
			})
		}
		emitRowLoop := func(body func(v gpRegister, rows []gpRegister, half int)) {
			pointers := []gpRegister{loadBase("v")}
			for _, row := range rows {
				pointers = append(pointers, emitToRegister("MOVD R%d", row))
			}
			emitStridedLoop(loadLength("v"), 8, pointers, func() {
				body(pointers[0], pointers[1:], 0)
				body(pointers[0], pointers[1:], 1)
			})
		}
		dots := [2][]vec{newZeroVecs(batchSize), newZeroVecs(batchSize)}
		emitRowLoop(func(v gpRegister, rows []gpRegister, half int) {
			x := loadVec(v, half)
			for i, row := range rows {
				addProduct(dots[half][i], loadVec(row, half), x)
			}
		})
		targets := scvtf.apply(labels)
		probabilities := emitSigmoid(fadd.apply(sumLanes(dots[0]), sumLanes(dots[1])))
		weights := fmul.apply(fsub.apply(targets, probabilities), rates)
		emitRowLoop(func(v gpRegister, rows []gpRegister, half int) {
			x := loadVec(v, half)
			for i, row := range rows {
				encodeFMLAByLane(i).emit(x, loadVec(row, half), weights)
			}
			storeVec(x, v, half)
		})
		advancePointers(batchSize, examples)
		emitInstruction("SUB $%d, R%d", batchSize, remaining)
	})
}
