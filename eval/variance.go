package eval

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tagbench/tagbench/internal/statistics"
)

const (
	// trainingSampleVarianceRatio is the variance of a cross-validated accuracy due to training set
	// sampling, divided by that due to test set sampling. It has no unbiased estimator (Bengio and
	// Grandvalet, 2004), so it is a constant; repeated samples of real corpora give 0.1 to 0.35.
	trainingSampleVarianceRatio = 0.3
)

// trainingVariance is the variance due to training, in squared percentage points,
// which resampling the test units does not capture.
type trainingVariance struct {
	variance float64
	// satterthwaite is Σ vᵢ²/νᵢ over the variances vᵢ that were estimated with few degrees of freedom νᵢ.
	satterthwaite float64
}

// estimateExcessVariance returns the part of an observed variance that the test units do not explain.
func estimateExcessVariance(observed, explained float64, degreesOfFreedom int) trainingVariance {
	return trainingVariance{max(0, observed-explained), observed * observed / float64(degreesOfFreedom)}
}

// add returns the variance of a sum of two independent terms.
func (v trainingVariance) add(other trainingVariance) trainingVariance {
	return trainingVariance{v.variance + other.variance, v.satterthwaite + other.satterthwaite}
}

// scale returns the variance of the term multiplied by factor.
func (v trainingVariance) scale(factor float64) trainingVariance {
	square := factor * factor
	return trainingVariance{v.variance * square, v.satterthwaite * square * square}
}

// getDegreesOfFreedom applies Satterthwaite's formula to a total variance that includes v.
func (v trainingVariance) getDegreesOfFreedom(total float64) float64 {
	const maxDegreesOfFreedom = 1e6 // Student's t is then approximately normal.
	if v.satterthwaite == 0 {
		return maxDegreesOfFreedom
	}
	return max(1, min(maxDegreesOfFreedom, total*total/v.satterthwaite))
}

// widenInterval adds v to a bootstrap interval.
func (v trainingVariance) widenInterval(e Estimate) Estimate {
	if v == (trainingVariance{}) || math.IsNaN(e.Low) {
		return e
	}
	widenSide := func(halfWidth float64) float64 {
		deviation := halfWidth / distuv.UnitNormal.Quantile(1-statistics.Alpha/2)
		total := deviation*deviation + v.variance
		return math.Sqrt(total) * statistics.NewStudentsT(v.getDegreesOfFreedom(total)).Quantile(1-statistics.Alpha/2)
	}
	return Estimate{e.Value, e.Value - widenSide(e.Value-e.Low), e.Value + widenSide(e.High-e.Value)}
}

// widenAccuracyInterval is widenInterval for a percentage.
func (v trainingVariance) widenAccuracyInterval(e Estimate) Estimate {
	e = v.widenInterval(e)
	return Estimate{e.Value, max(0, e.Low), min(100, e.High)}
}

// estimateSeedVariance returns the seed variance of an accuracy that is pooled over folds and seeds.
// selectCount selects all tokens or the OOV tokens. Each fold's training runs are independent replicates;
// seed variance that is independent between units is already captured by resampling.
func (t *testSet) estimateSeedVariance(predicted [][]int32, selectCount func(packedCounts) int) trainingVariance {
	seedCount := len(predicted)
	foldCount := len(t.foldStarts) - 1
	tokenCount := 0
	for _, size := range t.unitSizes {
		tokenCount += selectCount(size)
	}
	if seedCount < 2 || tokenCount == 0 {
		return trainingVariance{}
	}
	// These store seedCount correct-token counts for each fold, and for each unit.
	byFold := make([]float64, foldCount*seedCount)
	byUnit := make([]float64, len(t.unitSizes)*seedCount)
	for seed, tags := range predicted {
		for fold := range foldCount {
			for i := t.foldStarts[fold]; i < t.foldStarts[fold+1]; i++ {
				if token := t.tokens[i]; tags[i] == token.gold {
					correct := float64(selectCount(token.packCounts()))
					byFold[fold*seedCount+seed] += correct
					byUnit[int(token.unit)*seedCount+seed] += correct
				}
			}
		}
	}
	degreesOfFreedom := foldCount * (seedCount - 1)
	excess := estimateExcessVariance(
		sumRowVariances(byFold, seedCount), sumRowVariances(byUnit, seedCount), degreesOfFreedom)
	return excess.scale(100 / float64(tokenCount) / math.Sqrt(float64(seedCount)))
}

func sumRowVariances(values []float64, columnCount int) float64 {
	sum := 0.0
	for ; len(values) > 0; values = values[columnCount:] {
		sum += statistics.ComputeVariance(values[:columnCount])
	}
	return sum
}

// estimateFoldVariance returns the between-fold variance of the difference between two accuracies, in excess of the
// between-unit variance. Each fold is a separate training run, so this includes seed variance.
func (t *testSet) estimateFoldVariance(first, second *Score) trainingVariance {
	meanDifference := (first.All.Value - second.All.Value) / 100
	getResidual := func(firstCorrect, secondCorrect, tokenCount int) float64 {
		difference := float64(firstCorrect)/float64(first.SeedCount) - float64(secondCorrect)/float64(second.SeedCount)
		return difference - meanDifference*float64(tokenCount)
	}
	betweenUnits := 0.0
	for unit, size := range t.unitSizes {
		residual := getResidual(
			first.unitCorrect[unit].allCount(), second.unitCorrect[unit].allCount(), size.allCount())
		betweenUnits += residual * residual
	}
	residuals := make([]float64, len(first.foldCounts))
	for fold := range residuals {
		tokenCount := t.foldStarts[fold+1] - t.foldStarts[fold]
		residuals[fold] = getResidual(first.foldCounts[fold].Correct, second.foldCounts[fold].Correct, tokenCount)
	}
	betweenFolds := float64(len(residuals)) * statistics.ComputeVariance(residuals)
	return estimateExcessVariance(betweenFolds, betweenUnits, len(residuals)-1).scale(100 / float64(len(t.tokens)))
}

// estimateSampleVariance returns the variance of an accuracy due to training set sampling, given its bootstrap
// interval. It depends on the sample size, whereas the interval depends on the number of tokens tested.
func (d *ScoredDataset) estimateSampleVariance(bootstrap Estimate) trainingVariance {
	if !d.isCrossValidated || math.IsNaN(bootstrap.Low) {
		return trainingVariance{}
	}
	deviation := (bootstrap.High - bootstrap.Low) / 2 / distuv.UnitNormal.Quantile(1-statistics.Alpha/2)
	testedFraction := float64(d.TestTokens) / min(float64(d.Tokens), float64(d.TestTokens)+d.TrainTokens)
	return trainingVariance{variance: trainingSampleVarianceRatio * testedFraction * deviation * deviation}
}
