package brown

import "github.com/tagbench/tagbench/internal/parallel"

// maxWorkers is the maximum worker count that speeds up one merge.
const maxWorkers = 4

// runInChunks calls work(i) for i in [0, n) in parallel, with several indices per
// task to amortise the scheduling overhead.
func runInChunks(workerCount, n int, work func(i int)) {
	const chunkSize = 4
	parallel.For(workerCount, (n+chunkSize-1)/chunkSize, func(_, chunk int) {
		for i := chunk * chunkSize; i < min((chunk+1)*chunkSize, n); i++ {
			work(i)
		}
	})
}
