package atomicfile

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"time"
)

const (
	heartbeatInterval = time.Minute
	// heartbeatTimeout exceeds any plausible clock skew between hosts.
	heartbeatTimeout = time.Hour
)

// namePattern matches .tmp-RANDOM-HOST-PID. Without HOST and PID, the owner is unknown.
var namePattern = regexp.MustCompile(`^\.tmp-[A-Z2-7]{26}(?:-([0-9a-f]{16})-([0-9]{1,10}))?$`)

// getHostID identifies the set of processes whose PIDs are visible to this one.
// Containers can share a host name, so on Linux it covers the boot and the PID namespace.
var getHostID = sync.OnceValue(func() string {
	hostName, _ := os.Hostname()
	bootID, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", hostName, bootID, namespace))
	return fmt.Sprintf("%x", digest[:8])
})

// reserveTemporaryPath returns an unused path in directory for the caller to create. A heartbeat
// refreshes its modification time, so that other hosts detect that it is in use. release stops the
// heartbeat and removes path recursively.
func reserveTemporaryPath(directory string) (path string, release func()) {
	path = filepath.Join(directory, fmt.Sprintf(".tmp-%s-%s-%d", rand.Text(), getHostID(), os.Getpid()))
	released := make(chan struct{})
	go func() {
		ticks := time.Tick(heartbeatInterval)
		for {
			select {
			case now := <-ticks:
				_ = os.Chtimes(path, now, now)
			case <-released:
				return
			}
		}
	}()
	return path, func() {
		close(released)
		_ = os.RemoveAll(path)
	}
}

// MkdirTemp calls RemoveAbandoned on parent and creates a temporary directory in
// it, with permissions perm. release removes the directory and its contents.
func MkdirTemp(parent string, perm os.FileMode) (path string, release func(), err error) {
	RemoveAbandoned(parent)
	path, release = reserveTemporaryPath(parent)
	if err := os.Mkdir(path, perm); err != nil {
		release()
		return "", nil, err
	}
	return path, release, nil
}

// RemoveAbandoned removes the temporary files and directories in directory
// whose process has exited. For a process on another host, that is inferred
// from an hour without a heartbeat. Errors are ignored: a later call retries.
func RemoveAbandoned(directory string) {
	file, err := os.Open(directory)
	if err != nil {
		return
	}
	defer file.Close()
	names, _ := file.Readdirnames(0)
	for _, name := range names {
		if isAbandoned(directory, name) {
			_ = os.RemoveAll(filepath.Join(directory, name))
		}
	}
}

func isAbandoned(directory, name string) bool {
	match := namePattern.FindStringSubmatch(name)
	if match == nil {
		return false
	}
	if match[1] == getHostID() {
		pid, err := strconv.Atoi(match[2])
		return err == nil && hasExited(pid)
	}
	info, err := os.Lstat(filepath.Join(directory, name))
	return err == nil && time.Since(info.ModTime()) > heartbeatTimeout
}
