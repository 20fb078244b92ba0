package statistics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A trend line requires MinTagsetSizeCount distinct tagset sizes, the largest at least
// MinTagsetSizeRatio times the smallest. Between samples of one tagset, such as UPOS,
// a slope would be noise extrapolated to 100 tags.
const (
	MinTagsetSizeCount = 3
	MinTagsetSizeRatio = 1.5
)

// Trend is a least-squares line of accuracy against tagset size.
type Trend struct {
	// Intercept is the accuracy at 0 tags, and Slope its change in points per 100 tags.
	Intercept float64
	Slope     Interval
	// P is the two-sided p-value for a slope of 0.
	P float64
	// PointCount is the number of corpora that the line was fitted to.
	PointCount int
}

// PredictAccuracy returns the line's accuracy at a tagset size.
func (t Trend) PredictAccuracy(tagCount float64) float64 {
	return t.Intercept + t.Slope.Value*tagCount/100
}

// FitTrend fits a line to the accuracies that are not NaN. It reports false
// if their tagset sizes are too few or span too small a range.
func FitTrend(tagCounts, accuracies []float64) (Trend, bool) {
	var x, y []float64
	for i, accuracy := range accuracies {
		if !math.IsNaN(accuracy) {
			x = append(x, tagCounts[i]/100)
			y = append(y, accuracy)
		}
	}
	sizeCount := len(slices.Compact(slices.Sorted(slices.Values(x))))
	if sizeCount < MinTagsetSizeCount || slices.Max(x) < MinTagsetSizeRatio*slices.Min(x) {
		return Trend{}, false
	}
	// With explicit weights, gonum avoids its alignment-dependent sum.
	intercept, slope := stat.LinearRegression(x, y, slices.Repeat([]float64{1}, len(x)), false)
	sumOfSquares := 0.0
	for i := range x {
		residual := y[i] - intercept - slope*x[i]
		sumOfSquares += residual * residual
	}
	n := float64(len(x))
	// SE(slope) = √(Σ residual² / (n − 2) / Σ (x − x̄)²)
	standardError := math.Sqrt(sumOfSquares / (n - 2) / (ComputeVariance(x) * (n - 1)))
	return Trend{
		Intercept:  intercept,
		Slope:      ComputeStudentInterval(slope, standardError, n-2),
		P:          ComputeStudentP(slope, standardError, n-2),
		PointCount: len(x),
	}, true
}

// SlopeDifference is the slope of one system minus that of another.
type SlopeDifference struct {
	// A and B index the series given to CompareTrends.
	A, B int
	// Trend is fitted to A's accuracies minus B's; its P is Holm-adjusted.
	Trend
}

// CompareTrends compares the slopes of every pair of series of accuracies. Fitting
// their differences keeps the corpora paired.
func CompareTrends(tagCounts []float64, accuracies [][]float64) []SlopeDifference {
	var differences []SlopeDifference
	var p []float64
	for a := range accuracies {
		for b := a + 1; b < len(accuracies); b++ {
			if trend, ok := FitTrend(tagCounts, SubtractElements(accuracies[a], accuracies[b])); ok {
				differences = append(differences, SlopeDifference{a, b, trend})
				p = append(p, trend.P)
			}
		}
	}
	for i, adjusted := range AdjustHolm(p) {
		differences[i].P = adjusted
	}
	return differences
}
