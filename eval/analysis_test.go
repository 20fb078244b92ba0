package eval

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/statistics"
	"github.com/tagbench/tagbench/internal/testutil"
)

// newSmallStudy returns results with two folds, of 2 and 4 tokens. System x
// has 1 and 3 correct tokens; y has 2 and 2.
func newSmallStudy() *Results {
	return &Results{
		Protocol: Protocol{Split: "cv"},
		Systems:  []System{{Name: "x"}, {Name: "y"}},
		Datasets: []Dataset{{
			Name:      "small",
			Sentences: testutil.ParseSentences("the/D dog/N|Num=S", "the/D dogs/N|Num=P dog/V The/D"),
			Folds:     []dataset.Fold{{Train: []int{1}, Test: []int{0}}, {Train: []int{0}, Test: []int{1}}},
			Runs: []Run{
				{System: "x", Fold: 0, Predicted: []string{"D", "V"}, TrainSeconds: 1, TagSeconds: 1, ModelBytes: 10},
				{
					System: "x", Fold: 1, Predicted: []string{"D", "N|Num=S", "V", "D"},
					TrainSeconds: 3, TagSeconds: 2, ModelBytes: 30,
				},
				{System: "y", Fold: 0, Predicted: []string{"D", "N|Num=S"}},
				{System: "y", Fold: 1, Predicted: []string{"D", "unseen tag", "V", "V"}},
			},
		}},
	}
}

// newSmallGridStudy is newSmallStudy with both systems as points of one grid.
func newSmallGridStudy() *Results {
	r := newSmallStudy()
	r.Systems[0].Grid = "g"
	r.Systems[1].Grid = "g"
	return r
}

func analyseResults(t *testing.T, r *Results) *Analysis {
	t.Helper()
	a, err := Analyse(r, 2)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestScoresEqualHandComputedValues(t *testing.T) {
	d := analyseResults(t, newSmallStudy()).Corpora[0]
	x := d.Scores[0]
	if expected := (Accuracy{Count{4, 6}, Count{1, 2}}); x.Counts != expected {
		t.Errorf("counts are %v, expected %v", x.Counts, expected)
	}
	testutil.AssertNear(t, "pooled accuracy", x.All.Value, 400.0/6, 1e-9)
	testutil.AssertNear(t, "fold mean", x.FoldMean, 62.5, 1e-9)
	testutil.AssertNear(t, "fold deviation", x.FoldSD, 25/math.Sqrt2, 1e-9)
	if expected := (Cost{2, 2, 20}); x.Cost != expected || !math.IsNaN(d.Scores[1].TrainSeconds) {
		t.Errorf("costs are %v and %v, expected %v and NaN", x.Cost, d.Scores[1].Cost, expected)
	}
	if !math.IsNaN(x.All.Low) {
		t.Errorf("lower CI bound = %v for two sentences, expected NaN", x.All.Low)
	}
	// Each test tag has a surprisal of 1 bit, except for one unseen tag after 4 training tokens, with 2 bits.
	expected := Statistics{
		Tokens: 6, Tags: 4, TrainSentences: 1, TrainTokens: 3, TrainTags: 2.5,
		TestTokens: 6, OOVTokens: 2, RareTokens: 6, UnseenTagTokens: 3,
		TagEntropy: 7.0 / 6, Unit: "sentence", UnitCount: 2,
	}
	if d.Statistics != expected {
		t.Errorf("statistics are %+v, expected %+v", d.Statistics, expected)
	}
	trainOnBoth := []dataset.Fold{{Train: []int{0, 1}}}
	twoSentences := &Dataset{Sentences: testutil.ParseSentences("a b", "a c"), Folds: trainOnBoth}
	testutil.AssertNear(t, "type/token ratio", twoSentences.ComputeTypeTokenRatio(3), 200.0/3, 1e-9)
}

func TestBreakdownEqualsHandComputedValues(t *testing.T) {
	b := analyseResults(t, newSmallStudy()).Corpora[0].AnalyseErrors(1)
	for _, c := range []struct{ actual, expected string }{
		{fmt.Sprint(b.Frequency), "[{never (OOV) 2 [50 0]} {once 4 [75 100]}]"},
		{fmt.Sprintf("%.0f", b.Ambiguity[2].Accuracy), "[33 67]"},
		{fmt.Sprint(b.Ambiguity[:2]), "[{known word, its only tag 2 [100 100]} {unknown word 1 [100 0]}]"},
		{fmt.Sprint(b.POS[1:]), "[{N 2 [0 50]} {V 1 [100 100]}]"},
		{fmt.Sprintf("%.0f", b.Features[0].Accuracy), "[83 67]"},
		{fmt.Sprint(b.Features[1:]), "[{Num 2 [0 50]}]"},
		{
			fmt.Sprint(b.Confusions),
			"[{0 N|Num=S V 1 2 {[the dog] 1}} {1 N|Num=P unseen tag 1 2 {[the dogs dog The] 1}}]",
		},
		{fmt.Sprint(b.Disagreements), "[{0 1 1 1 1 N|Num=S V N|Num=S {[the dog] 1}}]"},
	} {
		if c.actual != c.expected {
			t.Errorf("got %s, expected %s", c.actual, c.expected)
		}
	}
}

func TestIncompleteRunsAreNotScored(t *testing.T) {
	r := newSmallStudy()
	r.Datasets[0].Runs = r.Datasets[0].Runs[:3]
	a := analyseResults(t, r)
	y := a.Corpora[0].Scores[1]
	if y.MissingReason != "1 of 2 runs finished" || !math.IsNaN(y.All.Value) || !math.IsNaN(y.FoldMean) {
		t.Errorf("score with 1 of 2 folds = %+v, expected a missing score", y)
	}
	if !slices.Equal(a.Overall.Ranking.Order, []int{0}) {
		t.Errorf("ranking = %v, expected [0]", a.Overall.Ranking.Order)
	}
}

func TestOverallMeansUseCommonCorpora(t *testing.T) {
	for _, c := range []struct {
		// The second system predicts tag for every token, and has no run on missingCount corpora.
		tag                                            string
		missingCount, expectedCorpora, expectedSystems int
	}{
		{"correct", 1, 3, 2}, {"correct", 2, 2, 2}, {"correct", 3, 4, 1},
		{"incorrect", 1, 4, 1}, {"incorrect", 0, 4, 2},
	} {
		s := simulation{corpusCount: 4, sentenceCount: 10, seedCount: 1, documentLength: 1}
		r := s.generateResults(random.New(1, "test"))
		for i := range r.Datasets {
			d := &r.Datasets[i]
			d.Runs[1].Predicted = slices.Repeat([]string{c.tag}, len(d.Runs[1].Predicted))
			if i < c.missingCount {
				d.Runs = d.Runs[:1]
			}
		}
		o := analyseResults(t, r).Overall
		if len(o.Corpora) != c.expectedCorpora || len(o.Ranking.Order) != c.expectedSystems {
			t.Errorf("%+v: got %d corpora and %d systems", c, len(o.Corpora), len(o.Ranking.Order))
		}
	}
}

func TestInconsistentResultsAreRejected(t *testing.T) {
	for expected, corrupt := range map[string]func(*Dataset){
		"got 1 tags, expected 2":        func(d *Dataset) { d.Runs[0].Predicted = []string{"D"} },
		"duplicate or out-of-range run": func(d *Dataset) { d.Runs = append(d.Runs, d.Runs[0]) },
		"more than one test set":        func(d *Dataset) { d.Folds[1].Test = []int{0} },
		"also in the train or dev set":  func(d *Dataset) { d.Folds[0].Dev = []int{0} },
		"8 is out of range 1 to 2":      func(d *Dataset) { d.Folds[0].Train = []int{7} },
		"got 0 folds":                   func(d *Dataset) { d.Folds = nil },
	} {
		r := newSmallStudy()
		corrupt(&r.Datasets[0])
		if _, err := Analyse(r, 1); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}

func TestGridPointIsSelectedOnValidationCounts(t *testing.T) {
	r := newSmallGridStudy()
	for i, correct := range []int{3, 9, 8, 2} { // y is better on fold 1, and x on fold 2.
		r.Datasets[0].Runs[i].Validation = Count{correct, 10}
	}
	if got := analyseResults(t, r).Corpora[0].Scores[2]; got.Counts.All != (Count{2 + 3, 6}) || got.SelectedOnTest {
		t.Errorf("tuned count = %v, expected 5 of 6", got.Counts.All)
	}
}

func TestGridWithoutValidationIsSelectedOnOtherFolds(t *testing.T) {
	a := analyseResults(t, newSmallGridStudy())
	// Each point is better on one fold, so it is selected for the fold on which it is worse.
	if got := a.Corpora[0].Scores[2].Counts.All; got != (Count{3, 6}) ||
		!slices.Equal(a.ListRankableSystems(), []int{2}) {
		t.Errorf("tuned count = %v and rankable systems = %v, expected {3 6} and [2]", got, a.ListRankableSystems())
	}
}

func TestGridSelectionIsUnbiased(t *testing.T) {
	const trialCount = 30
	const pointCount = 12
	var tunedBias, maximumBias float64
	for trial := range trialCount {
		s := simulation{corpusCount: 1, sentenceCount: 100, seedCount: pointCount, documentLength: 1}
		r := s.generateResults(random.New(1, "grid", trial))
		r.Systems = nil
		r.Protocol.Seeds = nil
		d := &r.Datasets[0]
		d.Runs = d.Runs[:pointCount]
		for i := range d.Runs { // The seeds of one system become equally accurate grid points.
			d.Runs[i].System = fmt.Sprint(i)
			d.Runs[i].Seed = 0
			r.Systems = append(r.Systems, System{Name: fmt.Sprint(i), Grid: "g"})
		}
		scores := analyseResults(t, r).Corpora[0].Scores
		var accuracies []float64
		for _, score := range scores[:pointCount] {
			accuracies = append(accuracies, score.All.Value)
		}
		tunedBias += (scores[pointCount].All.Value - statistics.ComputeMean(accuracies)) / trialCount
		maximumBias += (slices.Max(accuracies) - statistics.ComputeMean(accuracies)) / trialCount
	}
	if math.Abs(tunedBias) > 0.8 || maximumBias < 1.5 {
		t.Errorf("bias = %.2f for the tuned system and %.2f for the maximum, expected about 0 and 2",
			tunedBias, maximumBias)
	}
}

func TestResamplingUnitDependsOnSplit(t *testing.T) {
	s := simulation{corpusCount: 1, sentenceCount: 40, seedCount: 1, documentLength: 2}
	d := &s.generateResults(random.New(1, "test")).Datasets[0]
	d.Sentences[1].Words = d.Sentences[0].Words
	for split, expected := range map[string]string{"cv": "39 sentence", "official": "20 document"} {
		_, unit, unitCount := assignResamplingUnits(d, split)
		if actual := fmt.Sprint(unitCount, " ", unit); actual != expected {
			t.Errorf("%s: units = %s, expected %s", split, actual, expected)
		}
	}
}

func TestDuplicatesOfTrainingSentencesAreCounted(t *testing.T) {
	d := &Dataset{
		Sentences: testutil.ParseSentences("a/X b/Y", "a/X b/Z", "a/X", "a/X"),
		Folds:     []dataset.Fold{{Train: []int{0}, Test: []int{1, 2, 3}}},
	}
	if _, s := newTestSet(d, "official"); s.DuplicateTokens != 2 {
		t.Errorf("got %d duplicate tokens, expected 2", s.DuplicateTokens)
	}
}
