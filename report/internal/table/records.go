package table

import (
	"math"
	"strconv"
)

// flattenRows returns the keys and rows that CSV and JSON contain. A column with
// confidence intervals becomes three: KEY, KEY_low and KEY_high.
func (t *Table) flattenRows() (keys []string, rows [][]Cell) {
	for i, column := range t.Columns {
		keys = append(keys, column.Key)
		if len(t.Rows) > 0 && t.Rows[0][i].interval != nil {
			keys = append(keys, column.Key+"_low", column.Key+"_high")
		}
	}
	for _, row := range t.Rows {
		var cells []Cell
		for _, cell := range row {
			cells = append(cells, cell)
			if cell.interval != nil {
				cells = append(cells,
					Cell{IsNumeric: true, Value: cell.interval.low},
					Cell{IsNumeric: true, Value: cell.interval.high})
			}
		}
		rows = append(rows, cells)
	}
	return keys, rows
}

// formatRawValue formats value for parsing: without decimals if it is an integer or at least 10⁶,
// and otherwise with seven significant digits. It returns nanText for NaN.
func formatRawValue(value float64, nanText string) string {
	switch {
	case math.IsNaN(value):
		return nanText
	case value == math.Round(value) || math.Abs(value) >= 1e6:
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 7, 64)
}
