package eval

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tagbench/tagbench/internal/statistics"
)

// Estimate is a value and its 95% confidence interval (CI). A field that cannot
// be estimated is NaN.
type Estimate struct {
	Value, Low, High float64
}

func newPointEstimate(value float64) Estimate { return Estimate{value, math.NaN(), math.NaN()} }

// minUnitCount is the minimum number of sentences or documents for a bootstrap CI.
const minUnitCount = 10

// packedCounts packs a count over all tokens (low half) and one over OOV tokens
// (high half), so that resampling adds both at once.
type packedCounts uint64

const (
	oneToken    packedCounts = 1
	oneOOVToken packedCounts = 1<<32 | 1
)

func (t packedCounts) allCount() int { return int(uint32(t)) }
func (t packedCounts) oovCount() int { return int(t >> 32) }

// resampleUnits samples units with replacement and returns each column's total in
// each replicate. All columns use the same samples, which keeps the systems paired.
func resampleUnits(columns [][]packedCounts, rng *rand.Rand) [][]packedCounts {
	totals := make([][]packedCounts, len(columns))
	for i := range totals {
		totals[i] = make([]packedCounts, statistics.ReplicateCount)
	}
	weights := make([]packedCounts, len(columns[0]))
	unitCount := uint64(len(weights))
	// A local generator is inlined, and each 64-bit output selects two units.
	source := rand.NewPCG(rng.Uint64(), rng.Uint64())
	for replicate := range statistics.ReplicateCount {
		clear(weights)
		for remaining := len(weights); remaining > 0; remaining -= 2 {
			bits := source.Uint64()
			weights[(bits>>32)*unitCount>>32]++
			if remaining > 1 {
				weights[(bits&math.MaxUint32)*unitCount>>32]++
			}
		}
		for i, column := range columns {
			var total packedCounts
			for unit, count := range column[:len(weights)] {
				total += count * weights[unit]
			}
			totals[i][replicate] = total
		}
	}
	return totals
}

// computePercentileInterval returns the expanded percentile interval, whose bounds are the
// quantiles q and 1 − q of replicates, with q = Φ(−√(n/(n−1))·t(1 − Alpha/2; n−1)) for
// n = unitCount. This widens it for small n as Student's t widens a normal interval.
func computePercentileInterval(value float64, replicates []float64, unitCount int) Estimate {
	sorted := slices.DeleteFunc(slices.Clone(replicates), math.IsNaN)
	if unitCount < minUnitCount || len(sorted) == 0 {
		return newPointEstimate(value)
	}
	slices.Sort(sorted)
	n := float64(unitCount)
	tail := distuv.UnitNormal.CDF(-math.Sqrt(n/(n-1)) * statistics.NewStudentsT(n-1).Quantile(1-statistics.Alpha/2))
	low := stat.Quantile(tail, stat.Empirical, sorted, nil)
	high := stat.Quantile(1-tail, stat.Empirical, sorted, nil)
	return Estimate{value, low, high}
}
