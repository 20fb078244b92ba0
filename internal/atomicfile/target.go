package atomicfile

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
)

const maxSymlinks = 40

// descriptorPattern matches the paths of open file descriptors, to which /dev/stdout links.
var descriptorPattern = regexp.MustCompile(`^/(dev|proc/[0-9]+(/task/[0-9]+)?)/fd/[0-9]+$`)

// ResolvePath returns the absolute path, without symbolic links, of the file that
// Write would write. Unlike with filepath.EvalSymlinks, only its directory must exist.
func ResolvePath(path string) (string, error) {
	if filepath.VolumeName(path) == "" && path != "" && !os.IsPathSeparator(path[0]) {
		workingDirectory, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = joinPathUncleaned(workingDirectory, path)
	}
	for range maxSymlinks {
		directory, name := filepath.Split(path)
		directory, err := filepath.EvalSymlinks(directory)
		if err != nil {
			return "", err
		}
		path = filepath.Join(directory, name)
		target, err := os.Readlink(path)
		if err != nil || descriptorPattern.MatchString(path) {
			return filepath.Abs(path)
		}
		path = target
		if !filepath.IsAbs(target) {
			path = joinPathUncleaned(directory, target)
		}
	}
	return "", fmt.Errorf("resolve %s: too many levels of symbolic links (limit %d)", path, maxSymlinks)
}

// joinPathUncleaned keeps "..", which filepath.Join would resolve lexically, ignoring symbolic links.
func joinPathUncleaned(directory, path string) string {
	return directory + string(filepath.Separator) + path
}

// IsStream reports whether path is a character device, a pipe or an open file
// descriptor such as /dev/stdout. A stream is written to but never replaced.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	if info.Mode()&(os.ModeCharDevice|os.ModeNamedPipe) != 0 {
		return true
	}
	target, _ := ResolvePath(path)
	return descriptorPattern.MatchString(target)
}

func writeStream(path string, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// Reopening a redirected descriptor would lose its file offset, and fails for a socket.
	for _, file := range []*os.File{os.Stdout, os.Stderr} {
		if openInfo, err := file.Stat(); err == nil && os.SameFile(info, openInfo) {
			return writeBufferedOutput(file, write)
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return cmp.Or(writeBufferedOutput(file, write), file.Close())
}
