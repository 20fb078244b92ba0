// Package table is the model of a report's tables, with one writer for each
// format: terminal, Markdown, LaTeX, CSV, JSON and HTML.
package table

import (
	"slices"
	"strings"
)

// Table is a titled grid of cells with notes. Every row has one cell for each column.
type Table struct {
	// Name is the stem of the table's file names, and its LaTeX label.
	Name    string
	Title   string
	Columns []Column
	// KeyColumnCount is the number of leading columns that identify a row.
	// They are repeated in each part of a table that is split.
	KeyColumnCount int
	Rows           [][]Cell
	// FooterRows follow Rows. They are not sorted on the page, and are omitted from CSV and JSON.
	FooterRows [][]Cell
	Notes      []string
}

// Column describes one column.
type Column struct {
	// Key is the column's name in CSV and JSON.
	Key string
	// Group is a heading above Label that spans adjacent columns with the same Group.
	Group string
	Label string
	// IsPinned keeps the column visible while an HTML table scrolls. The default is the first column.
	IsPinned bool
	// IsSecondary hides the column of an HTML table in a narrow viewport.
	// It must have the same value for all columns of a Group.
	IsSecondary bool
}

// ParseColumns returns one column for each spec, which is "key" or "key:Label".
func ParseColumns(specs ...string) []Column {
	columns := make([]Column, len(specs))
	for i, spec := range specs {
		columns[i].Key, columns[i].Label, _ = strings.Cut(spec, ":")
	}
	return columns
}

// AddRow appends cells to Rows.
func (t *Table) AddRow(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// IsNumeric reports whether the column at columnIndex contains numbers.
func (t *Table) IsNumeric(columnIndex int) bool {
	return len(t.Rows) > 0 && t.Rows[0][columnIndex].IsNumeric
}

// HasCell reports whether any cell of Rows satisfies predicate.
func (t *Table) HasCell(predicate func(Cell) bool) bool {
	return slices.ContainsFunc(t.Rows, func(row []Cell) bool { return slices.ContainsFunc(row, predicate) })
}

// OmitColumns returns the table without the columns that have one of keys. It does not modify t.
func (t *Table) OmitColumns(keys ...string) *Table {
	for i, column := range slices.Backward(t.Columns) {
		if slices.Contains(keys, column.Key) {
			t = t.OmitColumnRange(i, i+1)
		}
	}
	return t
}

// OmitEmptyColumns returns the table without the columns whose text is empty in every row.
// It does not modify t.
func (t *Table) OmitEmptyColumns() *Table {
	for i := len(t.Columns) - 1; i >= 0 && len(t.Rows) > 0; i-- {
		if !slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[i].Text != "" }) {
			t = t.OmitColumnRange(i, i+1)
		}
	}
	return t
}

// OmitColumnRange returns a copy of the table without Columns[start:end].
func (t *Table) OmitColumnRange(start, end int) *Table {
	omitCells := func(rows [][]Cell) [][]Cell {
		rows = slices.Clone(rows)
		for i, row := range rows {
			rows[i] = slices.Concat(row[:start], row[end:])
		}
		return rows
	}
	result := *t
	result.Columns = slices.Concat(t.Columns[:start], t.Columns[end:])
	result.KeyColumnCount -= max(0, min(end, t.KeyColumnCount)-start)
	result.Rows = omitCells(t.Rows)
	result.FooterRows = omitCells(t.FooterRows)
	return &result
}

// columnSpan is Columns[start:end], which share a group heading. A column without a group is its own span.
type columnSpan struct {
	group      string
	start, end int
}

func (t *Table) getColumnSpans() []columnSpan {
	var spans []columnSpan
	for i, column := range t.Columns {
		last := len(spans) - 1
		if last >= 0 && column.Group != "" && column.Group == spans[last].group {
			spans[last].end++
		} else {
			spans = append(spans, columnSpan{column.Group, i, i + 1})
		}
	}
	return spans
}

func (t *Table) hasColumnGroups() bool {
	return slices.ContainsFunc(t.Columns, func(column Column) bool { return column.Group != "" })
}

// splitColumns divides the table at span boundaries into parts that satisfy isWithinLimit.
// Each part has the key columns and at least one other span, even if that exceeds the limit.
func (t *Table) splitColumns(isWithinLimit func(*Table) bool) []*Table {
	if isWithinLimit(t) {
		return []*Table{t}
	}
	splitIndex := 0
	for _, span := range t.getColumnSpans() {
		if span.start <= t.KeyColumnCount {
			continue
		}
		if splitIndex == 0 || isWithinLimit(t.OmitColumnRange(span.start, len(t.Columns))) {
			splitIndex = span.start
		}
	}
	if splitIndex == 0 {
		return []*Table{t}
	}
	first := t.OmitColumnRange(splitIndex, len(t.Columns))
	remainder := t.OmitColumnRange(t.KeyColumnCount, splitIndex)
	return append([]*Table{first}, remainder.splitColumns(isWithinLimit)...)
}

// getNotesWithLegend returns Notes, preceded by a legend if any cell has IsBest or IsTied.
// bestStyle and tiedStyle describe how the caller's format shows those cells.
func (t *Table) getNotesWithLegend(bestStyle, tiedStyle string) []string {
	legend := bestStyle + " best in the row"
	switch {
	case t.HasCell(func(cell Cell) bool { return cell.IsTied }):
		legend += "; " + tiedStyle + " not significantly different from the best (tested on all tokens only)"
	case !t.HasCell(func(cell Cell) bool { return cell.IsBest }):
		return t.Notes
	}
	return append([]string{legend + "."}, t.Notes...)
}
