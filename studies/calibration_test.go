package studies

import (
	"flag"
	"maps"
	"runtime"
	"slices"
	"testing"

	"github.com/montanaflynn/stats"

	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/statistics"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

// These tests check the statistics with real taggers on disjoint samples of the Brown Corpus.

var calibrate = flag.Bool("calibrate", false, "also run the calibration tests that take minutes")

// sentencePool supplies disjoint samples of a shuffled corpus.
type sentencePool []dataset.Sentence

func readBrown(t *testing.T, seed uint64) *sentencePool {
	path := testutil.GetRealDataPath(t, "splits/en-brown-full.train.tsv.gz")
	brown, err := corpus.Read(t.Context(), corpus.Options{}, path)
	if err != nil {
		t.Fatal(err)
	}
	pool := sentencePool(brown.Sentences)
	random.New(seed, "calibration").Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	return &pool
}

func (p *sentencePool) takeSample(tokenCount int) (sample []dataset.Sentence) {
	for ; tokenCount > 0; *p = (*p)[1:] {
		sample = append(sample, (*p)[0])
		tokenCount -= len((*p)[0].Words)
	}
	return sample
}

// trial is one repetition of an experiment: cross-validation of sample or, if test is set, one split.
type trial struct {
	sample, test []dataset.Sentence
	foldCount    int
	systems      []eval.System
}

// trainAndAnalyse trains each system with the default number of seeds, all distinct between systems and trials.
func (tr trial) trainAndAnalyse(t *testing.T, index int) *eval.Analysis {
	sampled := eval.Dataset{Sentences: slices.Concat(tr.sample, tr.test)}
	seeds := make([]uint64, statistics.CountAutoSeeds(tr.foldCount))
	protocol := eval.Protocol{Split: "official", Seeds: seeds, AutoSeeds: true}
	var err error
	if tr.test == nil {
		protocol.Split = "cv"
		sampled.Folds, err = dataset.MakeFolds(tr.sample, dataset.SplitCV, tr.foldCount, 1)
	} else {
		indices := make([]int, len(sampled.Sentences))
		for i := range indices {
			indices[i] = i
		}
		sampled.Folds = []dataset.Fold{{Train: indices[:len(tr.sample)], Test: indices[len(tr.sample):]}}
	}
	panicOnError := func(err error) {
		if err != nil {
			panic(err) // t.Fatal must not be called outside the test's goroutine.
		}
	}
	panicOnError(err)
	for _, system := range tr.systems {
		trainer, err := catalog.All().Find(system.Tagger)
		panicOnError(err)
		for f, fold := range sampled.Folds {
			data := dataset.Index(dataset.SelectSentences(sampled.Sentences, fold.Train))
			for seed := range protocol.CountSeeds(system) {
				// As in a study, each fold has its own seeds.
				trainingSeed := random.New(1, system.Name, index, seed+1000*f).Uint64()
				training := tagger.Training{Data: data, Settings: system.Settings, Seed: trainingSeed}
				model, err := trainer.Fit(t.Context(), training)
				panicOnError(err)
				words := dataset.ListWords(dataset.SelectSentences(sampled.Sentences, fold.Test))
				tags, err := model.Tag(t.Context(), words)
				panicOnError(err)
				run := eval.Run{System: system.Name, Fold: f, Seed: seed}
				for _, sentence := range tags {
					run.Predicted = append(run.Predicted, sentence...)
				}
				sampled.Runs = append(sampled.Runs, run)
			}
		}
	}
	results := &eval.Results{Protocol: protocol, Systems: tr.systems, Datasets: []eval.Dataset{sampled}}
	analysis, err := eval.Analyse(results, 1)
	panicOnError(err)
	return analysis
}

// runTrials repeats a trial on disjoint samples of tokenCount tokens.
func runTrials(t *testing.T, pool *sentencePool, template trial, trialCount, tokenCount int) []*eval.Analysis {
	trials := make([]trial, trialCount)
	for i := range trials {
		trials[i] = template
		trials[i].sample = pool.takeSample(tokenCount)
	}
	analyses := make([]*eval.Analysis, trialCount)
	parallel.For(runtime.GOMAXPROCS(0), trialCount, func(_, i int) { analyses[i] = trials[i].trainAndAnalyse(t, i) })
	return analyses
}

// measureCoverage returns the percentage of the CIs that contain the mean of their estimates.
func measureCoverage(analyses []*eval.Analysis, getEstimate func(*eval.Analysis) eval.Estimate) float64 {
	mean := 0.0
	for _, analysis := range analyses {
		mean += getEstimate(analysis).Value / float64(len(analyses))
	}
	var covered eval.Count
	for _, analysis := range analyses {
		e := getEstimate(analysis)
		covered.Add(e.Low <= mean && mean <= e.High)
	}
	return covered.Percent()
}

func checkCoverage(
	t *testing.T, name string, analyses []*eval.Analysis, getEstimate func(*eval.Analysis) eval.Estimate,
) {
	t.Helper()
	percent := measureCoverage(analyses, getEstimate)
	t.Logf("%s: coverage is %.1f%% of %d", name, percent, len(analyses))
	if percent < 92 || percent > 98 {
		t.Errorf("%s: expected a coverage of 92%% to 98%%", name)
	}
}

var hmmSystem = eval.System{Name: "hmm", Tagger: "hmm", Deterministic: true}

func TestCrossValidatedIntervalsCoverTheMean(t *testing.T) {
	template := trial{foldCount: 10, systems: []eval.System{hmmSystem}}
	var analyses []*eval.Analysis
	for seed := range uint64(3) { // The corpus has only 300 disjoint samples.
		analyses = append(analyses, runTrials(t, readBrown(t, 1+seed), template, 300, 3000)...)
	}
	getAccuracy := func(a *eval.Analysis) eval.Estimate { return a.Overall.EstimateAccuracy(0) }
	for batch := range slices.Chunk(analyses, 300) {
		t.Logf("hmm: %.1f%% of 300 disjoint samples", measureCoverage(batch, getAccuracy))
	}
	checkCoverage(t, "hmm", analyses, getAccuracy)
	checkCoverage(t, "hmm, OOV", analyses, func(a *eval.Analysis) eval.Estimate { return a.Corpora[0].Scores[0].OOV })
	// The variance is a more sensitive check than the coverage.
	var accuracies []float64
	impliedVariance := 0.0
	for _, analysis := range analyses {
		e := getAccuracy(analysis)
		accuracies = append(accuracies, e.Value)
		standardError := (e.High - e.Low) / 2 / 1.96
		impliedVariance += standardError * standardError / float64(len(analyses))
	}
	observedVariance, err := stats.SampleVariance(accuracies)
	if err != nil {
		t.Fatal(err)
	}
	ratio := observedVariance / impliedVariance
	t.Logf("observed variance over that of the CIs: %.2f", ratio)
	if ratio > 1.05 {
		t.Error("expected a ratio of at most 1.05")
	}
}

func TestIntervalsOfStochasticTaggerCoverTheMean(t *testing.T) {
	if !*calibrate {
		t.Skip("requires -calibrate")
	}
	template := trial{foldCount: 10, systems: []eval.System{{Name: "crf", Tagger: "crf"}, hmmSystem}}
	analyses := runTrials(t, readBrown(t, 4), template, 300, 3000)
	checkCoverage(t, "crf", analyses, func(a *eval.Analysis) eval.Estimate { return a.Overall.EstimateAccuracy(0) })
	checkCoverage(t, "hmm", analyses, func(a *eval.Analysis) eval.Estimate { return a.Overall.EstimateAccuracy(1) })
	checkCoverage(t, "crf minus hmm", analyses, getDifference)
}

// getDifference returns the first system's accuracy minus the second's.
func getDifference(a *eval.Analysis) eval.Estimate {
	pair := a.Overall.Ranking.Pairs[0]
	if pair.A == 0 {
		return pair.Difference
	}
	return eval.Estimate{Value: -pair.Difference.Value, Low: -pair.Difference.High, High: -pair.Difference.Low}
}

// makeSmallNeuralSystem returns a small lstm-word-char, which has more seed variance than the default.
func makeSmallNeuralSystem(name string, settings tagger.Settings) eval.System {
	all := tagger.Settings{"word-dim": "16", "char-dim": "16", "char-hidden": "16", "hidden": "16"}
	maps.Copy(all, settings)
	return eval.System{Name: name, Tagger: "lstm-word-char", Settings: all}
}

func countSignificant(analyses []*eval.Analysis) (count int) {
	for _, analysis := range analyses {
		if analysis.Overall.Ranking.Pairs[0].Significant {
			count++
		}
	}
	return count
}

func TestFalsePositiveRateOfEqualNeuralTaggersIsBounded(t *testing.T) {
	if !*calibrate {
		t.Skip("requires -calibrate")
	}
	pool := readBrown(t, 1)
	test := pool.takeSample(20_000)
	var significantCount, pairCount int
	for _, c := range []struct {
		foldCount, pairCount int
		epochs               string
	}{{1, 100, "3"}, {10, 50, "3"}, {2, 25, "auto"}, {5, 25, "auto"}, {1, 100, "auto"}} {
		settings := tagger.Settings{"epochs": c.epochs}
		systems := []eval.System{makeSmallNeuralSystem("a", settings), makeSmallNeuralSystem("b", settings)}
		template := trial{foldCount: c.foldCount, systems: systems}
		if c.foldCount == 1 {
			template.test = test
		}
		count := countSignificant(runTrials(t, pool, template, c.pairCount, 2000))
		t.Logf("%+v: %d significant", c, count)
		significantCount += count
		pairCount += c.pairCount
	}
	if 100*significantCount > 8*pairCount {
		t.Errorf("%d of %d pairs differ significantly, expected at most 8%%", significantCount, pairCount)
	}
}

func TestDifferenceOfOnePointIsDetected(t *testing.T) {
	if !*calibrate {
		t.Skip("requires -calibrate")
	}
	const trialCount = 20
	pool := readBrown(t, 1)
	systems := []eval.System{
		makeSmallNeuralSystem("default epochs", nil),
		makeSmallNeuralSystem("fewer epochs", tagger.Settings{"epochs": "16"}),
	}
	template := trial{test: pool.takeSample(20_000), foldCount: 1, systems: systems}
	analyses := runTrials(t, pool, template, trialCount, 8000)
	mean := 0.0
	for _, analysis := range analyses {
		mean += getDifference(analysis).Value / trialCount
	}
	count := countSignificant(analyses)
	t.Logf("a mean difference of %.2f points is significant in %d of %d trials", mean, count, trialCount)
	if mean > 1.1 || 2*count < trialCount {
		t.Error("expected a difference of at most 1.1 points to be significant in half of the trials")
	}
}
