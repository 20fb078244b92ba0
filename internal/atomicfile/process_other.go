//go:build !windows

package atomicfile

import (
	"errors"
	"syscall"
)

// hasExited reports whether no process has the given pid.
func hasExited(pid int) bool { return errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
