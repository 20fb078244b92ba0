//go:build !unix

package external

import "os/exec"

// configureProcessGroup is a no-op on systems without process groups.
func configureProcessGroup(*exec.Cmd) {}
