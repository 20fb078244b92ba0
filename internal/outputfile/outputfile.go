// Package outputfile is the policy for writing a command's output files. Writes are atomic and compressed
// according to the file extension. They never replace an input, and replace a user's file only if forced.
package outputfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/tagbench/tagbench/internal/atomicfile"
	"github.com/tagbench/tagbench/internal/hint"
)

// ErrInvalidPath means that a path is not a file name, or has an extension that the output does not support.
var ErrInvalidPath = errors.New("invalid output path")

var forceOption = hint.Option{Name: "force"}

// File is an output file and the invocation that writes it.
type File struct {
	Path string
	// Force allows replacing a protected file.
	Force bool
	// Command is the name of the command that writes the file.
	Command string
	// InputPaths are the command's inputs. "-", or an empty list, means standard input.
	InputPaths []string
}

// unsupportedCompressions are the extensions of compressed formats that tagbench cannot read.
var unsupportedCompressions = []string{
	".7z", ".br", ".bz2", ".lz", ".lz4", ".lzma", ".rar", ".tar", ".tgz", ".xz", ".z", ".zip", ".zst", ".zstd",
}

// Write atomically writes the output of write to f.Path, compressed according to its extension.
// Without f.Force, it replaces an existing file only if that is empty, is the unmodified
// output of f.Command on the same f.InputPaths, or has the content being written.
func (f File) Write(write func(io.Writer) error) error {
	if extension := filepath.Ext(f.Path); slices.Contains(unsupportedCompressions, strings.ToLower(extension)) {
		return fmt.Errorf("%w %q: unsupported compression %s; use .gz", ErrInvalidPath, f.Path, extension)
	}
	var writeErr error // An input error must not be reported as an error in writing f.Path.
	err := atomicfile.Write(f.Path, func(w io.Writer) error {
		if atomicfile.IsStream(f.Path) {
			writeErr = writeCompressedOutput(w, f.Path, write)
		} else {
			writeErr = newOverwriteGuard(f).writeFile(w, write)
		}
		return writeErr
	})
	return cmp.Or(writeErr, err)
}

// writeCompressedOutput sends the output of write to w, compressed according to the extension of path.
func writeCompressedOutput(w io.Writer, path string, write func(io.Writer) error) error {
	if !hasGzipExtension(path) {
		return write(w)
	}
	compressor := gzip.NewWriter(w) // The header has no name or timestamp, so the bytes are deterministic.
	if err := write(compressor); err != nil {
		return err
	}
	return compressor.Close()
}

func hasGzipExtension(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// GetFormatExtension returns the lower-case extension of path, ignoring ".gz".
func GetFormatExtension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// resolvePath returns the canonical path, or path itself if its directory does not exist.
func resolvePath(path string) string {
	resolved, _ := atomicfile.ResolvePath(path)
	return cmp.Or(resolved, path)
}
