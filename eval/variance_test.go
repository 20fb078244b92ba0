package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/statistics"
	"github.com/tagbench/tagbench/internal/testutil"
)

// simulateFolds returns a study of two equal taggers in which each training run shifts the
// error rate by a normal deviate of standard deviation seedSD.
func simulateFolds(rng *rand.Rand, foldCount, seedCount int, seedSD float64) *Results {
	const sentenceCount = 240
	const sentenceLength = 10
	r := &Results{
		Protocol: Protocol{Split: "cv", Seeds: make([]uint64, seedCount)},
		Systems:  []System{{Name: "a"}, {Name: "b"}},
	}
	d := Dataset{Folds: make([]dataset.Fold, foldCount)}
	for i := range sentenceCount {
		words := slices.Repeat([]string{fmt.Sprint(i)}, sentenceLength)
		tags := slices.Repeat([]string{"correct"}, sentenceLength)
		d.Sentences = append(d.Sentences, dataset.Sentence{Words: words, Tags: tags})
		d.Folds[i%foldCount].Test = append(d.Folds[i%foldCount].Test, i)
	}
	for _, system := range r.Systems {
		for i := range foldCount * seedCount {
			run := Run{System: system.Name, Fold: i % foldCount, Seed: i / foldCount}
			errorRate := 0.3 + seedSD*rng.NormFloat64()
			run.Predicted = appendRandomTags(nil, rng, sentenceLength*len(d.Folds[run.Fold].Test), errorRate)
			d.Runs = append(d.Runs, run)
		}
	}
	r.Datasets = []Dataset{d}
	return r
}

// scoreWithoutBootstrap scores a simulated study without its intervals, which dominate the run time.
func scoreWithoutBootstrap(t *testing.T, r *Results) *ScoredDataset {
	t.Helper()
	d := &ScoredDataset{Dataset: &r.Datasets[0], Scores: make([]Score, len(r.Systems))}
	d.test, d.Statistics = newTestSet(d.Dataset, "cv")
	for e, system := range r.Systems {
		if err := d.collectRuns(&d.Scores[e], system.Name, len(r.Protocol.Seeds)); err != nil {
			t.Fatal(err)
		}
		d.Scores[e].computeAccuracies(d.test)
	}
	return d
}

func TestSeedVarianceIsNotSignificant(t *testing.T) {
	for _, c := range []struct{ foldCount, seedCount int }{{1, 3}, {2, 2}, {3, 1}, {5, 1}, {10, 1}} {
		const trialCount = 400
		var significantCount, permutationCount int
		for trial := range trialCount {
			seedSD := 0.02 * math.Sqrt(float64(c.foldCount))
			rng := random.New(1, "folds", c.foldCount, trial)
			d := scoreWithoutBootstrap(t, simulateFolds(rng, c.foldCount, c.seedCount, seedSD))
			if d.compareSystems(0, 1).P < statistics.Alpha {
				significantCount++
			}
			if _, differences := d.subtractScores(0, 1); statistics.ComputeSignFlipP(differences) < statistics.Alpha {
				permutationCount++
			}
		}
		assertRateNearAlpha(t, fmt.Sprintf("false positives with %+v", c), significantCount, trialCount)
		if permutationCount < trialCount/5 {
			t.Errorf("%+v: the permutation test has %d false positives, expected at least %d; increase seedSD",
				c, permutationCount, trialCount/5)
		}
	}
}

func TestSingleTrainingRunIsNeverSignificant(t *testing.T) {
	r := simulateFolds(random.New(1, "single"), 1, 1, 0)
	run := &r.Datasets[0].Runs[0]
	run.Predicted = slices.Repeat([]string{"correct"}, len(run.Predicted))
	ranking := analyseResults(t, r).Overall.Ranking
	pair := ranking.Pairs[0]
	if pair.Significant || !pair.SingleRun || pair.P > 1e-6 ||
		!slices.Equal(ranking.ListInconclusiveSystems(), []int{1}) {
		t.Errorf("stochastic systems with one training run: got %+v, expected an inconclusive difference", pair)
	}
	r.Systems[0].Deterministic = true
	r.Systems[1].Deterministic = true
	if pair := analyseResults(t, r).Overall.Ranking.Pairs[0]; !pair.Significant || pair.SingleRun {
		t.Errorf("deterministic systems: got %+v, expected a significant difference", pair)
	}
}

func TestUnequalSeedCountsProduceTheSameTestResult(t *testing.T) {
	r := simulateFolds(random.New(1, "unequal"), 1, 3, 0.02)
	r.Systems[1].Deterministic = true
	runs := r.Datasets[0].Runs
	runs[4].Predicted = runs[3].Predicted
	runs[5].Predicted = runs[3].Predicted
	expected := analyseResults(t, r).Overall.Ranking.Pairs[0]
	r.Protocol.AutoSeeds = true
	r.Datasets[0].Runs = runs[:4]
	actual := analyseResults(t, r).Overall.Ranking.Pairs[0]
	testutil.AssertNear(t, "p", actual.P, expected.P, 1e-9)
	testutil.AssertNear(t, "the lower bound", actual.Difference.Low, expected.Difference.Low, 1e-9)
}

func TestSeedVarianceEqualsHandComputedValue(t *testing.T) {
	// Two sentences of one token: both are correct with the first seed, and neither with the second.
	d := &Dataset{Sentences: testutil.ParseSentences("a/X", "b/X"), Folds: []dataset.Fold{{Test: []int{0, 1}}}}
	test, _ := newTestSet(d, "cv")
	actual := test.estimateSeedVariance([][]int32{{0, 0}, {1, 1}}, packedCounts.allCount)
	// The totals 2 and 0 have variance 2, of which the units explain 0.5 each; a token is 50 points.
	testutil.AssertNear(t, "the variance", actual.variance, (2-1)*50*50/2.0, 1e-9)
	testutil.AssertNear(t, "the degrees of freedom", actual.getDegreesOfFreedom(2*50*50/2.0), 1, 1e-9)
}

func TestBlockFoldsUseFoldVariance(t *testing.T) {
	r := simulateFolds(random.New(1, "blocks"), 10, 1, 0.1)
	r.Systems[0].Deterministic = true
	r.Systems[1].Deterministic = true
	bySentences := analyseResults(t, r).Overall.Ranking.Pairs[0].Difference
	r.Protocol.Split = "contiguous"
	byBlocks := analyseResults(t, r).Overall.Ranking.Pairs[0].Difference
	if byBlocks.High-byBlocks.Low < 2*(bySentences.High-bySentences.Low) {
		t.Errorf("the CI is %v for contiguous folds, expected twice the width of %v", byBlocks, bySentences)
	}
}
