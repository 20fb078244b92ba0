//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

func getPeakMemory(state *os.ProcessState) int64 {
	bytesPerUnit := int64(1024)
	if runtime.GOOS == "darwin" {
		bytesPerUnit = 1
	}
	usage := state.SysUsage().(*syscall.Rusage)
	return bytesPerUnit * int64(usage.Maxrss) //nolint:unconvert // Maxrss is int32 on some platforms.
}
