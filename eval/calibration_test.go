package eval

import (
	"math"
	"testing"
)

func TestCalibrationErrorEqualsHandComputedValue(t *testing.T) {
	// Three of four tokens with confidence 0.5 are correct, and one with confidence 1 is not: (4×0.25 + 1×1)/5.
	var c calibration
	for _, correct := range []bool{true, true, true, false} {
		c.addToken(0.5, correct)
	}
	c.addToken(1, false)
	if got := c.computeExpectedError(); math.Abs(got-0.4) > 1e-12 {
		t.Errorf("got %v, expected 0.4", got)
	}
}
