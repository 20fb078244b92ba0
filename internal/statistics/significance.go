package statistics

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tagbench/tagbench/internal/sliceutil"
)

// maxExactDifferences is the maximum number of non-zero differences whose null distribution
// is computed exactly. Above it, the normal approximation is as accurate.
const maxExactDifferences = 200

// ComputeSignFlipP returns the two-sided p-value of the paired permutation test,
// P(|Σ sᵢ·dᵢ| ≥ |Σ dᵢ|) for the differences dᵢ and independent, uniform signs sᵢ = ±1.
func ComputeSignFlipP(differences []int) float64 {
	var magnitudes []int
	var sum, step int
	var sumOfSquares float64
	for _, d := range differences {
		if d != 0 {
			magnitudes = append(magnitudes, max(d, -d))
			sum += d
			step = ComputeGCD(step, max(d, -d))
			sumOfSquares += float64(d) * float64(d)
		}
	}
	if sum == 0 {
		return 1
	}
	sum = max(sum, -sum)
	if len(magnitudes) > maxExactDifferences {
		// Possible sums lie 2·step apart, hence the continuity correction.
		return 2 * distuv.UnitNormal.CDF(-float64(sum-step)/math.Sqrt(sumOfSquares))
	}
	total := 0
	for _, magnitude := range magnitudes {
		total += magnitude
	}
	// probabilities[k] is the probability that the magnitudes with a negative sign sum to k·step.
	probabilities := make([]float64, (total-sum)/2/step+1)
	probabilities[0] = 1
	for _, magnitude := range magnitudes {
		magnitude /= step
		for k := range slices.Backward(probabilities) {
			if k >= magnitude {
				probabilities[k] += probabilities[k-magnitude]
			}
			probabilities[k] /= 2
		}
	}
	return min(1, 2*ComputeSum(probabilities))
}

// ComputeSignedRankP returns the two-sided p-value of Wilcoxon's signed-rank test. Zeros are
// dropped and ties take their mean rank. positive is set if the positive rank sum is the greater.
func ComputeSignedRankP(differences []float64) (p float64, positive bool) {
	const tolerance = 1e-9 // Equal differences of percentages may round differently.
	sorted := slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return math.Abs(d) < tolerance })
	slices.SortFunc(sorted, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	doubledRanks := make([]int, len(sorted)) // Doubled, so that mean ranks are integers.
	sum := 0
	for from, to := 0, 0; from < len(sorted); from = to {
		for to < len(sorted) && math.Abs(sorted[to])-math.Abs(sorted[from]) < tolerance {
			to++
		}
		for i := from; i < to; i++ {
			doubledRanks[i] = int(math.Copysign(float64(from+to+1), sorted[i]))
			sum += doubledRanks[i]
		}
	}
	return ComputeSignFlipP(doubledRanks), sum > 0
}

// AdjustHolm adjusts a family of p-values by Holm's step-down method.
func AdjustHolm(p []float64) []float64 {
	order := sliceutil.MakeIndices(len(p))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted := make([]float64, len(p))
	runningMax := 0.0
	for rank, i := range order {
		runningMax = max(runningMax, min(1, float64(len(p)-rank)*p[i]))
		adjusted[i] = runningMax
	}
	return adjusted
}

// ComputeGCD returns the greatest common divisor of a and b, which must not be negative.
func ComputeGCD(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
