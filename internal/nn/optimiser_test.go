package nn

import (
	"math"
	"slices"
	"testing"
)

func TestUpdateRejectsNonFiniteGradient(t *testing.T) {
	for _, gradient := range []float64{math.NaN(), math.Inf(1)} {
		var ps Parameters
		bias := ps.Add("bias", ElementwiseKind, 1, 2)
		ps.Initialise(1)
		copy(bias.Tensor().Grad.Data, []float32{1, float32(gradient)})
		optimiser := NewOptimiser(&ps, Adam, LearningRateSchedule{Decay: NoDecay, PeakRate: 1})
		if err := optimiser.UpdateParameters(0, 1, 1); err == nil {
			t.Errorf("gradient %v: got no error, expected a divergence error", gradient)
		}
		if actual := bias.Tensor().Data; !slices.Equal(actual, []float32{0, 0}) {
			t.Errorf("gradient %v: got weights %v, expected [0 0]", gradient, actual)
		}
	}
}
