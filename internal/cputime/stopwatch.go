package cputime

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// Accountant attributes the CPU time of a process to its concurrent jobs, so that
// system load or suspension does not inflate a tagger's measured time.
//
// A single-threaded job is charged the CPU time of its thread. A multi-threaded job
// is charged the CPU time of the process in proportion to its thread count.
// The zero value is ready for use.
type Accountant struct {
	mutex sync.Mutex
	// activeThreadCount is the total thread count of the running jobs.
	activeThreadCount int
	// lastProcessTime is the previous reading of the process clock.
	lastProcessTime time.Duration
	// timePerThread is the sum over intervals of Δ(process time) / activeThreadCount.
	timePerThread time.Duration
}

// advanceClock updates and returns timePerThread, and then adds threadDelta to activeThreadCount.
func (a *Accountant) advanceClock(threadDelta int) time.Duration {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	now := ReadProcessClock()
	if a.activeThreadCount > 0 {
		a.timePerThread += (now - a.lastProcessTime) / time.Duration(a.activeThreadCount)
	}
	a.lastProcessTime = now
	a.activeThreadCount += threadDelta
	return a.timePerThread
}

// Stopwatch measures the CPU time of one job. Only the goroutine that started it may use it.
type Stopwatch struct {
	accountant  *Accountant
	threadCount int
	lastReading time.Duration
	children    Account
}

// StartStopwatch starts to measure a job with threadCount threads. In the
// returned context, ChargeTime adds the time of child processes to the stopwatch.
func (a *Accountant) StartStopwatch(ctx context.Context, threadCount int) (context.Context, *Stopwatch) {
	if threadCount == 1 {
		runtime.LockOSThread()
	}
	a.advanceClock(threadCount)
	s := &Stopwatch{accountant: a, threadCount: threadCount}
	s.lastReading = s.readClock()
	return s.children.AttachToContext(ctx), s
}

func (s *Stopwatch) readClock() time.Duration {
	if s.threadCount == 1 || !HasCPUClocks {
		return ReadThreadClock() * time.Duration(s.threadCount)
	}
	return s.accountant.advanceClock(0) * time.Duration(s.threadCount)
}

// MeasureInterval returns the CPU seconds since the previous call, or since the start.
func (s *Stopwatch) MeasureInterval() float64 {
	previous := s.lastReading
	s.lastReading = s.readClock()
	elapsed := max(0, s.lastReading-previous)
	if HasCPUClocks { // Wall-clock time already includes child processes.
		elapsed += s.children.TakeTotal()
	}
	return elapsed.Seconds()
}

// Stop removes the job's threads from the accountant.
func (s *Stopwatch) Stop() {
	s.accountant.advanceClock(-s.threadCount)
	if s.threadCount == 1 {
		runtime.UnlockOSThread()
	}
}
