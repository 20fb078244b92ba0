// Package atomicfile writes files atomically: temporary file, fsync, rename.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Write is like Replace, but for a user-supplied path: it follows symbolic links, writes directly to a stream
// (see IsStream), and removes abandoned temporary files from the target's directory.
func Write(path string, write func(io.Writer) error) error {
	if IsStream(path) {
		return wrapError(path, writeStream(path, write))
	}
	target, err := ResolvePath(path)
	if err == nil {
		RemoveAbandoned(filepath.Dir(target))
		err = replaceFile(target, write)
	}
	return wrapError(path, err)
}

// Replace replaces the directory entry path with a file that contains the output of write. A regular
// file's permissions and ownership are preserved. On failure, path is unchanged.
func Replace(path string, write func(io.Writer) error) error {
	return wrapError(path, replaceFile(path, write))
}

// NewBytesWriteFunc returns a write function, for Write or Replace, that produces content.
func NewBytesWriteFunc(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

func replaceFile(path string, write func(io.Writer) error) error {
	temporaryPath, release := reserveTemporaryPath(filepath.Dir(path))
	defer release()
	err := createFile(temporaryPath, path, write)
	if pathError, ok := errors.AsType[*os.PathError](err); ok && pathError.Path == temporaryPath {
		return pathError.Err // Omit the temporary path; the caller adds the target path.
	} else if err != nil {
		return err
	}
	return os.Rename(temporaryPath, path)
}

// createFile writes and syncs a new file at path, with the attributes of the file at templatePath, if any.
func createFile(path, templatePath string, write func(io.Writer) error) error {
	perm := os.FileMode(0o666)
	template, err := os.Lstat(templatePath)
	hasTemplate := err == nil && template.Mode().IsRegular()
	if hasTemplate {
		perm = template.Mode().Perm() // Create with the final permissions, so that private content is never exposed.
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if hasTemplate {
		copyOwner(file, template)
		_ = file.Chmod(perm) // Overrides the umask. Some file systems do not support permissions.
	}
	if err = writeBufferedOutput(file, write); err == nil {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

func writeBufferedOutput(file *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// wrapError adds path to err unless the message already contains it.
func wrapError(path string, err error) error {
	if pathError, ok := errors.AsType[*os.PathError](err); err == nil || ok && pathError.Path == path {
		return err
	}
	return fmt.Errorf("write %s: %w", path, err)
}
