// Package manifest records which files in a directory belong to a report, in the
// format of sha256sum. A file that matches no entry belongs to the user.
package manifest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/atomicfile"
)

// FileName is the name of a directory's manifest.
const FileName = ".report.sha256"

// Manifest is a set of entries, each a digest and a slash-separated relative
// path. While a report is being replaced, a path can have several entries.
type Manifest map[string]bool

func formatEntry(path string, content []byte) string {
	return fmt.Sprintf("%x  %s", sha256.Sum256(content), path)
}

// Read returns the manifest of directory, which is empty if there is none.
func Read(directory string) (Manifest, error) {
	text, err := os.ReadFile(filepath.Join(directory, FileName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries := Manifest{}
	for line := range strings.Lines(string(text)) {
		if entry := strings.TrimRight(line, "\r\n"); entry != "" {
			entries[entry] = true
		}
	}
	return entries, nil
}

// Write atomically replaces the manifest of directory with m.
func (m Manifest) Write(directory string) error {
	text := strings.Join(slices.Sorted(maps.Keys(m)), "\n") + "\n"
	return atomicfile.Replace(filepath.Join(directory, FileName), atomicfile.NewBytesWriteFunc([]byte(text)))
}

// Add records an entry for path with the digest of content.
func (m Manifest) Add(path string, content []byte) { m[formatEntry(path, content)] = true }

// Contains reports whether m contains an entry for path with the digest of content.
func (m Manifest) Contains(path string, content []byte) bool { return m[formatEntry(path, content)] }

// ReadUnmodified yields the path and content of each file in directory that matches an entry.
func (m Manifest) ReadUnmodified(directory string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for entry := range m {
			_, path, _ := strings.Cut(entry, "  ")
			if !filepath.IsLocal(path) {
				continue
			}
			content, err := os.ReadFile(filepath.Join(directory, path))
			if err == nil && formatEntry(path, content) == entry && !yield(path, content) {
				return
			}
		}
	}
}

// BackUp renames a user's file whose name a generated file requires: results.csv becomes
// results.kept-N.csv, with the smallest unused N.
func BackUp(path string) error {
	extension := filepath.Ext(path)
	for n := 1; ; n++ {
		backupPath := fmt.Sprintf("%s.kept-%d%s", strings.TrimSuffix(path, extension), n, extension)
		if _, err := os.Lstat(backupPath); err != nil {
			return os.Rename(path, backupPath)
		}
	}
}
