package nn

import "math"

// Decay is the shape of a learning rate schedule.
type Decay string

// The learning rate at a step, for peak rate η and progress p = (step + 0.5)/StepCount.
const (
	// LinearDecay is η·min(p/0.05, (1 − p)/0.95): linear warm-up, then linear decay to zero.
	LinearDecay Decay = "linear"
	// HalvingDecay is η/2^⌊step/HalfLife⌋.
	HalvingDecay Decay = "halving"
	// NoDecay is the constant learning rate η.
	NoDecay Decay = "constant"
)

// warmUpFraction is the fraction of the steps in which LinearDecay increases the learning rate.
const warmUpFraction = 0.05

// LearningRateSchedule defines the learning rate for each step of a training run.
type LearningRateSchedule struct {
	Decay    Decay
	PeakRate float64
	// StepCount is the total number of steps.
	StepCount int
	// HalfLife is the number of steps between halvings, for HalvingDecay.
	HalfLife int
}

func (s LearningRateSchedule) computeRate(step int) float64 {
	switch s.Decay {
	case LinearDecay:
		progress := (float64(step) + 0.5) / float64(s.StepCount)
		return s.PeakRate * min(progress/warmUpFraction, (1-progress)/(1-warmUpFraction))
	case HalvingDecay:
		return math.Ldexp(s.PeakRate, -step/s.HalfLife)
	}
	return s.PeakRate
}
