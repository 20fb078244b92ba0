// Package parallel distributes the iterations of a loop over goroutines.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// For calls work(worker, i) for each i in [0, n) on at most threads goroutines, and waits for the
// calls. worker, in [0, max(threads, 1)), selects scratch space; a result must depend only on i to be
// independent of the thread count. A panic in work propagates to the caller after the calls in
// progress have returned.
func For(threads, n int, work func(worker, i int)) {
	if threads <= 1 || n <= 1 {
		for i := range n {
			work(0, i)
		}
		return
	}
	j := &job{work: work, itemCount: int64(n), finished: make(chan struct{})}
	for worker := 1; worker < min(threads, n); worker++ {
		if claimIdleWorker() {
			assignments <- workerAssignment{j, worker}
		} else {
			go runWorker(workerAssignment{j, worker})
		}
	}
	// The caller waits for items, not for workers, so a worker that starts late causes no delay.
	j.processItems(0)
	if !spinUntil(func() bool { return j.completedCount.Load() == j.itemCount }) {
		<-j.finished
	}
	if panicValue := j.panicMessage.Load(); panicValue != nil {
		panic(*panicValue)
	}
}

// ForRanges partitions [0, n) into max(shardCount, 1) ranges [from, to) of nearly equal length, and calls
// work for each concurrently.
func ForRanges(shardCount, n int, work func(shardIndex, from, to int)) {
	if shardCount <= 1 {
		work(0, 0, n)
		return
	}
	For(shardCount, shardCount, func(_, shardIndex int) {
		work(shardIndex, shardIndex*n/shardCount, (shardIndex+1)*n/shardCount)
	})
}

// job is the shared state of one call of For.
type job struct {
	work                         func(worker, i int)
	itemCount                    int64
	claimedCount, completedCount atomic.Int64
	panicMessage                 atomic.Pointer[string]
	finished                     chan struct{}
}

// processItems claims and processes items until none remain. After a panic, it skips the remaining items.
func (j *job) processItems(worker int) {
	for next := j.claimedCount.Add(1); next <= j.itemCount; next = j.claimedCount.Add(1) {
		if j.panicMessage.Load() == nil {
			j.processItem(worker, int(next-1))
		}
		if j.completedCount.Add(1) == j.itemCount {
			close(j.finished)
		}
	}
}

func (j *job) processItem(worker, i int) {
	defer func() {
		if panicValue := recover(); panicValue != nil {
			j.panicMessage.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", panicValue, debug.Stack())))
		}
	}()
	j.work(worker, i)
}

// workerAssignment is the job of a worker goroutine and its worker index in that job.
type workerAssignment struct {
	*job
	worker int
}

// An item may take less time than a thread wake-up, so workers spin briefly after each job.
// idleWorkerCount is the number of spinning workers that no caller has claimed.
var (
	idleWorkerCount atomic.Int32
	assignments     = make(chan workerAssignment, 256)
)

// claimIdleWorker decrements idleWorkerCount if it is positive, and reports whether it did.
func claimIdleWorker() bool {
	for n := idleWorkerCount.Load(); n > 0; n = idleWorkerCount.Load() {
		if idleWorkerCount.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

// runWorker processes assignment, and then further assignments until none arrives within the spin timeout.
func runWorker(assignment workerAssignment) {
	receiveAssignment := func() bool {
		select {
		case assignment = <-assignments:
			return true
		default:
			return false
		}
	}
	for {
		assignment.processItems(assignment.worker)
		idleWorkerCount.Add(1)
		if spinUntil(receiveAssignment) {
			continue
		}
		if claimIdleWorker() {
			return
		}
		assignment = <-assignments // A caller has claimed this worker and is about to send.
	}
}

// spinUntil polls condition, and reports whether it became true within spinTimeout.
func spinUntil(condition func() bool) bool {
	const (
		spinTimeout   = 500 * time.Microsecond
		pollsPerYield = 1 << 12
	)
	for start := time.Now(); time.Since(start) < spinTimeout; runtime.Gosched() {
		for range pollsPerYield {
			if condition() {
				return true
			}
		}
	}
	return false
}
