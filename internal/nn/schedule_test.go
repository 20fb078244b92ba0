package nn

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/internal/random"
)

func TestScheduleHasOneNodePerDistinctPrefix(t *testing.T) {
	rng := random.New(1, "sequences")
	c := NewContext(1)
	for trial := range 100 {
		c.Reset(nil)
		sequences := c.AllocRagged(12, 60)
		for range 1 + rng.IntN(12) {
			for range 1 + rng.IntN(5) {
				sequences.Values = append(sequences.Values, rng.Int32N(3))
			}
			sequences.EndRow()
		}
		options := ScheduleOptions{Reverse: trial%2 == 0, SharePrefixes: true}
		s := NewSequenceSchedule(c, sequences, options)
		prefixes := map[string]bool{}
		for sequence := range sequences.Len() {
			expected := slices.Clone(sequences.Row(sequence))
			if options.Reverse {
				slices.Reverse(expected)
			}
			for i := range expected {
				prefixes[fmt.Sprint(expected[:i+1])] = true
			}
			var actual []int32
			for node := s.FinalNodes[sequence]; ; node = s.parentNodes[s.parentIndices[node]] {
				actual = slices.Insert(actual, 0, sequences.Values[s.nodeItems[node]])
				if s.parentIndices[node] < 0 {
					break
				}
			}
			if !slices.Equal(actual, expected) {
				t.Fatalf("sequence %d: got path %v, expected %v", sequence, actual, expected)
			}
		}
		if len(s.nodeItems) != len(prefixes) {
			t.Fatalf("got %d nodes, expected %d", len(s.nodeItems), len(prefixes))
		}
	}
}
