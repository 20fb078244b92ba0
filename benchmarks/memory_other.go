//go:build !unix

package main

import "os"

func getPeakMemory(*os.ProcessState) int64 { return 0 }
