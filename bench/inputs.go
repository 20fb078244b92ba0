package bench

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
)

// inputFileCache maps a path to its description, so that each file is hashed once.
type inputFileCache map[string]record.InputFile

func (c inputFileCache) describeFile(path string) (record.InputFile, error) {
	if file, found := c[path]; found {
		return file, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return record.InputFile{}, err
	}
	if !info.Mode().IsRegular() {
		return record.InputFile{}, fmt.Errorf(
			"%s: got file mode %v, expected a regular file that can be read repeatedly", path, info.Mode())
	}
	file := record.InputFile{Bytes: info.Size()}
	if file.Path, err = filepath.Abs(path); err != nil {
		return file, err
	}
	if file.Digest, err = store.HashFile(path); err != nil {
		return file, err
	}
	c[path] = file
	return file, nil
}

// verifyFileDigests fails if a file has changed since planning, because the job's key would not match its inputs.
func verifyFileDigests(files []record.InputFile) error {
	for _, file := range files {
		digest, err := store.HashFile(file.Path)
		if err != nil {
			return err
		}
		if digest != file.Digest {
			return fmt.Errorf("%s changed after planning: got digest %s, expected %s; rerun the study",
				file.Path, digest, file.Digest)
		}
	}
	return nil
}

// isMissingFile reports whether path refers to a local file that does not exist.
func isMissingFile(path string) bool {
	if path == "" || isTreebank(path) {
		return false
	}
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// listAuxiliaryPaths returns pointers to the paths of c other than Path.
func (c *Corpus) listAuxiliaryPaths() []*string {
	paths := []*string{&c.Coarse, &c.Clusters, &c.Vectors, &c.Lexicon}
	for i := range c.Text {
		paths = append(paths, &c.Text[i])
	}
	return paths
}

// ListInputPaths returns the files and directories that the study reads.
func (s *Study) ListInputPaths() []string {
	var paths []string
	for i := range s.Corpora {
		for _, path := range append(s.Corpora[i].listAuxiliaryPaths(), &s.Corpora[i].Path) {
			if *path != "" && !isTreebank(*path) {
				paths = append(paths, *path)
			}
		}
	}
	return paths
}

// MissingFile is a file that a study refers to but that does not exist.
type MissingFile struct {
	Corpus, Path string
	// IsCorpus means that the file is the corpus itself, not one of its resources.
	IsCorpus bool
	// Obtain is the download instruction of a missing corpus.
	Obtain string
}

// RemoveMissingFiles removes the missing corpora, and the missing resources of the
// other corpora, from the study. It returns the removed files.
func (s *Study) RemoveMissingFiles() []MissingFile {
	var missing []MissingFile
	var existing []Corpus
	for _, c := range s.Corpora {
		if isMissingFile(c.Path) {
			missing = append(missing, MissingFile{Corpus: c.getName(), Path: c.Path, IsCorpus: true, Obtain: c.Obtain})
			continue
		}
		c.Text = slices.Clone(c.Text)
		for _, path := range c.listAuxiliaryPaths() {
			if isMissingFile(*path) {
				missing = append(missing, MissingFile{Corpus: c.getName(), Path: *path})
				*path = ""
			}
		}
		c.Text = slices.DeleteFunc(c.Text, func(path string) bool { return path == "" })
		existing = append(existing, c)
	}
	s.Corpora = existing
	return missing
}

// listTextFiles returns path if it is a file, or else the non-hidden files in that directory.
func listTextFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
	}
	if paths == nil {
		return nil, fmt.Errorf("directory %s contains no text files", path)
	}
	return paths, nil
}
