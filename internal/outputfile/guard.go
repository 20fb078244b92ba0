package outputfile

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/tagbench/tagbench/internal/hint"
)

const (
	readBufferSize = 1 << 16
	gzipMagic      = "\x1f\x8b"
)

// overwriteGuard enforces the conditions under which File.Write replaces a file.
type overwriteGuard struct {
	path     string
	isForced bool
	// invocation identifies the command, its input paths and the output path.
	invocation []string
}

func newOverwriteGuard(file File) overwriteGuard {
	invocation := []string{file.Command, resolvePath(file.Path)}
	inputs := file.InputPaths
	if len(inputs) == 0 {
		inputs = []string{"-"}
	}
	for _, input := range inputs {
		invocation = append(invocation, getInputIdentifier(input))
	}
	return overwriteGuard{path: file.Path, isForced: file.Force, invocation: invocation}
}

// getInputIdentifier returns the canonical path of an input or, for a pipe or a terminal, its file type.
func getInputIdentifier(path string) string {
	if path == "-" {
		path = os.Stdin.Name()
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return info.Mode().Type().String()
	}
	resolved := resolvePath(path)
	if redirected, err := filepath.EvalSymlinks(resolved); err == nil {
		return redirected // The target of a file descriptor such as /dev/stdin.
	}
	return resolved
}

// isProtected reports whether the file may be replaced only with its own content.
func (g overwriteGuard) isProtected() bool {
	info, err := os.Stat(g.path)
	if g.isForced || errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return false
	}
	if err != nil || info.Mode().Perm()&0o222 == 0 {
		return true
	}
	file, err := os.Open(g.path)
	if err != nil {
		return true
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return err != nil || !isOutputRecorded(g.invocation, digest.Sum(nil))
}

func (g overwriteGuard) newProtectedError() error {
	return hint.Errorf("%s exists and is read-only, modified or not this command's previous output; "+
		"use another path, or overwrite it with %v", g.path, forceOption)
}

// writeFile sends the output of write to w, the replacement of the guarded
// file, and fails as soon as it is known that the file must not be replaced.
func (g overwriteGuard) writeFile(w io.Writer, write func(io.Writer) error) error {
	initialInfo, _ := os.Stat(g.path)
	if g.isProtected() {
		write = g.requireSameContent(write)
	}
	digest := sha256.New()
	if err := writeCompressedOutput(io.MultiWriter(w, digest), g.path, write); err != nil {
		return err
	}
	// Recording precedes the rename, so that no process finds the output without its record.
	recordOutput(g.invocation, digest.Sum(nil))
	// The user may have saved the file while the command ran.
	if info, err := os.Stat(g.path); err == nil && !isUnchanged(initialInfo, info) && g.isProtected() {
		return g.newProtectedError()
	}
	return nil
}

func isUnchanged(before, after fs.FileInfo) bool {
	return before != nil && os.SameFile(before, after) &&
		before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}

// requireSameContent wraps write so that it fails at the first byte that differs from the guarded file.
func (g overwriteGuard) requireSameContent(write func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		return g.readContent(func(content *bufio.Reader) error {
			comparer := &comparingWriter{expected: content}
			err := write(io.MultiWriter(comparer, w))
			_, readErr := content.ReadByte()
			if comparer.differs || err == nil && !errors.Is(readErr, io.EOF) {
				return g.newProtectedError()
			}
			return err
		})
	}
}

// readContent calls read with the guarded file's content, decompressed because
// equal content can have different compressed bytes.
func (g overwriteGuard) readContent(read func(*bufio.Reader) error) error {
	file, err := os.Open(g.path)
	if err != nil {
		return g.newProtectedError()
	}
	defer file.Close()
	content := bufio.NewReaderSize(file, readBufferSize)
	magic, _ := content.Peek(len(gzipMagic))
	if hasGzipExtension(g.path) && string(magic) == gzipMagic {
		decompressor, err := gzip.NewReader(content)
		if err != nil {
			return g.newProtectedError()
		}
		content = bufio.NewReaderSize(decompressor, readBufferSize)
	}
	return read(content)
}

// comparingWriter fails once the bytes written differ from expected.
type comparingWriter struct {
	expected *bufio.Reader
	differs  bool
}

func (c *comparingWriter) Write(data []byte) (int, error) {
	for chunk := range slices.Chunk(data, c.expected.Size()) {
		expected, _ := c.expected.Peek(len(chunk))
		if c.differs || !bytes.Equal(chunk, expected) {
			c.differs = true
			return 0, errors.New("the output differs from the existing file")
		}
		_, _ = c.expected.Discard(len(chunk))
	}
	return len(data), nil
}
