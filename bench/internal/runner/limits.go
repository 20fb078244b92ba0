package runner

import (
	"io/fs"
	"os"
	"path"
	"runtime"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"
)

// DetectThreadCount returns the number of cores that this process may use, given the
// machine, its container and its Slurm allocation.
func DetectThreadCount() int {
	// GOMAXPROCS reflects CPU affinity and cgroups, but a site need not enforce either.
	return applyCoreLimits(runtime.GOMAXPROCS(0), os.Getenv)
}

func applyCoreLimits(coreCount int, getenv func(string) string) int {
	for _, name := range []string{"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"} {
		if allowed, err := strconv.Atoi(getenv(name)); err == nil && allowed > 0 {
			return min(coreCount, allowed)
		}
	}
	return coreCount
}

// DetectMemoryLimit returns the smallest memory limit, in bytes, of the machine,
// its container and its Slurm allocation.
func DetectMemoryLimit() int64 {
	physicalBytes := int64(memory.TotalMemory())
	if physicalBytes <= 0 {
		physicalBytes = 8 << 30 // The operating system does not report its memory.
	}
	return applyMemoryLimits(physicalBytes, os.DirFS("/"), os.Getenv)
}

func applyMemoryLimits(allowed int64, root fs.FS, getenv func(string) string) int64 {
	applyLimit := func(text string, unit int64) {
		if n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil && n > 0 && n <= allowed/unit {
			allowed = n * unit
		}
	}
	applyLimit(getenv("SLURM_MEM_PER_NODE"), 1<<20)
	if coreCount, err := strconv.ParseInt(getenv("SLURM_CPUS_ON_NODE"), 10, 32); err == nil && coreCount > 0 {
		applyLimit(getenv("SLURM_MEM_PER_CPU"), coreCount<<20)
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3) // The fields are hierarchy ID, controllers and path.
		if len(fields) < 3 || fields[1] != "" && fields[1] != "memory" {
			continue
		}
		mount := "sys/fs/cgroup"
		file := "memory.max"
		if fields[1] == "memory" {
			mount = "sys/fs/cgroup/memory"
			file = "memory.limit_in_bytes"
		}
		// A limit on any ancestor also applies.
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			limit, _ := fs.ReadFile(root, path.Join(mount, group, file))
			applyLimit(string(limit), 1)
			if group == "/" {
				break
			}
		}
	}
	return allowed
}
