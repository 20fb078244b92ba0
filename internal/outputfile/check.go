package outputfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tagbench/tagbench/internal/atomicfile"
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/tagger"
)

// CheckPath returns an error if no file can be created at path, or if it would replace one of inputPaths.
func CheckPath(path string, inputPaths ...string) error {
	isStream := atomicfile.IsStream(path)
	info, err := os.Stat(path)
	isSpecialFile := err == nil && !info.Mode().IsRegular() && !isStream
	if path == "" || os.IsPathSeparator(path[len(path)-1]) || isSpecialFile {
		return fmt.Errorf("%w %q: expected a file name", ErrInvalidPath, path)
	}
	// A stream is not probed, because closing a FIFO would send EOF to its reader.
	if err := CheckNotInput(path, inputPaths...); err != nil || isStream {
		return err
	}
	errProbe := errors.New("write probe aborted")
	if err := atomicfile.Write(path, func(io.Writer) error { return errProbe }); !errors.Is(err, errProbe) {
		return err
	}
	return nil
}

// structuredExtensions select formats that are not plain text or delimited text.
var structuredExtensions = []string{
	".bin", ".conllu", ".ftz", ".json", ".jsonl", ".npy", ".ods", ".parquet", ".xls", ".xlsx", ".xml",
}

// CheckTextPath is like CheckPath, but also rejects an extension that selects
// a format other than the text format formatName.
func CheckTextPath(path, formatName string, inputPaths ...string) error {
	if extension := GetFormatExtension(path); slices.Contains(structuredExtensions, extension) {
		return fmt.Errorf("%w %q: the output format is %s, not %s; change the extension",
			ErrInvalidPath, path, formatName, extension)
	}
	return CheckPath(path, inputPaths...)
}

// CheckNotInput returns an error if path is the same file as one of inputPaths.
func CheckNotInput(path string, inputPaths ...string) error {
	for _, inputPath := range inputPaths {
		if wouldOverwrite(path, inputPath) {
			return fmt.Errorf("writing %s would overwrite the input %s; use another output path", path, inputPath)
		}
	}
	return nil
}

func wouldOverwrite(path, inputPath string) bool {
	output, err := os.Stat(path)
	if err != nil || output.Mode()&(os.ModeCharDevice|os.ModeSocket) != 0 {
		return false // A missing file is not an input, and a terminal can be both input and output.
	}
	input, err := os.Stat(inputPath)
	return err == nil && os.SameFile(input, output)
}

// IsSameOutput reports whether two output paths, which need not exist, would overwrite each other.
func IsSameOutput(path, otherPath string) bool {
	return path != os.DevNull && (resolvePath(path) == resolvePath(otherPath) || wouldOverwrite(path, otherPath))
}

// CheckDirectory returns an error if directory is a file or one of inputPaths, or if one of its entries
// entryNames is an input or an input's parent directory. option is the option that selects directory.
func CheckDirectory(directory string, option hint.Option, entryNames, inputPaths []string) error {
	if info, err := os.Stat(directory); err == nil && !info.IsDir() {
		return hint.Errorf("%s is a file; specify a directory with %v", directory, option)
	}
	for _, inputPath := range inputPaths {
		if wouldOverwrite(directory, inputPath) {
			return hint.Errorf("output directory %s is also an input; specify another with %v", directory, option)
		}
		// Both the input and the entry may be symbolic links.
		resolved, _ := filepath.EvalSymlinks(inputPath)
		resolved, _ = filepath.Abs(resolved)
		for _, name := range entryNames {
			entry := filepath.Join(directory, name)
			if wouldOverwrite(entry, inputPath) || wouldOverwrite(entry, filepath.Dir(resolved)) {
				return hint.Errorf("the results in %s could overwrite the input %s; specify another directory with %v",
					directory, inputPath, option)
			}
		}
	}
	return nil
}

// CheckModel returns an error if f.Path is a non-empty file that is not a model, unless f.Force is set.
func (f File) CheckModel() error {
	info, err := os.Stat(f.Path)
	if errors.Is(err, fs.ErrNotExist) || f.Force {
		return nil
	}
	if err != nil {
		return err
	}
	isModel, err := tagger.IsModelFile(f.Path)
	if err != nil || isModel || info.Size() == 0 {
		return err
	}
	return hint.Errorf("writing %s would overwrite a file that is not a tagbench model; "+
		"use another path, or overwrite it with %v", f.Path, forceOption)
}

// CheckHeader returns an error if f.Path is protected and does not start with headerPattern, which
// Write would detect only once the output is computed. It returns a warning for a protected file that matches.
func (f File) CheckHeader(headerPattern *regexp.Regexp) (warnings []error, err error) {
	guard := newOverwriteGuard(f)
	if atomicfile.IsStream(f.Path) || !guard.isProtected() {
		return nil, nil
	}
	err = guard.readContent(func(content *bufio.Reader) error {
		if header, _ := content.Peek(content.Size()); !headerPattern.Match(header) {
			return guard.newProtectedError()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	warning := hint.Errorf(
		"output file exists; without %v, the command fails after training unless its output is identical", forceOption)
	return []error{warning}, nil
}
