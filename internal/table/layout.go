package table

import (
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/textfile"
)

// Layout is the sample of a table from which its columns are inferred.
type Layout struct {
	// Names come from a header or the format's definition. They are nil if there is neither.
	Names []string
	// Rows are the first data rows.
	Rows  [][]string
	Width int

	// suggestedTagOption, if set, replaces the options tag-column and upos-column in ambiguity errors.
	suggestedTagOption hint.Option
}

// GetName returns the name of column, or "" if it has none.
func (l Layout) GetName(column int) string {
	if column >= len(l.Names) {
		return ""
	}
	return l.Names[column]
}

// listColumns returns the columns that have a name or a value, or all columns if there are no rows.
func (l Layout) listColumns() []int {
	var columns []int
	for column := range l.Width {
		if len(l.Rows) == 0 || l.GetName(column) != "" || len(l.ListValues(column)) > 0 {
			columns = append(columns, column)
		}
	}
	return columns
}

// ListValues returns the non-empty cells of column.
func (l Layout) ListValues(column int) []string {
	var values []string
	for _, row := range l.Rows {
		if column != Absent && column < len(row) && row[column] != "" {
			values = append(values, row[column])
		}
	}
	return values
}

// MatchesMostValues reports whether at least 90% of the values of column satisfy predicate.
func (l Layout) MatchesMostValues(column int, predicate func(string) bool) bool {
	return sliceutil.MeasureFraction(l.ListValues(column), predicate) >= 0.9
}

// isCounterColumn reports whether column contains integers, at least half of which equal the previous value plus 1.
func (l Layout) isCounterColumn(column int) bool {
	values := l.ListValues(column)
	incrementCount := 0
	previous := -2
	for _, value := range values {
		number, err := strconv.Atoi(value)
		if err != nil {
			return false
		}
		if number == previous+1 {
			incrementCount++
		}
		previous = number
	}
	return incrementCount > 0 && 2*incrementCount >= len(values)
}

// isLemmaColumn reports whether most cells of column share their first two letters with wordColumn.
func (l Layout) isLemmaColumn(column, wordColumn int) bool {
	var wordCount, matchCount int
	for _, row := range l.Rows {
		if max(column, wordColumn) >= len(row) {
			continue
		}
		if letters := []rune(NormaliseName(row[wordColumn])); len(letters) >= 2 {
			wordCount++
			if strings.HasPrefix(NormaliseName(row[column]), string(letters[:2])) {
				matchCount++
			}
		}
	}
	return 2*matchCount > wordCount
}

// formatColumns lists columns for a message, each with its name or else its first value.
func (l Layout) formatColumns(columns []int) string {
	const maxCount = 20
	var items []string
	for _, column := range columns[:min(len(columns), maxCount)] {
		item := strconv.Itoa(column + 1)
		label := l.GetName(column)
		if values := l.ListValues(column); label == "" && len(values) > 0 {
			label = values[0]
		}
		if label != "" {
			item += " (" + textfile.TruncateText(label) + ")"
		}
		items = append(items, item)
	}
	return "columns " + strings.Join(items, ", ")
}
