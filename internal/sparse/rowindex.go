package sparse

import "math/bits"

const (
	blockColumns = 32
	// A row is assigned a bitmap if it has at least minBitmapEntries entries and at
	// most maxBlocksPerEntry blocks per entry.
	minBitmapEntries  = 3
	maxBlocksPerEntry = 4
)

// RowIndex finds entries in the long rows of a CountMatrix in constant time, by
// a rank query on a bitmap of the row. Other rows fall back to binary search.
type RowIndex struct {
	matrix *CountMatrix
	// firstBlock is indexed by row, and is -1 for a row without a bitmap.
	firstBlock []int32
	blocks     []bitmapBlock
}

// bitmapBlock covers blockColumns consecutive columns of one row.
type bitmapBlock struct {
	nonZero    uint32 // One bit per column.
	firstEntry int32  // The entry index of the lowest set bit.
}

// NewRowIndex indexes m, which has columnCount columns and must not be modified afterwards.
func NewRowIndex(m *CountMatrix, columnCount int) RowIndex {
	index := RowIndex{matrix: m, firstBlock: make([]int32, m.RowCount())}
	blocksPerRow := (columnCount + blockColumns - 1) / blockColumns
	blockCount := 0
	for row := range index.firstBlock {
		index.firstBlock[row] = -1
		entryCount := int(m.RowOffsets[row+1] - m.RowOffsets[row])
		if entryCount >= minBitmapEntries && entryCount*maxBlocksPerEntry >= blocksPerRow {
			index.firstBlock[row] = int32(blockCount)
			blockCount += blocksPerRow
		}
	}
	index.blocks = make([]bitmapBlock, blockCount)
	for row, first := range index.firstBlock {
		for entry := m.RowOffsets[row+1] - 1; first >= 0 && entry >= m.RowOffsets[row]; entry-- {
			column := m.Columns[entry]
			block := &index.blocks[first+column/blockColumns]
			block.firstEntry = entry
			block.nonZero |= 1 << (column % blockColumns)
		}
	}
	return index
}

// FindEntry returns the entry index of (row, column), or -1 if its count is zero.
func (x *RowIndex) FindEntry(row, column int32) int32 {
	first := x.firstBlock[row]
	if first < 0 {
		return x.matrix.FindEntry(row, column)
	}
	block := x.blocks[uint32(first)+uint32(column)/blockColumns]
	bit := uint32(1) << (uint32(column) % blockColumns)
	if block.nonZero&bit == 0 {
		return -1
	}
	return block.firstEntry + int32(bits.OnesCount32(block.nonZero&(bit-1)))
}
