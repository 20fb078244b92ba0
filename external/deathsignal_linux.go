package external

import "syscall"

// setParentDeathSignal makes the kernel kill the program when tagbench terminates, for example on SIGKILL or
// SIGHUP. Otherwise the orphan would run without a timeout.
func setParentDeathSignal(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
