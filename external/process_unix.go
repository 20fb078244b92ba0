//go:build unix

package external

import (
	"os/exec"
	"syscall"
)

// configureProcessGroup runs cmd in its own process group and kills the group on cancellation, so that
// the children of a wrapper script are killed too.
func configureProcessGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	setParentDeathSignal(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
