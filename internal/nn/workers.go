package nn

import (
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/parallel"
)

const (
	// minMultiplicationsPerWorker is the minimum multiplication count that amortises the scheduling cost of a worker.
	minMultiplicationsPerWorker = 1 << 19
	// minElementsPerWorker is the corresponding threshold for row-wise operations.
	minElementsPerWorker = 1 << 14
	// maxPackedRows bounds the size of the packed copy that addTransposedProduct allocates.
	maxPackedRows = 512
)

// workerPool holds the scratch buffers of each thread that a Context may use.
// Matrix products are partitioned by output column, so the summation order
// does not depend on the thread count.
type workerPool []workerScratch

type workerScratch struct {
	packed          kernel.Packed
	transposedInput []float32
	quantisedInput  []byte
}

// partitionColumns calls process in parallel on panel-aligned ranges that cover [0, columnCount).
func (pool workerPool) partitionColumns(columnCount, multiplicationCount int, process func(worker, start, end int)) {
	panelCount := (columnCount + kernel.PanelCols - 1) / kernel.PanelCols
	workerCount := min(len(pool), panelCount, multiplicationCount/minMultiplicationsPerWorker)
	parallel.ForRanges(workerCount, panelCount, func(worker, start, end int) {
		process(worker, start*kernel.PanelCols, min(columnCount, end*kernel.PanelCols))
	})
}

// multiplyPacked computes out = a·b, or out += a·b if accumulate is set.
func (pool workerPool) multiplyPacked(out, a kernel.Matrix, b kernel.Packed, accumulate bool) {
	multiplicationCount := out.Rows * b.Rows * b.Cols
	if len(pool) == 1 || multiplicationCount < 2*minMultiplicationsPerWorker {
		kernel.Gemm(out, a, b, accumulate)
		return
	}
	pool.partitionColumns(b.Cols, multiplicationCount, func(_, start, end int) {
		kernel.Gemm(out.ColRange(start, end), a, b.ColRange(start, end), accumulate)
	})
}

// addTransposedProduct computes out += aᵀ·b.
func (pool workerPool) addTransposedProduct(out, a, b kernel.Matrix) {
	if b.Rows == 0 {
		return
	}
	pool.partitionColumns(b.Cols, out.Rows*b.Rows*b.Cols, func(worker, start, end int) {
		scratch := &pool[worker]
		for startRow := 0; startRow < b.Rows; startRow += maxPackedRows {
			endRow := min(startRow+maxPackedRows, b.Rows)
			scratch.packed.Resize(endRow-startRow, end-start)
			scratch.packed.Pack(b.RowRange(startRow, endRow).ColRange(start, end))
			scratch.transposedInput = kernel.GemmTransposed(
				out.ColRange(start, end), a.RowRange(startRow, endRow), scratch.packed, scratch.transposedInput)
		}
	})
}

// runTasks runs taskCount independent tasks in parallel, each with a disjoint subset of the pool.
func (pool workerPool) runTasks(taskCount int, task func(index int, subpool workerPool)) {
	threadCount := min(taskCount, len(pool))
	parallel.For(threadCount, taskCount, func(worker, index int) {
		task(index, pool[worker*len(pool)/threadCount:(worker+1)*len(pool)/threadCount])
	})
}

// ForEachRow calls visit with each row index of m, in parallel if m is large.
// The calls must be independent of each other.
func (c *Context) ForEachRow(m kernel.Matrix, visit func(row int)) {
	workerCount := min(len(c.workers), m.Rows*m.Cols/minElementsPerWorker)
	parallel.ForRanges(workerCount, m.Rows, func(_, start, end int) {
		for row := start; row < end; row++ {
			visit(row)
		}
	})
}
