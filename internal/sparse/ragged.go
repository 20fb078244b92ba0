package sparse

import (
	"iter"
	"slices"

	"github.com/tagbench/tagbench/tagger"
)

// Ragged is a sequence of int32 rows of any length, stored flat: row i is
// Values[Offsets[i]:Offsets[i+1]]. Offsets always begins with 0.
type Ragged struct {
	Values, Offsets []int32
}

// GroupByRow returns rowCount rows built from the (row index, value) pairs of entries,
// by a stable counting sort. It iterates over entries twice.
func GroupByRow(rowCount int, entries iter.Seq2[int32, int32]) Ragged {
	offsets := make([]int32, rowCount+2)
	for row := range entries {
		offsets[row+2]++
	}
	for row := range rowCount {
		offsets[row+2] += offsets[row+1]
	}
	values := make([]int32, offsets[rowCount+1])
	for row, value := range entries {
		values[offsets[row+1]] = value
		offsets[row+1]++
	}
	return Ragged{values, offsets[:rowCount+1]}
}

// Len returns the number of rows.
func (r Ragged) Len() int { return len(r.Offsets) - 1 }

// Row returns row i, which shares memory with r.
func (r Ragged) Row(i int) []int32 { return r.Values[r.Offsets[i]:r.Offsets[i+1]] }

// EndRow adds a row containing the elements appended to Values since the previous row.
func (r *Ragged) EndRow() { r.Offsets = append(r.Offsets, int32(len(r.Values))) }

// Reset removes all rows and retains the capacity.
func (r *Ragged) Reset() {
	r.Values = r.Values[:0]
	r.Offsets = append(r.Offsets[:0], 0)
}

// IsValid reports whether r has rowCount rows of values in [0, limit).
func (r Ragged) IsValid(rowCount, limit int) bool {
	if r.Len() != rowCount || r.Offsets[0] != 0 || int(r.Offsets[rowCount]) != len(r.Values) {
		return false
	}
	if !slices.IsSorted(r.Offsets) {
		return false
	}
	return !slices.ContainsFunc(r.Values, func(value int32) bool { return value < 0 || int(value) >= limit })
}

// Encode writes the row lengths and then the values.
func (r Ragged) Encode(e *tagger.Encoder) {
	lengths := make([]int32, r.Len())
	for i := range lengths {
		lengths[i] = r.Offsets[i+1] - r.Offsets[i]
	}
	e.Varints(lengths)
	e.Varints(r.Values)
}

// DecodeRagged reads rowCount rows of values in [0, limit). If the data is
// corrupt, it sets the error of d and returns zero rows.
func DecodeRagged(d *tagger.Decoder, rowCount, limit int) Ragged {
	lengths := d.Varints()
	r := Ragged{Values: d.Varints(), Offsets: make([]int32, len(lengths)+1)}
	for i, length := range lengths {
		// A negative length or an overflow makes Offsets decrease, which IsValid rejects.
		r.Offsets[i+1] = r.Offsets[i] + length
	}
	if !d.Require(r.IsValid(rowCount, limit)) {
		return Ragged{Offsets: []int32{0}}
	}
	return r
}
