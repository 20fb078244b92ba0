package table

import (
	"cmp"
	"strings"

	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// IsBlankCell reports whether cell is empty or "_".
func IsBlankCell(cell string) bool { return cell == "" || cell == tagset.Blank }

// NormaliseBlank trims cell, and returns "_" if the result is empty.
func NormaliseBlank(cell string) string { return cmp.Or(textfile.TrimPadding(cell), tagset.Blank) }

// IsNumeric accepts numbers, and the range and empty-node IDs of CoNLL-U.
func IsNumeric(cell string) bool {
	return cell != "" && textfile.IsDigits(cell[:1]) && strings.Trim(cell, "0123456789.-") == ""
}

// isPosition accepts an integer, with or without the ".0" that spreadsheets append.
func isPosition(cell string) bool { return textfile.IsDigits(strings.TrimSuffix(cell, ".0")) }

// IsChunkTag recognises the BIO-style tags of chunks and named entities.
func IsChunkTag(cell string) bool {
	return cell == "O" || len(cell) > 2 && cell[1] == '-' && strings.ContainsRune("BIESLU", rune(cell[0]))
}

// FindMaxWidth returns the length of the longest row.
func FindMaxWidth(rows [][]string) int {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	return width
}

// FindModalWidth returns the most frequent row length, the greater one in a tie.
func FindModalWidth(rows [][]string) int {
	counts := map[int]int{}
	mode := 0
	for _, row := range rows {
		counts[len(row)]++
		if count := counts[len(row)]; count > counts[mode] || count == counts[mode] && len(row) > mode {
			mode = len(row)
		}
	}
	return mode
}
