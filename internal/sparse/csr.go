// Package sparse provides two flat containers of int32 values: CountMatrix, a
// count matrix in compressed sparse row (CSR) format, and Ragged, a ragged array.
package sparse

import (
	"slices"

	"github.com/tagbench/tagbench/tagger"
)

// CountMatrix is a matrix of counts in CSR format. Its non-zero entries are
// indexed in row-major order.
type CountMatrix struct {
	// The entries of row r are [RowOffsets[r], RowOffsets[r+1]).
	RowOffsets []int32
	// Columns and Counts are indexed by entry.
	Columns, Counts []int32
}

// CountPairs builds the rowCount × columnCount matrix that counts the pairs
// (rows[i], columns[i]). It also returns the entry index of each pair, which can
// serve as the row index in a matrix that counts longer tuples.
func CountPairs(rows, columns []int32, rowCount, columnCount int) (m CountMatrix, entries []int32) {
	// Counting sort by row. cursors[r] advances from the start of row r to its end.
	cursors := make([]int32, rowCount+1)
	for _, row := range rows {
		cursors[row+1]++
	}
	for row := range rowCount {
		cursors[row+1] += cursors[row]
	}
	sorted := make([]int32, len(rows))
	entries = make([]int32, len(rows))
	for i, row := range rows {
		position := cursors[row]
		sorted[position] = columns[i]
		entries[i] = position
		cursors[row]++
	}
	m.RowOffsets = make([]int32, 1, rowCount+1)
	scratch := make([]int32, columnCount)
	start := int32(0)
	for _, end := range cursors[:rowCount] {
		m.appendRow(sorted[start:end], scratch)
		start = end
	}
	for i, position := range entries {
		entries[i] = sorted[position]
	}
	return m, entries
}

// appendRow appends a row that counts columns, and replaces each element of columns
// with its entry index. scratch is indexed by column and is zero on entry and on return.
func (m *CountMatrix) appendRow(columns, scratch []int32) {
	firstEntry := len(m.Columns)
	for _, column := range columns {
		scratch[column]++
		if scratch[column] == 1 {
			m.Columns = append(m.Columns, column)
		}
	}
	distinct := m.Columns[firstEntry:]
	slices.Sort(distinct)
	for i, column := range distinct {
		m.Counts = append(m.Counts, scratch[column])
		scratch[column] = int32(firstEntry + i)
	}
	for i, column := range columns {
		columns[i] = scratch[column]
	}
	for _, column := range distinct {
		scratch[column] = 0
	}
	m.RowOffsets = append(m.RowOffsets, int32(len(m.Columns)))
}

// RowCount returns the number of rows.
func (m *CountMatrix) RowCount() int { return len(m.RowOffsets) - 1 }

// Len returns the number of non-zero entries.
func (m *CountMatrix) Len() int { return len(m.Columns) }

// Row returns the column indices and counts of the non-zero entries in row.
func (m *CountMatrix) Row(row int32) (columns, counts []int32) {
	start, end := m.RowOffsets[row], m.RowOffsets[row+1]
	return m.Columns[start:end], m.Counts[start:end]
}

// FindEntry returns the entry index of (row, column), or -1 if its count is zero.
func (m *CountMatrix) FindEntry(row, column int32) int32 {
	entry, end := m.RowOffsets[row], m.RowOffsets[row+1]
	if entry == end {
		return -1
	}
	// Branchless binary search: the sign bit of the difference masks the increment.
	for n := end - entry; n > 1; n -= n >> 1 {
		entry += (n >> 1) &^ ((column - m.Columns[entry+n>>1]) >> 31)
	}
	if m.Columns[entry] != column {
		return -1
	}
	return entry
}

// Encode writes m. Column indices are delta-encoded, so most varints are one byte.
func (m *CountMatrix) Encode(e *tagger.Encoder) {
	deltas := make([]int32, 0, m.Len())
	for row := range int32(m.RowCount()) {
		columns, _ := m.Row(row)
		nextColumn := int32(0)
		for _, column := range columns {
			deltas = append(deltas, column-nextColumn)
			nextColumn = column + 1
		}
	}
	Ragged{Values: deltas, Offsets: m.RowOffsets}.Encode(e)
	e.Varints(m.Counts)
}

// DecodeCountMatrix reads a rowCount × columnCount matrix with at least minRowLength
// entries in each row. The result is invalid if d.Err returns an error.
func DecodeCountMatrix(d *tagger.Decoder, rowCount, columnCount int, minRowLength int32) CountMatrix {
	lengths := d.Varints()
	m := CountMatrix{RowOffsets: make([]int32, len(lengths)+1), Columns: d.Varints(), Counts: d.Varints()}
	if !d.Require(len(lengths) == rowCount && len(m.Counts) == m.Len()) {
		return CountMatrix{}
	}
	for row, length := range lengths {
		if !d.Require(length >= minRowLength && int(length) <= m.Len()-int(m.RowOffsets[row])) {
			return CountMatrix{}
		}
		m.RowOffsets[row+1] = m.RowOffsets[row] + length
		columns, counts := m.Row(int32(row))
		nextColumn := 0
		for i, delta := range columns {
			nextColumn += int(delta) + 1
			if delta < 0 || nextColumn > columnCount || counts[i] < 1 {
				d.Require(false)
				return CountMatrix{}
			}
			columns[i] = int32(nextColumn - 1)
		}
	}
	d.Require(int(m.RowOffsets[rowCount]) == m.Len())
	return m
}
