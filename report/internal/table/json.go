package table

import (
	"encoding/json"
	"fmt"
	"strings"
)

// FormatJSON returns an object with the title, notes and rows. Each row is an object
// on one line, with its keys in column order. A missing number is null.
func (t *Table) FormatJSON() []byte {
	notes := make([]string, len(t.Notes))
	for i, note := range t.Notes {
		notes[i] = quoteJSON(note)
	}
	keys, rows := t.flattenRows()
	objects := make([]string, len(rows))
	for rowIndex, row := range rows {
		members := make([]string, len(row))
		for i, cell := range row {
			if cell.IsNumeric {
				members[i] = quoteJSON(keys[i]) + ": " + formatRawValue(cell.Value, "null")
			} else {
				members[i] = quoteJSON(keys[i]) + ": " + quoteJSON(cell.Text)
			}
		}
		objects[rowIndex] = "\n    {" + strings.Join(members, ", ") + "}"
	}
	return fmt.Appendf(nil, "{\n  \"title\": %s,\n  \"notes\": [%s],\n  \"rows\": [%s\n  ]\n}\n",
		quoteJSON(t.Title), strings.Join(notes, ", "), strings.Join(objects, ","))
}

func quoteJSON(text string) string {
	encoded, _ := json.Marshal(text) // Marshalling a string returns no error.
	return string(encoded)
}
