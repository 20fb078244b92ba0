package main

// A 6×16 tile occupies 24 of the 32 registers.
const tileRows, tileCols = 6, 16

func generateGemmKernels() {
	const signature = "(c []float32, cStride, rows, cols int, " +
		"a []float32, aRowStride, aColStride, aTileStride int, panel []float32, accumulate bool)"
	defineKernel("gemmPanel", signature, func() { emitGemmPanel(multiplyTile) })
	defineKernel("transposeStrip", "(panel, src []float32, stride, cols int)", func() {
		transposeEightRows(loadBase("src"), loadInt("stride"), loadInt("cols"), loadBase("panel"), tileCols, true)
	})
}

// emitGemmPanel spills each tile to the stack, so that one loop stores tiles of every height and width.
func emitGemmPanel(multiply func(a gpRegister, height int) []vec) {
	current.frameSize = 4 * tileRows * tileCols
	tile := emitToRegister("MOVD $tile-%d(SP)", current.frameSize)
	c := loadBase("c")
	rows := loadInt("rows")
	a := loadBase("a")
	accumulate := emitToRegister("MOVBU %s", formatArgument("accumulate", "", 0))
	emitWhile(rows, "GT", 0, func() {
		height := emitToRegister("MOVD $%d", tileRows)
		multiplied := newLabel("multiplied")
		for h := tileRows; h > 0; h-- {
			emitIf(rows, "GE", h, func() {
				for i, sum := range multiply(a, h) {
					storeVec(sum, tile, i)
				}
				emitInstruction("B %s", multiplied)
			})
			emitInstruction("SUB $1, R%d", height)
		}
		emitLabel(multiplied)
		sums := emitToRegister("MOVD R%d", tile)
		emitWhile(height, "GT", 0, func() {
			src := emitToRegister("MOVD R%d", sums)
			dst := emitToRegister("MOVD R%d", c)
			cols := loadInt("cols")
			emitIf(accumulate, "NE", 0, func() {
				emitVectorLoop(cols, 4, []gpRegister{src, dst}, func(l lanes) {
					l.storeLanes(fadd.apply(l.loadLanes(src), l.loadLanes(dst)), dst)
				})
			})
			// If the accumulating loop ran, cols is 0 and this loop is skipped.
			emitVectorLoop(cols, 4, []gpRegister{src, dst}, func(l lanes) { l.storeLanes(l.loadLanes(src), dst) })
			advancePointers(tileCols, sums)
			emitInstruction("ADD R%d<<2, R%d", loadInt("cStride"), c)
			emitInstruction("SUB $1, R%d", height)
		})
		emitInstruction("ADD R%d<<2, R%d", loadInt("aTileStride"), a)
		emitInstruction("SUB $%d, R%d", tileRows, rows)
	})
}

func multiplyTile(a gpRegister, height int) []vec {
	const width = tileCols / 4
	sums := newZeroVecs(height * width)
	rows := computeRowPointers(a, loadInt("aRowStride"), height)
	panel := loadBase("panel")
	step := loadInt("aColStride")
	offset := emitToRegister("MOVD ZR")
	emitStridedLoop(loadLength("panel"), tileCols, []gpRegister{panel}, func() {
		b := []vec{loadVec(panel, 0), loadVec(panel, 1), loadVec(panel, 2), loadVec(panel, 3)}
		for i, row := range rows {
			x := newVec()
			emitInstruction("FMOVS (R%d)(R%d<<2), F%d", row, offset, x)
			for j := range b {
				encodeFMLAByLane(0).emit(sums[i*width+j], b[j], x)
			}
		}
		emitInstruction("ADD R%d, R%d", step, offset)
	})
	return sums
}

// computeRowPointers returns first + i*stride for i in [0, n). Element 0 is the register first, not a copy.
func computeRowPointers(first, stride gpRegister, n int) []gpRegister {
	pointers := []gpRegister{first}
	for len(pointers) < n {
		pointers = append(pointers, computeAddress(pointers[len(pointers)-1], stride))
	}
	return pointers
}

// transposeEightRows copies eight rows of n elements to eight columns of block, which has width
// columns. If toBlock is false, it copies in the opposite direction. n must be a multiple of 4.
func transposeEightRows(first, stride, n, block gpRegister, width int, toBlock bool) {
	rows := computeRowPointers(first, stride, 8)
	emitStridedLoop(n, 4, rows, func() {
		for half := range 2 {
			var v [4]vec
			for i := range v {
				if toBlock {
					v[i] = loadVec(rows[4*half+i], 0)
				} else {
					v[i] = loadVec(block, i*width/4+half)
				}
			}
			for range 2 { // Two perfect shuffles transpose a 4×4 block.
				v = [4]vec{
					applyOp("VZIP1", "S4", v[0], v[2]), applyOp("VZIP2", "S4", v[0], v[2]),
					applyOp("VZIP1", "S4", v[1], v[3]), applyOp("VZIP2", "S4", v[1], v[3]),
				}
			}
			for i := range v {
				if toBlock {
					storeVec(v[i], block, i*width/4+half)
				} else {
					storeVec(v[i], rows[4*half+i], 0)
				}
			}
		}
		advancePointers(4*width, block)
	})
}
