// Package statistics provides the descriptive statistics, significance tests and regression lines that eval
// and report apply, and the parameters of those procedures.
package statistics

import "github.com/montanaflynn/stats"

// The descriptive statistics come from package stats, which adds in index order; the
// rounding of gonum's sums depends on memory alignment. Its only errors are for too few
// values, and its result is then NaN, which here means "not estimable".

// ComputeSum returns the sum of values, or NaN if there are none.
func ComputeSum(values []float64) float64 {
	sum, _ := stats.Sum(values)
	return sum
}

// ComputeMean returns the arithmetic mean, or NaN if there are no values.
func ComputeMean(values []float64) float64 {
	mean, _ := stats.Mean(values)
	return mean
}

// ComputeVariance returns the sample variance, or NaN for fewer than two values.
func ComputeVariance(values []float64) float64 {
	variance, _ := stats.SampleVariance(values)
	return variance
}

// ComputeStandardDeviation returns the sample standard deviation, or NaN for fewer than two values.
func ComputeStandardDeviation(values []float64) float64 {
	deviation, _ := stats.StandardDeviationSample(values)
	return deviation
}

// SubtractElements returns a[i] − b[i] for each index of a.
func SubtractElements(a, b []float64) []float64 {
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	return differences
}
