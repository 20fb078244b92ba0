package sparse

import (
	"slices"
	"testing"

	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/tagger"
)

func TestCountMatrixEqualsDenseMatrix(t *testing.T) {
	const rowCount, columnCount = 9, 13
	for pairCount := range 150 {
		rng := random.New(1, "pairs", pairCount)
		var dense [rowCount][columnCount]int32
		rows := make([]int32, pairCount)
		columns := make([]int32, pairCount)
		for i := range rows {
			rows[i] = rng.Int32N(rowCount)
			columns[i] = rng.Int32N(columnCount)
			dense[rows[i]][columns[i]]++
		}
		original, entries := CountPairs(rows, columns, rowCount, columnCount)
		var e tagger.Encoder
		original.Encode(&e)
		d := tagger.NewDecoder(e.Data())
		decoded := DecodeCountMatrix(d, rowCount, columnCount, 0)
		if d.Err() != nil || !slices.Equal(decoded.RowOffsets, original.RowOffsets) {
			t.Fatalf("%d pairs: decoded %v (error %v), expected %v", pairCount, decoded, d.Err(), original)
		}
		for i, expected := range entries {
			if got := decoded.FindEntry(rows[i], columns[i]); got != expected {
				t.Fatalf("pair %d: got entry %d, expected %d", i, got, expected)
			}
		}
		for row := range dense {
			for column, expected := range dense[row] {
				entry := decoded.FindEntry(int32(row), int32(column))
				if (entry < 0) != (expected == 0) || entry >= 0 && decoded.Counts[entry] != expected {
					t.Fatalf("%d pairs: (%d, %d) is entry %d, expected count %d",
						pairCount, row, column, entry, expected)
				}
			}
		}
	}
}

func TestRowIndexEqualsBinarySearch(t *testing.T) {
	const rowCount = 12
	for _, columnCount := range []int32{1, 31, 32, 33, 700} {
		rng := random.New(1, "cells", int(columnCount))
		var rows, columns []int32
		for row := range int32(rowCount) {
			for range row * row * row { // The row lengths cover sparse rows, which have no bitmap, up to dense rows.
				rows = append(rows, row)
				columns = append(columns, rng.Int32N(columnCount))
			}
		}
		matrix, _ := CountPairs(rows, columns, rowCount, int(columnCount))
		index := NewRowIndex(&matrix, int(columnCount))
		for row := range int32(rowCount) {
			for column := range columnCount {
				expected := matrix.FindEntry(row, column)
				if got := index.FindEntry(row, column); got != expected {
					t.Fatalf("%d columns: (%d, %d) is entry %d, expected %d", columnCount, row, column, got, expected)
				}
			}
		}
	}
}
