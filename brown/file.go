package brown

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/internal/unlabelled"
	"github.com/tagbench/tagbench/tagger"
)

// Coverage measures the fraction of a corpus that a paths file covers.
type Coverage = unlabelled.Coverage

// Write writes entries as a paths file, with the tab-separated fields path, word
// and count on each line.
func Write(w io.Writer, entries []Entry) error {
	out := bufio.NewWriter(w)
	for _, entry := range entries {
		if entry.Word == "" || strings.ContainsAny(entry.Word, "\t\r\n") {
			return fmt.Errorf("invalid word %q for a paths file: empty or contains a tab or line break", entry.Word)
		}
		fmt.Fprintf(out, "%s\t%s\t%d\n", entry.Path, entry.Word, entry.Count)
	}
	return out.Flush()
}

// Read reads a paths file, in which counts are optional. An empty encoding means
// UTF-8. It retains the rows of the words in vocabulary and their lower-cased forms,
// or all rows if vocabulary is nil. Among duplicate rows for a word, the first with
// the highest count is used.
func Read(path, encoding string, vocabulary *dataset.Vocabulary) (tagger.Clusters, Coverage, error) {
	lines, err := textfile.Open(path, encoding)
	if err != nil {
		return nil, Coverage{}, err
	}
	defer lines.Close()
	return parsePaths(lines, path, vocabulary)
}

func parsePaths(lines *textfile.Lines, path string, vocabulary *dataset.Vocabulary) (tagger.Clusters, Coverage, error) {
	clusters := tagger.Clusters{}
	counts := map[string]int{}
	isSelected := unlabelled.NewWordFilter(vocabulary)
	rowCount := 0
	firstLine := map[string]int{} // The line number of the first occurrence of each path.
	currentPath := ""
	for lines.Next() {
		line := strings.Trim(lines.Text(), " \t")
		if line == "" {
			continue
		}
		entry, err := parseEntry(line)
		if err != nil {
			return nil, Coverage{}, lines.Errorf("%w", err)
		}
		rowCount++
		if entry.Path != currentPath {
			currentPath = strings.Clone(entry.Path)
			if firstLine[currentPath] == 0 {
				firstLine[currentPath] = lines.Number()
			}
		}
		if count, isDuplicate := counts[entry.Word]; isSelected(entry.Word) && (!isDuplicate || entry.Count > count) {
			word := strings.Clone(entry.Word)
			clusters[word] = currentPath
			counts[word] = entry.Count
		}
	}
	if err := lines.Err(); err != nil {
		return nil, Coverage{}, err
	}
	if rowCount == 0 {
		err := errors.New("file contains no clusters; expected one path and word per line")
		return nil, Coverage{}, &textfile.Error{File: path, Err: err}
	}
	if err := checkLeadingZeros(path, firstLine); err != nil {
		return nil, Coverage{}, err
	}
	coverage, err := unlabelled.MeasureCoverage(path, vocabulary, rowCount, func(word string) bool {
		_, found := clusters.FindPath(word)
		return found
	})
	if err != nil {
		return nil, coverage, err
	}
	return clusters, coverage, nil
}

func parseEntry(line string) (Entry, error) {
	// If the fields are tab-separated, a word can contain spaces.
	fields := strings.Split(line, "\t")
	if len(fields) == 1 {
		fields = strings.FieldsFunc(line, func(r rune) bool { return r == ' ' })
	}
	for i, field := range fields {
		fields[i] = strings.Trim(field, " ")
	}
	if len(fields) > 2 && strings.Contains(fields[1], "-L ") && strings.Contains(fields[2], "-R ") {
		return Entry{}, errors.New("got a wcluster map file, expected the paths file from the same directory")
	}
	const expected = "expected the tab-separated fields path (0s and 1s), word and count"
	if len(fields) < 2 || len(fields) > 3 {
		return Entry{}, fmt.Errorf("got %d fields, %s", len(fields), expected)
	}
	if fields[1] == "" {
		return Entry{}, fmt.Errorf("empty word; %s", expected)
	}
	entry := Entry{Path: fields[0], Word: nfc.NormaliseString(fields[1])}
	if strings.Trim(entry.Path, "01") != "" {
		return Entry{}, fmt.Errorf("invalid path %.40q; %s", entry.Path, expected)
	}
	if len(fields) == 3 {
		count, err := strconv.Atoi(fields[2])
		if err != nil || count < 0 {
			return Entry{}, fmt.Errorf("invalid count %.40q; %s", fields[2], expected)
		}
		entry.Count = count
	}
	return entry, nil
}

// checkLeadingZeros detects paths that a spreadsheet has converted to numbers. In that case
// no path except "0" starts with 0, and some path is a prefix of another.
func checkLeadingZeros(file string, firstLine map[string]int) error {
	errorLine := 0
	errorPath := ""
	for path, line := range firstLine {
		if len(path) > 1 && path[0] == '0' {
			return nil
		}
		if firstLine[path+"0"]+firstLine[path+"1"] > 0 && (errorLine == 0 || line < errorLine) {
			errorLine = line
			errorPath = path
		}
	}
	if errorLine == 0 {
		return nil
	}
	return &textfile.Error{File: file, Line: errorLine, Err: fmt.Errorf(
		"leading zeros are probably missing, as in a spreadsheet export: path %q is a prefix of another path, "+
			"and no path starts with 00 or 01; use the original file", errorPath)}
}
