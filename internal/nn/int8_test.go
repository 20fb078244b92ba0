package nn

import (
	"math"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/random"
)

func TestInt8TableErrorIsWithinHalfTheScale(t *testing.T) {
	rng := random.New(1, "table")
	m := kernel.NewMatrix(2000, 11)
	for i := m.Cols; i < len(m.Data); i++ { // Row 0 remains zero.
		m.Data[i] = float32(math.Ldexp(rng.NormFloat64(), i/m.Cols%20-15))
	}
	table := newInt8Table(m)
	for row := range m.Rows {
		expected := m.Row(row)
		actual := make([]float32, m.Cols)
		table.addRow(actual, int32(row))
		scale := max(slices.Max(expected), -slices.Min(expected)) / math.MaxInt8
		if !slices.EqualFunc(actual, expected, func(a, b float32) bool { return max(a-b, b-a) <= 0.51*scale }) {
			t.Fatalf("row %d: got %v, expected %v", row, actual, expected)
		}
	}
}
