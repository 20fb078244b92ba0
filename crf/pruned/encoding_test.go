package pruned

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/internal/random"
)

func TestVarintDecodingMatchesEncodingBinary(t *testing.T) {
	rng := random.New(1, "steps")
	for range 500 {
		var data []byte
		expected := make([]float32, rng.IntN(40))
		ends := []int{0}
		for i := range expected {
			quantised := rng.IntN(128) - 64
			if rng.IntN(6) == 0 {
				quantised *= rng.IntN(1000)
			}
			data = binary.AppendVarint(data, int64(quantised))
			expected[i] = float32(quantised) * quantisationStep
			ends = append(ends, len(data))
		}
		for n, end := range append(ends, 0) {
			if got := countVarintBytes(data, n); got != end {
				t.Fatalf("%d varints of % x: got length %d, expected %d", n, data, got, end)
			}
		}
		got := make([]float32, len(expected))
		dequantiseVarints(got, data)
		if !slices.Equal(got, expected) {
			t.Fatalf("got %v, expected %v", got, expected)
		}
	}
}
