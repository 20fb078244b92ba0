package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/statistics"
)

// Score is the result of one system on one dataset. Accuracies are percentages,
// pooled over folds and seeds.
type Score struct {
	// MissingReason is the reason why the system has no score, in which case every
	// accuracy and cost is NaN.
	MissingReason string
	All, OOV      Estimate
	// Counts are summed over folds and seeds.
	Counts Accuracy
	// SeedCount is the number of training runs on each fold.
	SeedCount int
	// Validation sums the validation counts of a grid point's runs.
	Validation Count
	// SelectedOnTest marks a grid's tuned system that was selected without validation counts.
	SelectedOnTest bool
	// FoldMean is the unweighted mean of the folds' accuracies, and FoldSD
	// and SeedSD are standard deviations: NaN for one fold or seed.
	FoldMean, FoldSD, SeedSD float64
	Cost
	// Resources lists the system's inputs other than its training sentences.
	Resources []string

	// predicted[seed][i] is the predicted tag of test token i.
	predicted [][]int32
	// unitCorrect counts each unit's correct tokens over all seeds.
	unitCorrect []packedCounts
	// replicates are the bootstrap replicates of All.
	replicates []float64
	// foldCounts and foldValidation are each fold's test and validation counts, summed over all seeds.
	foldCounts, foldValidation []Count
	// validationSeconds is the mean CPU time of a fold's validation training run.
	validationSeconds float64
	deterministic     bool
	// seedVariance and oovSeedVariance are the seed variances of All and OOV; they are 0 for one seed.
	seedVariance, oovSeedVariance trainingVariance
	// addedVariance is the variance in the CI of All that does not come from the bootstrap.
	addedVariance trainingVariance
}

// Cost is the mean cost of one fold. A field that was not measured is NaN.
type Cost struct {
	// TrainSeconds is CPU time, and TokensPerSecond is the tagging speed on one core.
	TrainSeconds, TokensPerSecond, ModelBytes float64
}

func newUnknownCost() Cost { return Cost{math.NaN(), math.NaN(), math.NaN()} }

// IsComplete reports whether the system has a run for every fold and seed.
func (s *Score) IsComplete() bool { return s.MissingReason == "" }

// lacksSeedVariance reports whether the system depends on the seed but was trained with only one.
func (s *Score) lacksSeedVariance() bool { return s.SeedCount == 1 && !s.deterministic }

// collectRuns sets the predictions and costs of s from the runs of system.
func (d *ScoredDataset) collectRuns(s *Score, system string, seedCount int) error {
	t := d.test
	foldCount := len(d.Folds)
	runs := make([]*Run, seedCount*foldCount)
	finishedCount := 0
	for i := range d.Runs {
		run := &d.Runs[i]
		if run.System != system {
			continue
		}
		index := run.Seed*foldCount + run.Fold
		if run.Fold < 0 || run.Fold >= foldCount || run.Seed < 0 || run.Seed >= seedCount || runs[index] != nil {
			return fmt.Errorf("%s: duplicate or out-of-range run for fold %d, seed %d", system, run.Fold+1, run.Seed+1)
		}
		if expected := t.foldStarts[run.Fold+1] - t.foldStarts[run.Fold]; len(run.Predicted) != expected {
			return fmt.Errorf("%s, fold %d: got %d tags, expected %d", system, run.Fold+1, len(run.Predicted), expected)
		}
		runs[index] = run
		finishedCount++
	}
	if finishedCount < len(runs) {
		s.MissingReason = cmp.Or(d.MissingReasons[system],
			fmt.Sprintf("%d of %d runs finished", finishedCount, len(runs)))
		return nil
	}
	s.predicted = make([][]int32, seedCount)
	for seed := range s.predicted {
		s.predicted[seed] = make([]int32, len(t.tokens))
	}
	s.foldValidation = make([]Count, len(d.Folds))
	for _, run := range runs {
		s.foldValidation[run.Fold].addCount(run.Validation)
		s.Validation.addCount(run.Validation)
		s.validationSeconds += run.ValidationSeconds / float64(len(d.Folds))
		for i, tag := range run.Predicted {
			i += t.foldStarts[run.Fold]
			id := t.tokens[i].gold
			if tag != t.tags.Items[id] {
				id = t.tags.Add(tag)
			}
			s.predicted[run.Seed][i] = id
		}
		s.Resources = mergeNames(s.Resources, run.Resources)
	}
	s.Cost = computeMeanCost(runs)
	return nil
}

func mergeNames(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func computeMeanCost(runs []*Run) Cost {
	var trainSeconds, tagSeconds, tokenCount, modelBytes float64
	for _, run := range runs {
		if run.TrainSeconds == 0 && run.TagSeconds == 0 && run.ModelBytes == 0 {
			return newUnknownCost()
		}
		trainSeconds += run.TrainSeconds
		tagSeconds += run.TagSeconds
		tokenCount += float64(len(run.Predicted))
		modelBytes += float64(run.ModelBytes)
	}
	maskUnmeasured := func(total float64) float64 {
		if total <= 0 {
			return math.NaN()
		}
		return total
	}
	runCount := float64(len(runs))
	return Cost{
		TrainSeconds:    maskUnmeasured(trainSeconds) / runCount,
		TokensPerSecond: tokenCount / maskUnmeasured(tagSeconds),
		ModelBytes:      maskUnmeasured(modelBytes) / runCount,
	}
}

// computeAccuracies sets the point estimates and variances from s.predicted.
func (s *Score) computeAccuracies(t *testSet) {
	if !s.IsComplete() {
		s.All = newPointEstimate(math.NaN())
		s.OOV = newPointEstimate(math.NaN())
		s.FoldMean = math.NaN()
		s.FoldSD = math.NaN()
		s.SeedSD = math.NaN()
		s.Cost = newUnknownCost()
		return
	}
	s.SeedCount = len(s.predicted)
	s.unitCorrect = make([]packedCounts, len(t.unitSizes))
	s.foldCounts = make([]Count, len(t.foldStarts)-1)
	seedAccuracies := make([]float64, s.SeedCount)
	for seed, predicted := range s.predicted {
		correctCount := 0
		for f := range s.foldCounts {
			for i := t.foldStarts[f]; i < t.foldStarts[f+1]; i++ {
				token := t.tokens[i]
				s.foldCounts[f].Add(predicted[i] == token.gold)
				if predicted[i] == token.gold {
					s.unitCorrect[token.unit] += token.packCounts()
					correctCount++
				}
			}
		}
		seedAccuracies[seed] = Count{correctCount, len(t.tokens)}.Percent()
	}
	for unit, correct := range s.unitCorrect {
		s.Counts.All.addCount(Count{correct.allCount(), s.SeedCount * t.unitSizes[unit].allCount()})
		s.Counts.OOV.addCount(Count{correct.oovCount(), s.SeedCount * t.unitSizes[unit].oovCount()})
	}
	s.All = newPointEstimate(s.Counts.All.Percent())
	s.OOV = newPointEstimate(s.Counts.OOV.Percent())
	var foldAccuracies []float64
	for _, fold := range s.foldCounts {
		if fold.Tokens > 0 {
			foldAccuracies = append(foldAccuracies, fold.Percent())
		}
	}
	s.FoldMean = statistics.ComputeMean(foldAccuracies)
	s.FoldSD = statistics.ComputeStandardDeviation(foldAccuracies)
	s.SeedSD = statistics.ComputeStandardDeviation(seedAccuracies)
	s.seedVariance = t.estimateSeedVariance(s.predicted, packedCounts.allCount)
	s.oovSeedVariance = t.estimateSeedVariance(s.predicted, packedCounts.oovCount)
}

// estimateIntervals sets the CIs of every complete score by a paired bootstrap.
func (d *ScoredDataset) estimateIntervals(seed uint64) {
	columns := [][]packedCounts{d.test.unitSizes}
	var scores []*Score
	for i := range d.Scores {
		if s := &d.Scores[i]; s.IsComplete() {
			columns = append(columns, s.unitCorrect)
			scores = append(scores, s)
		}
	}
	// The random stream is keyed by content, so that renaming or adding a corpus changes no CI.
	totals := resampleUnits(columns, random.New(seed, "bootstrap", d.Tokens, d.Tags, d.TestTokens, d.OOVTokens))
	oovUnitCount := 0
	for _, size := range d.test.unitSizes {
		oovUnitCount += min(1, size.oovCount())
	}
	for i, s := range scores {
		s.replicates = make([]float64, statistics.ReplicateCount)
		oovReplicates := make([]float64, statistics.ReplicateCount)
		for replicate, size := range totals[0] {
			correct := totals[i+1][replicate]
			s.replicates[replicate] = Count{correct.allCount(), s.SeedCount * size.allCount()}.Percent()
			oovReplicates[replicate] = Count{correct.oovCount(), s.SeedCount * size.oovCount()}.Percent()
		}
		s.All = computePercentileInterval(s.All.Value, s.replicates, d.UnitCount)
		s.addedVariance = s.seedVariance.add(d.estimateSampleVariance(s.All))
		s.All = s.addedVariance.widenAccuracyInterval(s.All)
		s.OOV = computePercentileInterval(s.OOV.Value, oovReplicates, oovUnitCount)
		s.OOV = s.oovSeedVariance.add(d.estimateSampleVariance(s.OOV)).widenAccuracyInterval(s.OOV)
	}
}
