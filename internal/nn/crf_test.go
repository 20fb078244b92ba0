package nn

import (
	"math"
	"testing"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
)

func TestCRFMarginalsEqualExhaustiveEnumeration(t *testing.T) {
	const (
		labelCount = 3
		itemCount  = 7
	)
	var ps Parameters
	crf := NewCRF(&ps, "crf", labelCount)
	crf.transitions.InitRange = 2
	input := ps.Add("logits", ElementwiseKind, itemCount, labelCount)
	input.InitRange = 2
	ps.Initialise(1)
	ps.Refresh(1, false)
	logits := input.Tensor().Matrix

	c := NewContext(1)
	sequences := sparse.Ragged{Values: make([]int32, itemCount), Offsets: []int32{0, 2, 6, itemCount}}
	marginals := kernel.NewMatrix(itemCount, labelCount)
	schedule := NewSequenceSchedule(c, sequences, ScheduleOptions{})
	actualLogZ, _, _ := crf.runForwardBackward(c, marginals, logits, schedule)

	expectedLogZ := 0.0
	for sequence := range sequences.Len() {
		start := int(sequences.Offsets[sequence])
		end := int(sequences.Offsets[sequence+1])
		z, masses := enumerateLabelSequences(logits.RowRange(start, end), crf.transitions.Tensor().Matrix)
		expectedLogZ += math.Log(z)
		for item := start; item < end; item++ {
			for label, actual := range marginals.Row(item) {
				if expected := masses[item-start][label] / z; math.Abs(float64(actual)-expected) > 1e-5 {
					t.Errorf("item %d, label %d: got probability %v, expected %v", item, label, actual, expected)
				}
			}
		}
	}
	if math.Abs(actualLogZ-expectedLogZ) > 1e-4 {
		t.Errorf("got log Z = %v, expected %v", actualLogZ, expectedLogZ)
	}
}

// enumerateLabelSequences returns the partition function and the unnormalised marginals, by brute force.
func enumerateLabelSequences(logits, transitions kernel.Matrix) (z float64, masses [][]float64) {
	labelCount := logits.Cols
	for range logits.Rows {
		masses = append(masses, make([]float64, labelCount))
	}
	labels := make([]int, logits.Rows)
	for digits := range int(math.Pow(float64(labelCount), float64(logits.Rows))) {
		var score float32
		for i := range labels {
			labels[i] = digits % labelCount
			digits /= labelCount
			score += logits.Row(i)[labels[i]]
			if i > 0 {
				score += transitions.Row(labels[i-1])[labels[i]]
			}
		}
		mass := math.Exp(float64(score))
		z += mass
		for i, label := range labels {
			masses[i][label] += mass
		}
	}
	return z, masses
}
