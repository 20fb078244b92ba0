package report

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/tagbench/tagbench/internal/atomicfile"
	"github.com/tagbench/tagbench/internal/manifest"
	"github.com/tagbench/tagbench/internal/parallel"
)

// publishFiles writes files to directory and updates its manifest of generated files.
// It removes the previous report's stale files, unless the user has modified them.
func publishFiles(directory string, files []outputFile, threadCount int) error {
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return err
	}
	for _, subdirectory := range []string{".", "plots", "tables"} {
		atomicfile.RemoveAbandoned(filepath.Join(directory, subdirectory))
	}
	combinedManifest, err := manifest.Read(directory)
	if err != nil {
		return err
	}
	newManifest := manifest.Manifest{}
	newPaths := map[string]bool{}
	for _, file := range files {
		newManifest.Add(file.path, file.content)
		newPaths[file.path] = true
	}
	// The manifest lists both reports until all files are written, so an interruption leaves none untracked.
	maps.Copy(combinedManifest, newManifest)
	if err := combinedManifest.Write(directory); err != nil {
		return err
	}
	for path := range combinedManifest.ReadUnmodified(directory) {
		if newPaths[path] {
			continue
		}
		if err := os.Remove(filepath.Join(directory, path)); err != nil {
			return err
		}
	}
	errs := make([]error, len(files))
	parallel.For(threadCount, len(files), func(_, i int) {
		errs[i] = replaceFile(directory, files[i], combinedManifest)
	})
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	return newManifest.Write(directory)
}

// replaceFile writes file to directory. An existing file that is not in generated is first renamed to a backup.
func replaceFile(directory string, file outputFile, generated manifest.Manifest) error {
	path := filepath.Join(directory, file.path)
	existing, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case bytes.Equal(existing, file.content):
		return nil
	case !generated.Contains(file.path, existing):
		if err := manifest.BackUp(path); err != nil {
			return err
		}
	}
	return writeFile(path, file.content)
}

// writeFile creates the parent directories of path and writes content atomically.
func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, atomicfile.NewBytesWriteFunc(content))
}
