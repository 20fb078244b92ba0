//go:build linux || darwin

package cputime

import (
	"time"

	"golang.org/x/sys/unix"
)

// HasCPUClocks reports whether the platform has thread and process CPU clocks.
const HasCPUClocks = true

// ReadThreadClock returns the CPU time of the calling OS thread.
func ReadThreadClock() time.Duration { return readClock(unix.CLOCK_THREAD_CPUTIME_ID) }

// ReadProcessClock returns the CPU time of the process.
func ReadProcessClock() time.Duration { return readClock(unix.CLOCK_PROCESS_CPUTIME_ID) }

func readClock(id int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(id, &now) // The system call fails only for an invalid clock ID.
	return time.Duration(now.Nano())
}
