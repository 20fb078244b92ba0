package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/internal/ud"
)

// GetSourceName returns the name of the corpus at source: a file's stem, or the name of a directory or treebank.
func GetSourceName(source string) string {
	if treebank, err := ud.ParseSource(source); err == nil {
		return treebank.Name
	}
	if absolute, err := filepath.Abs(source); err == nil {
		source = absolute
	}
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		return filepath.Base(source)
	}
	stem, _ := textfile.SplitName(source)
	return stem
}

var partsByKeyword = map[string]Part{
	"train": Train, "training": Train,
	"dev": Dev, "devel": Dev, "development": Dev, "valid": Dev, "validation": Dev, "val": Dev, "testa": Dev,
	"test": Test, "testing": Test, "testb": Test,
}

// inferPart returns the part of the last keyword in fileName, or "".
func inferPart(fileName string) Part {
	words := strings.FieldsFunc(strings.ToLower(fileName), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range slices.Backward(words) {
		if part, found := partsByKeyword[word]; found {
			return part
		}
	}
	return ""
}

// listSourceFiles returns the files of source, which is a file, a directory or a treebank name.
func listSourceFiles(ctx context.Context, source string, options Options) (files []File, warnings []error, err error) {
	if ud.IsSource(source) {
		return listTreebankFiles(ctx, source, options.Log)
	}
	info, err := os.Stat(source)
	if err != nil {
		return nil, nil, textfile.WrapReadError(source, err)
	}
	if !info.IsDir() {
		return []File{{Path: source, Part: inferPart(filepath.Base(source))}}, nil, nil
	}
	return listCorpusFiles(source, options.Format)
}

func listTreebankFiles(ctx context.Context, source string, log io.Writer) (files []File, warnings []error, err error) {
	treebank, err := ud.ParseSource(source)
	if err != nil {
		return nil, nil, err
	}
	directory, warnings, err := treebank.FetchDirectory(ctx, log)
	if err != nil {
		return nil, nil, err
	}
	files, listingWarnings, err := listCorpusFiles(directory, format.CoNLLU.Name)
	if err != nil {
		return nil, nil, err
	}
	for _, part := range treebank.Parts {
		if !containsPart(files, Part(part)) {
			return nil, nil, fmt.Errorf("%s: %s has no %s file", source, directory, part)
		}
	}
	if treebank.Parts != nil {
		files = slices.DeleteFunc(files, func(file File) bool {
			return !slices.Contains(treebank.Parts, string(file.Part))
		})
	}
	return files, append(warnings, listingWarnings...), nil
}

func containsPart(files []File, part Part) bool {
	return slices.ContainsFunc(files, func(file File) bool { return file.Part == part })
}

// unknownFamily groups the files whose extension indicates no format.
const unknownFamily = "other"

// listCorpusFiles returns the corpus files in directory and in its train, dev and test subdirectories.
// It selects one family of formats, because a release often has the same text in several.
func listCorpusFiles(directory, formatName string) (files []File, warnings []error, err error) {
	candidates, err := listRegularFiles(directory, "")
	if err != nil {
		return nil, nil, err
	}
	filesByFamily := map[string][]File{}
	for _, file := range candidates {
		if !isAuxiliaryFile(file.Path) {
			family := cmp.Or(format.GetFamily(file.Path), unknownFamily)
			filesByFamily[family] = append(filesByFamily[family], file)
		}
	}
	selected, err := selectFamily(filesByFamily, formatName)
	if err != nil {
		return nil, nil, &textfile.Error{File: directory, Err: err}
	}
	files = filesByFamily[selected]
	delete(filesByFamily, selected)
	for _, family := range slices.Sorted(maps.Keys(filesByFamily)) {
		skipped := filesByFamily[family]
		if selected == format.CoNLLU.Name {
			skipped = slices.DeleteFunc(skipped, func(file File) bool { return isPlainTextOf(file, files) })
		}
		if len(skipped) > 0 {
			warnings = append(warnings, fmt.Errorf("skipped because of a different format: %s, such as %s",
				textfile.FormatCount(len(skipped), "file"), skipped[0].Path))
		}
	}
	if subdirectory := findSkippedSubdirectory(directory, files[0].Path); subdirectory != "" {
		warnings = append(warnings,
			fmt.Errorf("subdirectory %s is skipped; add it as a source to include its files", subdirectory))
	}
	// A gzipped file is skipped if its decompressed copy is also present.
	return slices.DeleteFunc(slices.Clone(files), func(file File) bool {
		decompressedPath, isCompressed := strings.CutSuffix(file.Path, ".gz")
		return isCompressed && slices.ContainsFunc(files, func(other File) bool {
			return other.Path == decompressedPath
		})
	}), warnings, nil
}

// selectFamily returns the key of filesByFamily to read. formatName may be empty.
func selectFamily(filesByFamily map[string][]File, formatName string) (string, error) {
	known := slices.DeleteFunc(slices.Sorted(maps.Keys(filesByFamily)), func(family string) bool {
		return family == unknownFamily
	})
	switch {
	case len(filesByFamily) == 0:
		return "", errors.New("directory contains no corpus files; specify a subdirectory or the file paths")
	case filesByFamily[formatName] != nil:
		return formatName, nil
	case len(known) == 0 || formatName != "" && filesByFamily[unknownFamily] != nil:
		return unknownFamily, nil
	case filesByFamily[format.CoNLLU.Name] != nil:
		return format.CoNLLU.Name, nil
	case len(known) == 1:
		return known[0], nil
	}
	return "", hint.Errorf("directory contains files of several formats (%s); "+
		"specify the files, or select a format with %v",
		strings.Join(known, ", "), hint.Option{Name: "format"})
}

// isPlainTextOf reports whether file is the untagged text that a UD release provides for one of treebankFiles.
func isPlainTextOf(file File, treebankFiles []File) bool {
	stem, extension := textfile.SplitName(file.Path)
	return extension == ".txt" && slices.ContainsFunc(treebankFiles, func(other File) bool {
		otherStem, _ := textfile.SplitName(other.Path)
		return otherStem == stem
	})
}

// findSkippedSubdirectory returns an unread subdirectory that has a file with the extension of examplePath, or "".
func findSkippedSubdirectory(directory, examplePath string) string {
	_, expectedExtension := textfile.SplitName(examplePath)
	entries, _ := os.ReadDir(directory) // listRegularFiles has already reported any error.
	for _, entry := range entries {
		// UD repositories keep drafts in not-to-release.
		name := entry.Name()
		if !entry.IsDir() || partsByKeyword[strings.ToLower(name)] != "" || name[0] == '.' || name == "not-to-release" {
			continue
		}
		children, _ := os.ReadDir(filepath.Join(directory, name))
		if slices.ContainsFunc(children, func(child os.DirEntry) bool {
			_, extension := textfile.SplitName(child.Name())
			return extension == expectedExtension && !child.IsDir() && !isAuxiliaryFile(child.Name())
		}) {
			return filepath.Join(directory, name)
		}
	}
	return ""
}

// listRegularFiles lists directory without hidden and backup files. If part is
// empty, it includes the subdirectories named for a part; otherwise it assigns part to every file.
func listRegularFiles(directory string, part Part) ([]File, error) {
	entries, err := os.ReadDir(directory)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~") || strings.HasSuffix(name, "~") {
			continue
		}
		path := filepath.Join(directory, name)
		info, err := os.Stat(path)
		if err != nil {
			return nil, textfile.WrapReadError(path, err)
		}
		namedPart := partsByKeyword[strings.ToLower(name)]
		if info.Mode().IsRegular() {
			files = append(files, File{Path: path, Part: cmp.Or(part, inferPart(name)), isListed: true})
		} else if info.IsDir() && namedPart != "" && part == "" {
			children, err := listRegularFiles(path, namedPart)
			if err != nil {
				return nil, err
			}
			files = append(files, children...)
		}
	}
	return files, nil
}

// The files that are distributed with a corpus but are not part of it.
var (
	auxiliaryStems = strings.Fields("readme license licence copying changelog contributing makefile")
	// auxiliaryNames occur in the Brown Corpus and in UD.
	auxiliaryNames      = strings.Fields("contents contents.txt cats.txt stats.xml stats.txt")
	auxiliaryExtensions = strings.Fields(
		".md .pdf .log .html .json .toml .py .sh .zip .bak .dtd .xsd .model .vec .paths .ini .db")
)

func isAuxiliaryFile(path string) bool {
	stem, extension := textfile.SplitName(path)
	stem = strings.ToLower(stem)
	return slices.Contains(auxiliaryStems, stem) || slices.Contains(auxiliaryNames, stem+extension) ||
		slices.Contains(auxiliaryExtensions, extension)
}
