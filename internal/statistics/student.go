package statistics

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Interval is a value and its confidence interval at level 1 − Alpha.
type Interval struct {
	Value, Low, High float64
}

// NewStudentsT returns the standard t distribution.
func NewStudentsT(degreesOfFreedom float64) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: degreesOfFreedom}
}

// ComputeStudentInterval returns value ± t(1 − Alpha/2)·standardError.
func ComputeStudentInterval(value, standardError, degreesOfFreedom float64) Interval {
	halfWidth := standardError * NewStudentsT(degreesOfFreedom).Quantile(1-Alpha/2)
	return Interval{value, value - halfWidth, value + halfWidth}
}

// ComputeStudentP returns the two-sided p-value of the t-test for a true value of 0.
func ComputeStudentP(value, standardError, degreesOfFreedom float64) float64 {
	if value == 0 {
		return 1
	}
	if standardError == 0 {
		return 0
	}
	return 2 * NewStudentsT(degreesOfFreedom).CDF(-math.Abs(value)/standardError)
}
