package bench

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/tagger"
)

// constantTagger predicts the same tag for every word.
type constantTagger string

func (c constantTagger) Encode(*tagger.Encoder) {}

func (c constantTagger) Tag(_ context.Context, sentences [][]string) (tags [][]string, _ error) {
	for _, words := range sentences {
		tags = append(tags, slices.Repeat([]string{string(c)}, len(words)))
	}
	return tags, nil
}

var constantTag = tagger.Text("tag", "A", "the tag of every word")

var constantTrainer = &tagger.Trainer{
	Name: "constant", Options: []tagger.Option{constantTag.Option}, Deterministic: true,
	Train: func(_ context.Context, t *tagger.Training) (tagger.Tagger, error) {
		return constantTagger(constantTag.In(t.Settings)), nil
	},
}

func scoreSelectedGridPoint(f *fixture, study *Study) eval.Score {
	f.Helper()
	f.requireNoError(f.tryStudy(study))
	results, _ := f.loadResults()
	analysis, err := eval.Analyse(results, 1)
	f.requireNoError(err)
	scores := analysis.Corpora[0].Scores
	return scores[len(scores)-1]
}

func TestGridIsSelectedOnDevSet(t *testing.T) {
	f := newFixture(t)
	f.catalog = append(f.catalog, constantTrainer)
	f.writeFile("corpus/x-train.tsv", "one\tA\n\ntwo\tB\n\n")
	f.writeFile("corpus/x-dev.tsv", "three\tB\n\nfour\tB\n\n")
	f.writeFile("corpus/x-test.tsv", "five\tA\n\nsix\tA\n\nseven\tA\n\neight\tB\n\n")
	study := newSmallStudy()
	study.Protocol.Split = dataset.SplitOfficial
	study.Corpora[0] = Corpus{Path: filepath.Join(f.directory, "corpus")}
	// The stored predictions of this tagger do not include the dev set.
	study.Taggers = []Tagger{{Kind: "constant"}}
	f.requireNoError(f.tryStudy(study))
	study.Taggers[0].Grid = map[string][]string{"tag": {"A", "B"}}
	if selected := scoreSelectedGridPoint(f, study); selected.All.Value != 25 || selected.SelectedOnTest {
		t.Errorf("the selected point's accuracy is %v, expected 25: B is best on dev, although A is on test",
			selected.All.Value)
	}
}

func TestInnerFoldsExcludeTestSentences(t *testing.T) {
	for _, split := range []dataset.Split{dataset.SplitCV, dataset.SplitContiguous, dataset.SplitDocument} {
		f := newFixture(t)
		study := newSmallStudy()
		study.Protocol.Split = split
		study.Taggers = []Tagger{{Kind: "other", Grid: map[string][]string{"seconds": {"1", "2"}}}}
		results := f.runStudy(study, "other:12")
		sample, err := f.openPlan().samples[0]()
		f.requireNoError(err)
		for i, inner := range sample.InnerFolds {
			used := slices.Sorted(slices.Values(slices.Concat(inner.Train, inner.Test)))
			if !slices.Equal(used, sample.Folds[i].Train) || len(inner.Train) == 0 || len(inner.Test) == 0 {
				t.Errorf("%s: inner fold %d is %v, expected a partition of %v", split, i, inner, sample.Folds[i].Train)
			}
		}
		for _, run := range results.Datasets[0].Runs {
			expected := dataset.CountTokens(dataset.SelectSentences(sample.Sentences, sample.InnerFolds[run.Fold].Test))
			if run.Validation.Tokens != expected || run.Validation.Correct == 0 {
				t.Errorf("%s: fold %d has the validation count %v, expected one of %d tokens",
					split, run.Fold, run.Validation, expected)
			}
		}
		f.runStudy(study, "")
	}
}

func TestDefaultSeedCountFollowsFoldCount(t *testing.T) {
	for _, c := range []struct {
		runFolds, seeds int
		expected        string
	}{
		{1, AutoSeeds, "other:3 probe:1"},
		{2, AutoSeeds, "other:4 probe:2"},
		{5, AutoSeeds, "other:5 probe:5"},
		{1, 1, "other:1 probe:1"},
		{1, 2, "other:2 probe:2"},
	} {
		f := newFixture(t)
		f.catalog[1].Deterministic = false
		study := newSmallStudy("probe", "other")
		study.Protocol.Folds = 5
		study.Protocol.RunFolds = c.runFolds
		study.Protocol.Seeds = c.seeds
		analysis, err := eval.Analyse(f.runStudy(study, c.expected), 1)
		f.requireNoError(err)
		if actual := analysis.Overall.Ranking.Pairs[0].SingleRun; actual != (c.seeds == 1) {
			t.Errorf("%+v: SingleRun is %v", c, actual)
		}
	}
}

func TestTrainArgumentsIdentifyMembersByKind(t *testing.T) {
	study := newSmallStudy()
	study.Taggers = []Tagger{
		{Name: "slow", Kind: "probe", Options: tagger.Settings{"seconds": "9"}},
		{Kind: "voting", Options: tagger.Settings{"members": "slow,other"}},
		{Name: "conflict", Kind: "voting", Options: tagger.Settings{"members": "slow,probe"}},
	}
	systems := newFixture(t).planStudy(study).definition.Study.Systems
	actual := strings.Join(systems[1].TrainArguments, " ")
	if actual != "--tagger voting --set members=probe,other --set probe.seconds=9" {
		t.Errorf("the ensemble's arguments are %q", actual)
	}
	if actual := systems[2].TrainArguments; actual != nil {
		t.Errorf("an ensemble of two settings of one kind has the arguments %q, expected none", actual)
	}
}

func TestEachFoldHasItsOwnSeeds(t *testing.T) {
	f := newFixture(t)
	f.catalog[1].Deterministic = false
	var seeds []uint64
	for _, job := range f.planStudy(newSmallStudy("probe", "other")).definition.Jobs {
		seeds = append(seeds, job.Seed)
	}
	if expected := []uint64{1, 1, 1, 1, 2, 1001, 1002, 2001, 2002}; !slices.Equal(seeds, expected) {
		t.Errorf("the jobs have the seeds %v, expected %v", seeds, expected)
	}
}
