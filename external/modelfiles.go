package external

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tagbench/tagbench/tagger"
)

// modelFiles contains the files that the program saved in MODEL, sorted by name.
type modelFiles []file

type file struct {
	name    string // Slash-separated path relative to MODEL.
	content []byte
}

// readModelFiles reads the files under directory. It follows symbolic links to files.
func readModelFiles(directory string) (modelFiles, error) {
	var files modelFiles
	tree := os.DirFS(directory)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if info, err := fs.Stat(tree, name); err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file", name)
		}
		content, err := fs.ReadFile(tree, name)
		files = append(files, file{name, content})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read MODEL directory: %w", err)
	}
	return files, nil
}

// writeTo creates directory and writes the files under it.
func (f modelFiles) writeTo(directory string) error {
	if err := os.Mkdir(directory, 0o700); err != nil {
		return err
	}
	for _, file := range f {
		path := filepath.Join(directory, filepath.FromSlash(file.name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, file.content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (f modelFiles) encode(e *tagger.Encoder) {
	e.Int(len(f))
	for _, file := range f {
		e.Text(file.name)
		e.Bytes(file.content)
	}
}

// decodeModelFiles rejects a file name that escapes the model directory.
func decodeModelFiles(d *tagger.Decoder) modelFiles {
	var files modelFiles
	for range d.Int() {
		f := file{d.Text(), d.Bytes()}
		if !d.Require(filepath.IsLocal(filepath.FromSlash(f.name))) {
			return nil
		}
		files = append(files, f)
	}
	return files
}
