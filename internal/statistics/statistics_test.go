package statistics

import (
	"math"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/testutil"
)

// Where a comment names a SciPy function, the expected values were computed with SciPy 1.17.1.

// Nine rows of Tables 1 and 3 of Horsmann and Zesch (2017).
var (
	paperTags = []float64{12, 36, 54, 180, 241, 692, 956, 1304, 1574}
	paperLSTM = []float64{98, 96.9, 96, 94.9, 97.2, 89.1, 86.6, 87.5, 87.7}
	paperHMM  = []float64{97.3, 94.9, 94.4, 93.8, 96.6, 84.7, 82.9, 86.2, 81.7}
)

func TestSignFlipMatchesSciPy(t *testing.T) {
	makeDifferences := func(positiveCount, negativeCount, magnitude int) []int {
		positive := slices.Repeat([]int{magnitude}, positiveCount)
		return append(positive, slices.Repeat([]int{-magnitude}, negativeCount)...)
	}
	// permutation_test with permutation_type="samples", every permutation.
	testutil.AssertNear(t, "p", ComputeSignFlipP([]int{3, -1, 2, 0, 4, 1, -2, 5, 1, 1, 0, 2}), 0.060546875, 1e-12)
	testutil.AssertNear(t, "p with a common factor", ComputeSignFlipP([]int{2, 4, -2, 6, 2, 2}), 0.15625, 1e-12)
	testutil.AssertNear(t, "p of a negative sum", ComputeSignFlipP([]int{-1, -1, -3, 1, -7, -2, -1}), 0.078125, 1e-12)
	// binomtest: the largest exact case, then the normal approximation.
	testutil.AssertNear(t, "p of 120 in 200", ComputeSignFlipP(makeDifferences(120, 80, 1)),
		0.005685155996750306, 1e-12)
	testutil.AssertNear(t, "p of 540 in 1000", ComputeSignFlipP(makeDifferences(540, 460, 3)),
		0.012444146277171799, 1e-4)
	testutil.AssertNear(t, "p of no difference", ComputeSignFlipP([]int{0, 0}), 1, 0)
}

func TestSignedRankMatchesSciPy(t *testing.T) {
	for _, c := range []struct { // Expected values from SciPy's wilcoxon.
		differences []float64
		p           float64
		positive    bool
	}{
		{[]float64{1.2, 0.4, -0.3, 2.5, 0.9, 1.7, -0.1, 0.6, 3.1, 1.1}, 0.009765625, true},
		{[]float64{1, 1, -1, 2, 0, 3, 2, -0.5, 4, 2}, 0.03125, true},
		{[]float64{-6, -8, -14, -16, -23, -24, -28, -29, -41, 48, -49, -56, -60, 67, -75}, 0.041259765625, false},
	} {
		if p, positive := ComputeSignedRankP(c.differences); math.Abs(p-c.p) > 1e-12 || positive != c.positive {
			t.Errorf("%v: got %g, %t; expected %g, %t", c.differences, p, positive, c.p, c.positive)
		}
	}
}

func TestHolmEqualsHandComputedValues(t *testing.T) {
	// In order: 5×0.005, 4×0.01, 3×0.03, then 2×0.04 raised to 0.09, and 1×0.7.
	for i, got := range AdjustHolm([]float64{0.04, 0.005, 0.7, 0.03, 0.01}) {
		testutil.AssertNear(t, "adjusted p", got, []float64{0.09, 0.025, 0.7, 0.09, 0.04}[i], 1e-12)
	}
	testutil.AssertNear(t, "a capped p", AdjustHolm([]float64{0.6, 0.9})[0], 1, 0)
}

func TestTrendsMatchSciPy(t *testing.T) {
	// Expected values from SciPy's linregress, and from t.ppf for the CI.
	assertTrend := func(got Trend, expected ...float64) {
		t.Helper()
		for i, value := range []float64{got.Intercept, got.Slope.Value, got.Slope.Low, got.Slope.High, got.P} {
			testutil.AssertNear(t, []string{"intercept", "slope", "low", "high", "p"}[i], value, expected[i], 1e-9)
		}
	}
	trend, _ := FitTrend(paperTags, paperLSTM)
	assertTrend(trend,
		96.78937212715357, -0.736865699037077, -1.028071034284206, -0.4456603637899479, 0.0005512949444308373)
	assertTrend(CompareTrends(paperTags, [][]float64{paperLSTM, paperHMM})[0].Trend,
		1.1450605552888629, 0.21973569028322887, 0.015483236147362772, 0.42398814441909494, 0.0384459529623262)
}

func TestTrendEqualsHandComputedValues(t *testing.T) {
	// Centred on the means (200, 91): Σxy = −700 and Σx² = 20,000.
	trend, ok := FitTrend([]float64{100, 200, 300, 400}, []float64{95, 90, 88, math.NaN()})
	if !ok || trend.PointCount != 3 {
		t.Fatalf("FitTrend = %+v, %t; expected 3 points", trend, ok)
	}
	testutil.AssertNear(t, "slope", trend.Slope.Value, -3.5, 1e-12)
	testutil.AssertNear(t, "accuracy at 200 tags", trend.PredictAccuracy(200), 91, 1e-12)
	if _, ok := FitTrend([]float64{14, 15, 17}, []float64{1, 2, 3}); ok {
		t.Error("fitted a trend to sizes 14 to 17, expected none")
	}
	if _, ok := FitTrend([]float64{17, 17, 50, 50}, []float64{1, 2, 3, 4}); ok {
		t.Error("fitted a trend to 2 distinct sizes, expected none")
	}
}

func TestDescriptiveStatisticsOfTooFewValuesAreNaN(t *testing.T) {
	for name, actual := range map[string]float64{
		"mean of no values":               ComputeMean(nil),
		"variance of one value":           ComputeVariance([]float64{1}),
		"standard deviation of one value": ComputeStandardDeviation([]float64{1}),
	} {
		if !math.IsNaN(actual) {
			t.Errorf("%s = %v, expected NaN", name, actual)
		}
	}
}

func TestDescriptiveStatisticsAreIndependentOfAlignment(t *testing.T) {
	rng := random.New(1, "alignment")
	values := make([]float64, 101)
	for i := range values {
		values[i] = 100 * rng.Float64()
	}
	describe := func(x []float64) [3]float64 { return [3]float64{ComputeSum(x), ComputeMean(x), ComputeVariance(x)} }
	for offset := range 8 {
		shifted := slices.Concat(make([]float64, offset), values)[offset:]
		if actual := describe(shifted); actual != describe(values) {
			t.Errorf("offset %d: got %v, expected %v", offset, actual, describe(values))
		}
	}
}
