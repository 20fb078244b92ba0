package format

import (
	"slices"
	"testing"
)

// TestFormatEntriesAreComplete checks the invariants that Reader and Writer assume of each entry in formats.
func TestFormatEntriesAreComplete(t *testing.T) {
	for _, f := range formats {
		syntaxCount := 0
		for _, isSet := range []bool{f.binary != nil, f.stream != nil, f.lines != nil} {
			if isSet {
				syntaxCount++
			}
		}
		if syntaxCount != 1 {
			t.Errorf("%s: got %d syntaxes, expected 1", f.Name, syntaxCount)
		}
		if f.encoder.writeToken == nil {
			t.Errorf("%s: writeToken is nil", f.Name)
		}
		if f.IsSpreadsheet && f.encoder.writeRow == nil && f.encoder.newSink == nil {
			t.Errorf("%s: writeRow and newSink are nil", f.Name)
		}
		if found, _ := Lookup(f.Name); found != f {
			t.Errorf("%s: duplicate name", f.Name)
		}
		for _, extension := range slices.Concat(f.extensions, f.genericExtensions) {
			if selected := ListForPath("a" + extension)[0]; selected != f {
				t.Errorf("%s selects %s, expected %s", extension, selected.Name, f.Name)
			}
		}
	}
}
