package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/statistics"
	"github.com/tagbench/tagbench/internal/testutil"
)

// simulation generates results for two equally accurate systems. Their errors are
// correlated within a document, so a test that treats tokens as independent would fail.
type simulation struct {
	corpusCount, sentenceCount, seedCount int
	// documentLength is the number of consecutive sentences that share one error rate.
	documentLength int
	// maxSeedShift bounds the uniform shift of the error rate in each training run.
	maxSeedShift float64
}

const trueAccuracy = 85

func (s simulation) generateResults(rng *rand.Rand) *Results {
	isDeterministic := s.maxSeedShift == 0
	r := &Results{
		Protocol: Protocol{Split: "official", Seed: rng.Uint64(), Seeds: make([]uint64, s.seedCount)},
		Systems:  []System{{Name: "a", Deterministic: isDeterministic}, {Name: "b", Deterministic: isDeterministic}},
	}
	for range s.corpusCount {
		d := Dataset{Folds: []dataset.Fold{{Test: sliceutil.MakeIndices(s.sentenceCount)}}}
		for i := range s.sentenceCount {
			length := 3 + rng.IntN(12)
			d.Sentences = append(d.Sentences, dataset.Sentence{
				Words:    slices.Repeat([]string{fmt.Sprint(i)}, length),
				Tags:     slices.Repeat([]string{"correct"}, length),
				Document: i / s.documentLength,
			})
		}
		for _, system := range r.Systems {
			documentShifts := make([]float64, s.sentenceCount/s.documentLength)
			for i := range documentShifts {
				documentShifts[i] = 0.1 * float64(2*rng.IntN(2)-1)
			}
			for seed := range s.seedCount {
				run := Run{System: system.Name, Seed: seed}
				seedShift := s.maxSeedShift * (2*rng.Float64() - 1)
				for _, sentence := range d.Sentences {
					errorRate := 1 - trueAccuracy/100.0 + documentShifts[sentence.Document] + seedShift
					run.Predicted = appendRandomTags(run.Predicted, rng, len(sentence.Words), errorRate)
				}
				d.Runs = append(d.Runs, run)
			}
		}
		r.Datasets = append(r.Datasets, d)
	}
	return r
}

// appendRandomTags appends count tags, each "incorrect" with probability errorRate and otherwise "correct".
func appendRandomTags(tags []string, rng *rand.Rand, count int, errorRate float64) []string {
	for range count {
		tag := "correct"
		if rng.Float64() < errorRate {
			tag = "incorrect"
		}
		tags = append(tags, tag)
	}
	return tags
}

// assertRateNearAlpha checks that count/trialCount is within three standard errors of statistics.Alpha.
func assertRateNearAlpha(t *testing.T, name string, count, trialCount int) {
	t.Helper()
	rate := float64(count) / float64(trialCount)
	t.Logf("%s: %.1f%% of %d", name, 100*rate, trialCount)
	testutil.AssertNear(t, name, rate, statistics.Alpha,
		3*math.Sqrt(statistics.Alpha*(1-statistics.Alpha)/float64(trialCount)))
}

// countNoncoverage returns 1 if the CI of e excludes trueValue, and otherwise 0.
func countNoncoverage(e Estimate, trueValue float64) int {
	if e.Low <= trueValue && trueValue <= e.High {
		return 0
	}
	return 1
}

func TestErrorRatesAreFivePercent(t *testing.T) {
	for name, s := range map[string]simulation{
		"sentences":   {corpusCount: 1, sentenceCount: 80, seedCount: 1, documentLength: 1},
		"documents":   {corpusCount: 1, sentenceCount: 120, seedCount: 1, documentLength: 5},
		"two corpora": {corpusCount: 2, sentenceCount: 40, seedCount: 1, documentLength: 1},
	} {
		t.Run(name, func(t *testing.T) {
			const trialCount = 400
			var accuracyErrors, differenceErrors, falsePositives int
			for trial := range trialCount {
				a, err := Analyse(s.generateResults(random.New(1, name, trial)), 1)
				if err != nil {
					t.Fatal(err)
				}
				accuracyErrors += countNoncoverage(a.Overall.EstimateAccuracy(0), trueAccuracy)
				accuracyErrors += countNoncoverage(a.Overall.EstimateAccuracy(1), trueAccuracy)
				differenceErrors += countNoncoverage(a.Overall.Ranking.Pairs[0].Difference, 0)
				falsePositives += 2 - len(a.Overall.Ranking.ListTiedSystems())
			}
			assertRateNearAlpha(t, "non-coverage of accuracy CIs", accuracyErrors, 2*trialCount)
			assertRateNearAlpha(t, "non-coverage of difference CIs", differenceErrors, trialCount)
			assertRateNearAlpha(t, "false positives", falsePositives, trialCount)
		})
	}
}

func TestDifferenceIntervalsIncludeSeedVariance(t *testing.T) {
	for _, corpusCount := range []int{1, 2} {
		const trialCount = 300
		s := simulation{
			corpusCount: corpusCount, sentenceCount: 150, seedCount: 4, documentLength: 1, maxSeedShift: 0.05,
		}
		errorCount := 0
		for trial := range trialCount {
			a := analyseResults(t, s.generateResults(random.New(1, "leads", trial)))
			errorCount += countNoncoverage(a.Overall.Ranking.Pairs[0].Difference, 0)
		}
		name := fmt.Sprintf("non-coverage of difference CIs on %d corpora", corpusCount)
		assertRateNearAlpha(t, name, errorCount, trialCount)
	}
}

func TestErrorRatesAcrossCorporaAreFivePercent(t *testing.T) {
	const trialCount = 2000
	const corpusCount = 20
	var slopeErrors, slopeFalsePositives, accuracyFalsePositives int
	for trial := range trialCount {
		rng := random.New(1, "corpora", trial)
		tagCounts := make([]float64, corpusCount)
		accuracies := [][]float64{make([]float64, corpusCount), make([]float64, corpusCount)}
		for i := range tagCounts {
			tagCounts[i] = float64(10 + rng.IntN(1000))
			corpusMean := 96 - 0.008*tagCounts[i] + 2*rng.NormFloat64()
			accuracies[0][i] = corpusMean + 0.5*rng.NormFloat64()
			accuracies[1][i] = corpusMean + 0.5*rng.NormFloat64()
		}
		trend, _ := statistics.FitTrend(tagCounts, accuracies[0])
		slopeErrors += countNoncoverage(Estimate(trend.Slope), -0.8)
		slopeFalsePositives += countNoncoverage(Estimate(statistics.CompareTrends(tagCounts, accuracies)[0].Slope), 0)
		differences := statistics.SubtractElements(accuracies[0], accuracies[1])
		if p, _ := statistics.ComputeSignedRankP(differences); p < statistics.Alpha {
			accuracyFalsePositives++
		}
	}
	assertRateNearAlpha(t, "non-coverage of slope CIs", slopeErrors, trialCount)
	assertRateNearAlpha(t, "false positives for equal slopes", slopeFalsePositives, trialCount)
	assertRateNearAlpha(t, "false positives for equal accuracies", accuracyFalsePositives, trialCount)
}
