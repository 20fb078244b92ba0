package crf

import "github.com/tagbench/tagbench/internal/sparse"

// weightTable is a weight matrix with one column per tag. A row seen with few tags
// is sparse and stores weights only for those tags. Other rows are dense, for SIMD kernels.
type weightTable struct {
	rows []weightRow
	// weights[:sparseOffset] holds the dense rows, each of length stride. The rest
	// holds the sparse rows, whose column indices are in sparseTags.
	weights      []float32
	sparseTags   []int32
	stride       int
	sparseOffset int32
}

// weightRow spans weights[offset : offset+length], or stride weights if length is denseLength.
type weightRow struct{ offset, length int32 }

const denseLength = -1

func (r weightRow) isDense() bool { return r.length == denseLength }

// A row is dense if it was seen with at least minDenseTags tags and has at most
// maxColumnsPerTag columns per seen tag.
const (
	minDenseTags     = 3
	maxColumnsPerTag = 32
)

// newWeightTable computes the layout from the tags seen with each row. It does not allocate weights.
func newWeightTable(seenTags sparse.Ragged, tagCount int) *weightTable {
	t := &weightTable{rows: make([]weightRow, seenTags.Len()), stride: roundUpToLanes(tagCount)}
	for i := range t.rows {
		if n := len(seenTags.Row(i)); n >= minDenseTags && n*maxColumnsPerTag >= t.stride {
			t.rows[i] = weightRow{t.sparseOffset, denseLength}
			t.sparseOffset += int32(t.stride)
		}
	}
	for i, row := range t.rows {
		if !row.isDense() {
			tags := seenTags.Row(i)
			t.rows[i] = weightRow{int32(t.weightCount()), int32(len(tags))}
			t.sparseTags = append(t.sparseTags, tags...)
		}
	}
	return t
}

func (t *weightTable) weightCount() int { return int(t.sparseOffset) + len(t.sparseTags) }

func (t *weightTable) getSparseRow(row weightRow) (tags []int32, weights []float32) {
	return t.sparseTags[row.offset-t.sparseOffset:][:row.length], t.weights[row.offset:][:row.length]
}

func (t *weightTable) getDenseRow(row weightRow) []float32 { return t.weights[row.offset:][:t.stride] }
