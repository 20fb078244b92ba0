//go:build !linux && !darwin

package cputime

import "time"

// HasCPUClocks is false on this platform: a job is charged wall-clock time for each of its threads.
const HasCPUClocks = false

var processStart = time.Now()

// ReadThreadClock returns the wall-clock time since the process started.
func ReadThreadClock() time.Duration { return time.Since(processStart) }

// ReadProcessClock returns 0.
func ReadProcessClock() time.Duration { return 0 }
