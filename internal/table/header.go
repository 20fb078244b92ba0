package table

import (
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// maxTitleRows is the number of title rows that may precede a header.
const maxTitleRows = 8

// DetectHeader returns the dialect of head, whose separator is one of separators,
// and the index of its header line, or -1.
func DetectHeader(head []string, separators string, query Query) (Dialect, int) {
	for _, separator := range []byte(separators) {
		d := DetectDialect(separator, head)
		if header := FindFullHeader(head, d, query.Selectors); header >= 0 {
			return d, header
		}
	}
	d := DetectDialect(ChooseSeparator(head, separators), head)
	header := findPartialHeader(head, d)
	if header < 0 && query.Target != nil {
		header = findUntaggedHeader(head, d, query.Target)
	}
	return d, header
}

// FindFullHeader returns the index of the first line that names both a word
// column and a tag column, or a column in selectors. It returns -1 if there is none.
func FindFullHeader(head []string, d Dialect, selectors Selectors) int {
	selectedNames := slices.DeleteFunc(selectors.listValues(), func(name string) bool {
		return name == "" || textfile.IsDigits(name)
	})
	titleRowCount := 0
	for i, line := range head {
		names := d.ParseRow(line)
		if slices.ContainsFunc(names, isWordName) &&
			(slices.ContainsFunc(names, isAnnotationName) || slices.ContainsFunc(names, hasRoleName)) {
			return i
		}
		if slices.ContainsFunc(selectedNames, func(name string) bool { return findExactName(names, name) != Absent }) &&
			len(names) >= FindModalWidth(d.ParseRows(head)) {
			return i
		}
		titleRowCount += min(len(names), 1)
		if titleRowCount > maxTitleRows {
			break
		}
	}
	return -1
}

// findPartialHeader returns the index of the first full row if it has one known
// column name and differs from the data, or else -1. "Word" and "Tag" also occur as data.
func findPartialHeader(head []string, d Dialect) int {
	first := findFirstFullRow(head, d)
	if first < 0 {
		return -1
	}
	names := d.ParseRow(head[first])
	rows := d.ParseRows(head[first+1:])
	hasWordName := slices.ContainsFunc(names, isWordName)
	if hasWordName && FindModalWidth(d.ParseRows(head)) == 1 && d.IsCSV() {
		return first
	}
	if !hasWordName && hasLemmaLikeName(names) {
		return -1
	}
	for column, name := range names {
		if hasWordName && !isWordName(name) && IsHeaderLike(names, rows, column) ||
			column > 0 && isAnnotationName(name) && !occursInColumn(name, rows, column) {
			return first
		}
	}
	return -1
}

// findUntaggedHeader returns the index of the first full row if it names a word
// column and no other cell is an annotation, as in "word, gloss", or else -1.
func findUntaggedHeader(head []string, d Dialect, target *Target) int {
	first := findFirstFullRow(head, d)
	if first < 0 {
		return -1
	}
	names := d.ParseRow(head[first])
	wordColumn := findPreferredName(names, wordNames)
	if wordColumn == Absent || len(names) < 2 {
		return -1
	}
	rows := d.ParseRows(head[first+1:])
	firstRow := Layout{Rows: [][]string{names}}
	for column, name := range names {
		isData := IsNumeric(name) || name == tagset.Blank || IsChunkTag(name) || occursInColumn(name, rows, column) ||
			target.IsKnownTag(name) || firstRow.isLemmaColumn(column, wordColumn)
		if column != wordColumn && isData {
			return -1
		}
	}
	return first
}

// findFirstFullRow returns the index of the first row of the modal width, after any title rows, or -1.
func findFirstFullRow(head []string, d Dialect) int {
	width := FindModalWidth(d.ParseRows(head))
	first := slices.IndexFunc(head, func(line string) bool { return len(d.ParseRow(line)) >= max(width, 1) })
	if first < 0 || len(d.ParseRows(head[:first])) > maxTitleRows {
		return -1
	}
	return first
}

// hasLemmaLikeName recognises a data row whose lemma is also a column name, as in "Tage, Tag, NN".
func hasLemmaLikeName(row []string) bool {
	for i, cell := range row {
		isInflection := func(word string) bool { return strings.HasPrefix(NormaliseName(word), NormaliseName(cell)) }
		if isAnnotationName(cell) && slices.ContainsFunc(row[:i], isInflection) {
			return true
		}
	}
	return false
}

var lowerCaseWordPattern = textfile.NewLazyRegexp(`^[^=]*\p{Ll}{3}[^=]*$`)

// IsHeaderLike reports whether row has a lower-case word in a column where rows have only numbers or capitals.
func IsHeaderLike(row []string, rows [][]string, column int) bool {
	if column == Absent || column >= len(row) || occursInColumn(row[column], rows, column) ||
		!lowerCaseWordPattern().MatchString(row[column]) {
		return false
	}
	values := Layout{Rows: rows}.ListValues(column)
	return len(values) > 0 && !slices.ContainsFunc(values, lowerCaseWordPattern().MatchString)
}

func occursInColumn(cell string, rows [][]string, column int) bool {
	return slices.ContainsFunc(rows, func(row []string) bool {
		return column < len(row) && strings.EqualFold(row[column], cell)
	})
}
