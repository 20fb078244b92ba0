package wordvec

import (
	"slices"

	"github.com/tagbench/tagbench/internal/sparse"
)

// keyedRows is a ragged array with a key for each row.
type keyedRows struct {
	sparse.Ragged
	keys []int32
}

func (r *keyedRows) clearRows() {
	r.Reset()
	r.keys = r.keys[:0]
}

func (r *keyedRows) endKeyedRow(key int32) {
	r.EndRow()
	r.keys = append(r.keys, key)
}

// buildInvertedIndex sets r to the inverted index of source: one row per distinct
// key, in ascending order, with the indices of the source rows that contain it.
// A source value key<<labelBits | label becomes rowIndex<<labelBits | label.
// cursors is a scratch buffer with one element per possible key.
func (r *keyedRows) buildInvertedIndex(source *sparse.Ragged, labelBits uint, cursors []int32) {
	labelBits &= 31 // This removes the range check from each shift.
	clear(cursors)
	for _, value := range source.Values {
		cursors[value>>labelBits]++
	}
	// The loop is branchless, because count == 0 is unpredictable.
	capacity := min(len(cursors), len(source.Values)) + 1
	keys := resizeSlice(r.keys, capacity)
	offsets := resizeSlice(r.Offsets, capacity+1)
	offsets[0] = 0
	rowEnds := offsets[1:]
	rowCount := 0
	end := int32(0)
	for key, count := range cursors {
		cursors[key] = end
		end += count
		keys[rowCount] = int32(key)
		rowEnds[rowCount] = end
		rowCount += int(uint32(-count) >> 31)
	}
	values := resizeSlice(r.Values, len(source.Values))
	labelMask := int32(1)<<labelBits - 1
	for i := range source.Len() {
		for _, value := range source.Row(i) {
			cursor := &cursors[value>>labelBits]
			values[*cursor] = int32(i)<<labelBits | value&labelMask
			*cursor++
		}
	}
	r.keys = keys[:rowCount]
	r.Offsets = offsets[:rowCount+1]
	r.Values = values
}

// resizeSlice returns n elements with unspecified values, reusing the memory of s if its capacity allows.
func resizeSlice[T int32 | float32](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
