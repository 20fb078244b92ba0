package main

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/tagbench/tagbench/bench"
)

// limitGOMAXPROCS limits GOMAXPROCS, the thread count of model loading and garbage
// collection, to the larger of threadCount and the Slurm allocation.
func limitGOMAXPROCS(threadCount int) {
	if limit := max(threadCount, bench.DefaultThreadCount()); limit < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(limit)
	}
}

// applyRuntimeLimits applies options.Threads and options.Memory to the Go runtime until restore is called.
func applyRuntimeLimits(options bench.Options) (restore func()) {
	previousProcs := runtime.GOMAXPROCS(min(options.Threads, runtime.GOMAXPROCS(0)))
	previousMemoryLimit := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(cmp.Or(options.Memory, bench.DefaultMemory()), previousMemoryLimit))
	return func() {
		runtime.GOMAXPROCS(previousProcs)
		debug.SetMemoryLimit(previousMemoryLimit)
	}
}

// lowerGCPercent limits heap growth between collections to 25% until restore is called.
// The heap is mostly pointer-free arrays, which the collector does not scan.
func lowerGCPercent() (restore func()) {
	previous := debug.SetGCPercent(25)
	return func() { debug.SetGCPercent(previous) }
}
