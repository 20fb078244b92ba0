package eval

import (
	"math"

	"github.com/tagbench/tagbench/internal/statistics"
)

// difference is a difference between two accuracies, in percentage points.
type difference struct {
	value float64
	// unitVariance is its variance over test units if the true difference is 0.
	unitVariance float64
	training     trainingVariance
	source       VarianceSource
	// singleRun is set if some seed variance could not be estimated.
	singleRun bool
}

// getPValue returns the p-value of the difference, given its test-unit variance and training variance.
func (d difference) getPValue() float64 {
	total := d.unitVariance + d.training.variance
	return statistics.ComputeStudentP(d.value, math.Sqrt(total), d.training.getDegreesOfFreedom(total))
}

// subtractScores returns a's accuracy minus b's, and each unit's difference in
// correct tokens, multiplied by a common multiple of the two seed counts.
func (d *ScoredDataset) subtractScores(a, b int) (difference, []int) {
	first := &d.Scores[a]
	second := &d.Scores[b]
	result := difference{value: first.All.Value - second.All.Value}
	commonSeedCount := first.SeedCount * second.SeedCount / statistics.ComputeGCD(first.SeedCount, second.SeedCount)
	pointsPerCount := 100 / float64(commonSeedCount*d.TestTokens)
	unitDifferences := make([]int, d.UnitCount)
	for unit := range unitDifferences {
		unitDifferences[unit] = first.unitCorrect[unit].allCount()*commonSeedCount/first.SeedCount -
			second.unitCorrect[unit].allCount()*commonSeedCount/second.SeedCount
		points := float64(unitDifferences[unit]) * pointsPerCount
		result.unitVariance += points * points
	}
	lacksSeeds := first.lacksSeedVariance() || second.lacksSeedVariance()
	if (lacksSeeds || d.hasUnmarkedDocuments) && len(d.Folds) >= statistics.MinVarianceFolds {
		result.training = d.test.estimateFoldVariance(first, second)
		result.source = BetweenFolds
	} else {
		result.training = first.seedVariance.add(second.seedVariance)
		result.singleRun = lacksSeeds
		if commonSeedCount > 1 {
			result.source = BetweenSeeds
		}
	}
	return result, unitDifferences
}

// compareSystems tests the difference between systems a and b on one dataset.
func (d *ScoredDataset) compareSystems(a, b int) Pair {
	result, unitDifferences := d.subtractScores(a, b)
	p := statistics.ComputeSignFlipP(unitDifferences)
	if result.training != (trainingVariance{}) {
		p = max(p, result.getPValue())
	}
	replicates := statistics.SubtractElements(d.Scores[a].replicates, d.Scores[b].replicates)
	bootstrap := computePercentileInterval(result.value, replicates, d.UnitCount)
	return Pair{
		A:              a,
		B:              b,
		P:              p,
		Difference:     result.training.widenInterval(bootstrap),
		SingleRun:      result.singleRun,
		VarianceSource: result.source,
	}
}
