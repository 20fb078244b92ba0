package table

import (
	"bytes"
	"encoding/csv"

	"github.com/tagbench/tagbench/internal/escape"
)

// FormatCSV returns a header record of column keys and one record for each row. A missing number is an empty field.
func (t *Table) FormatCSV() []byte {
	keys, rows := t.flattenRows()
	for i, key := range keys {
		keys[i] = escape.SanitiseCSVCell(key)
	}
	records := [][]string{keys}
	for _, row := range rows {
		record := make([]string, len(row))
		for i, cell := range row {
			if cell.IsNumeric {
				record[i] = formatRawValue(cell.Value, "")
			} else {
				record[i] = escape.SanitiseCSVCell(cell.Text)
			}
		}
		records = append(records, record)
	}
	var output bytes.Buffer
	_ = csv.NewWriter(&output).WriteAll(records) // Writing to a bytes.Buffer returns no error.
	return output.Bytes()
}
