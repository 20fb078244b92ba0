package atomicfile

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// hasExited reports whether no process has the given pid.
func hasExited(pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_ = process.Release()
	}
	return errors.Is(err, windows.ERROR_INVALID_PARAMETER)
}
