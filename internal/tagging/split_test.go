package tagging

import (
	"slices"
	"testing"
)

func TestBatchesPartitionTheSentences(t *testing.T) {
	sentences := [][]string{{"a"}, {}, {"a", "b", "c"}, {"a"}, {"a"}, {"a"}}
	var got [][2]int
	for from, to := range SplitBatches(sentences, MaxBatchProbabilities/2) {
		got = append(got, [2]int{from, to})
	}
	if expected := [][2]int{{0, 3}, {3, 5}, {5, 6}}; !slices.Equal(got, expected) {
		t.Errorf("got %v, expected %v", got, expected)
	}
}
