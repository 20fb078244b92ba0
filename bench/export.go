package bench

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/atomicfile"
	"github.com/tagbench/tagbench/internal/columns"
)

// The file names of an exported fold.
const (
	trainFile     = "train.tsv"
	devFile       = "dev.tsv"
	testFile      = "test.txt"
	keyFile       = "fold.id"
	predictedFile = "predicted.tsv"
)

// ErrModified means that ExportFolds would overwrite a file that was edited.
var ErrModified = errors.New("file was modified after export")

// exportedFold is one fold and the directory that it is exported to.
type exportedFold struct {
	dataset.Fold
	key          store.Key
	datasetIndex int
	// sentences is the sample that Fold indexes.
	sentences []dataset.Sentence
	directory string
}

func (p *Plan) listExportedFolds(root string) ([]exportedFold, error) {
	var folds []exportedFold
	usedNames := map[string]bool{}
	for datasetIndex, d := range p.definition.Study.Datasets {
		sample, err := p.samples[datasetIndex]()
		if err != nil {
			return nil, err
		}
		name := sanitiseFileName(d.Name)
		for usedNames[strings.ToLower(name)] {
			name += "-" + strconv.Itoa(datasetIndex+1)
		}
		usedNames[strings.ToLower(name)] = true
		for foldIndex, key := range sample.ComputeKeys().Folds {
			folds = append(folds, exportedFold{
				Fold:         sample.Folds[foldIndex],
				key:          key,
				datasetIndex: datasetIndex,
				sentences:    sample.Sentences,
				directory:    filepath.Join(root, name, fmt.Sprintf("fold-%d", foldIndex+1)),
			})
		}
	}
	return folds, nil
}

// sanitiseFileName keeps the letters, digits and underscores of name, which are valid in every file system and shell.
func sanitiseFileName(name string) string {
	isSeparator := func(r rune) bool { return r != '_' && !unicode.In(r, unicode.L, unicode.M, unicode.N) }
	return cmp.Or(strings.Join(strings.FieldsFunc(name, isSeparator), "-"), "corpus")
}

// ExportFolds writes each fold, without its test tags, to a subdirectory of root, for a
// tagger that runs outside tagbench. It returns the number of folds.
// If an exported file was edited, it writes nothing and returns ErrModified.
func (p *Plan) ExportFolds(root string) (int, error) { return p.writeFoldFiles(root, false) }

// ForceExportFolds is like ExportFolds, but overwrites edited files.
func (p *Plan) ForceExportFolds(root string) (int, error) { return p.writeFoldFiles(root, true) }

func (p *Plan) writeFoldFiles(root string, overwrite bool) (int, error) {
	folds, err := p.listExportedFolds(root)
	if err != nil {
		return 0, err
	}
	for _, f := range folds {
		atomicfile.RemoveAbandoned(f.directory)
		// Overwriting keyFile would make another fold's predictions appear valid for this one.
		if entries, _ := os.ReadDir(f.directory); len(entries) > 0 && f.verifyKeyFile() != nil {
			return 0, fmt.Errorf("%s contains files of another fold; export to an empty directory", f.directory)
		}
		if !overwrite {
			if err := f.checkFilesUnmodified(); err != nil {
				return 0, err
			}
		}
	}
	for _, f := range folds {
		if err := os.MkdirAll(f.directory, 0o777); err != nil {
			return 0, err
		}
		for _, file := range f.encodeFiles() {
			if err := atomicfile.Write(file.path, atomicfile.NewBytesWriteFunc(file.content)); err != nil {
				return 0, err
			}
		}
	}
	return len(folds), nil
}

type exportedFile struct {
	path    string
	content []byte
}

// encodeFiles returns the fold's files, keyFile first so that an interrupted export can be repeated.
func (f *exportedFold) encodeFiles() []exportedFile {
	var testText []byte
	for _, sentence := range dataset.SelectSentences(f.sentences, f.Test) {
		testText = columns.AppendSentence(testText, sentence.Words, nil)
	}
	files := []exportedFile{
		{filepath.Join(f.directory, keyFile), []byte(f.key + "\n")},
		{filepath.Join(f.directory, trainFile), encodeTaggedSentences(dataset.SelectSentences(f.sentences, f.Train))},
		{filepath.Join(f.directory, testFile), testText},
	}
	if len(f.Dev) > 0 {
		devText := encodeTaggedSentences(dataset.SelectSentences(f.sentences, f.Dev))
		files = append(files, exportedFile{filepath.Join(f.directory, devFile), devText})
	}
	return files
}

// encodeTaggedSentences returns one word and tag per line, with a blank line after each sentence.
func encodeTaggedSentences(sentences []dataset.Sentence) (text []byte) {
	for _, sentence := range sentences {
		text = columns.AppendSentence(text, sentence.Words, sentence.Tags)
	}
	return text
}

// checkFilesUnmodified returns ErrModified if an exported file was edited. It requires no record of
// the earlier export, since the fold's key determines every file's content.
func (f *exportedFold) checkFilesUnmodified() error {
	for _, file := range f.encodeFiles() {
		existing, err := os.ReadFile(file.path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if len(existing) > 0 && !bytes.Equal(existing, file.content) {
			return fmt.Errorf("%s: %w", file.path, ErrModified)
		}
	}
	return nil
}

func (f *exportedFold) verifyKeyFile() error {
	path := filepath.Join(f.directory, keyFile)
	content, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("%w; restore the exported %s to the directory of the predictions", err, keyFile)
	}
	if !bytes.Contains(content, []byte(f.key)) {
		return fmt.Errorf("%s: fold key mismatch, expected %s: the data, protocol or seed differs; "+
			"export and tag the folds again", path, f.key)
	}
	return nil
}
