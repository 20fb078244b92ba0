//go:build unix

package atomicfile

import (
	"os"
	"syscall"
)

// copyOwner sets the group and owner of file to those of template, as far as permitted.
// The calls are separate because only root may change the owner.
func copyOwner(file *os.File, template os.FileInfo) {
	if stat, ok := template.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(-1, int(stat.Gid))
		_ = file.Chown(int(stat.Uid), -1)
	}
}
