package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tagbench/tagbench/baseline"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/tagger"
)

// fixture is a result directory and a catalog of fast, instrumented trainers:
// "probe" and "other" are the baseline with options, and "voting" is an ensemble.
type fixture struct {
	testing.TB
	directory string
	catalog   tagger.Catalog
	options   Options
	// onTrain, if set, is called in each training run; its error fails that run.
	onTrain func(ctx context.Context, kind string, t *tagger.Training) error

	mutex          sync.Mutex
	trainingCounts map[string]int
}

var (
	secondsOption   = tagger.Int("seconds", 1, 0, 1000, "estimated time")
	megabytesOption = tagger.Int("megabytes", 0, 0, 1<<30, "estimated memory")
	membersOption   = tagger.Text("members", "probe", "members")
)

func newFixture(t testing.TB) *fixture {
	f := &fixture{TB: t, directory: t.TempDir(), options: Options{Threads: 2}, trainingCounts: map[string]int{}}
	for _, name := range []string{"probe", "other", "voting"} {
		trainer := *baseline.Trainer
		trainer.Name = name
		trainer.Options = []tagger.Option{
			secondsOption.Option, megabytesOption.Option,
			tagger.UseClusters.Option, tagger.UseVectors.WithDefault(tagger.ResourceOff), tagger.UseLexicon.Option,
		}
		trainer.EstimateCost = func(s tagger.Settings, _ tagger.Size) tagger.Cost {
			return tagger.Cost{Seconds: float64(secondsOption.In(s)), Bytes: int64(megabytesOption.In(s)) << 20}
		}
		trainer.Train = func(ctx context.Context, t *tagger.Training) (tagger.Tagger, error) {
			f.mutex.Lock()
			f.trainingCounts[name]++
			f.mutex.Unlock()
			if f.onTrain != nil {
				if err := f.onTrain(ctx, name, t); err != nil {
					return nil, err
				}
			}
			return baseline.Trainer.Train(ctx, t)
		}
		if name == "voting" {
			trainer.Options = []tagger.Option{membersOption.Option}
			trainer.ListMembers = func(s tagger.Settings) []string { return strings.Split(membersOption.In(s), ",") }
		}
		f.catalog = append(f.catalog, &trainer)
	}
	return f
}

// newSmallStudy returns a study with one corpus of 600 tokens and three folds.
func newSmallStudy(kinds ...string) *Study {
	study := &Study{Protocol: DefaultProtocol(), Corpora: []Corpus{{Name: "a", Sentences: synth.Generate(1, 60, 600)}}}
	study.Protocol.Folds = 3
	for _, kind := range kinds {
		study.Taggers = append(study.Taggers, Tagger{Kind: kind})
	}
	return study
}

func (f *fixture) requireNoError(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) planStudy(study *Study) *Plan {
	f.Helper()
	plan, err := NewPlan(f.Context(), study, f.catalog, f.directory)
	f.requireNoError(err)
	return plan
}

func (f *fixture) tryStudy(study *Study) error {
	f.Helper()
	clear(f.trainingCounts)
	return f.planStudy(study).Run(f.Context(), f.catalog, f.options)
}

// runStudy runs study, checks its training runs with expectTrainingRuns, and returns the results.
func (f *fixture) runStudy(study *Study, expectedRuns string) *eval.Results {
	f.Helper()
	f.requireNoError(f.tryStudy(study))
	f.expectTrainingRuns(expectedRuns)
	results, unfinishedCount := f.loadResults()
	if unfinishedCount != 0 {
		f.Fatalf("%d runs are unfinished", unfinishedCount)
	}
	return results
}

// expectTrainingRuns compares the number of training runs per trainer in the last
// study with expected, a list such as "other:3 probe:1".
func (f *fixture) expectTrainingRuns(expected string) {
	f.Helper()
	if actual := strings.Trim(strings.TrimPrefix(fmt.Sprint(f.trainingCounts), "map"), "[]"); actual != expected {
		f.Errorf("got training runs %q, expected %q", actual, expected)
	}
}

func (f *fixture) openPlan() *Plan {
	f.Helper()
	plan, err := Open(f.directory)
	f.requireNoError(err)
	return plan
}

func (f *fixture) loadResults() (*eval.Results, int) {
	f.Helper()
	results, unfinishedCount, err := f.openPlan().Results()
	f.requireNoError(err)
	return results, unfinishedCount
}

func (f *fixture) countStates() map[State]int {
	f.Helper()
	jobs, _, err := f.openPlan().ReadStatus(f.Context())
	f.requireNoError(err)
	counts := map[State]int{}
	for _, job := range jobs {
		counts[job.State]++
	}
	return counts
}

func (f *fixture) writeFile(name, text string) string {
	f.Helper()
	path := filepath.Join(f.directory, name)
	f.requireNoError(os.MkdirAll(filepath.Dir(path), 0o777))
	f.requireNoError(os.WriteFile(path, []byte(text), 0o666))
	return path
}

func (f *fixture) listRecords(kind string) []string {
	f.Helper()
	paths, err := filepath.Glob(filepath.Join(f.directory, "store", kind, "*"))
	f.requireNoError(err)
	return paths
}

func (f *fixture) expectError(err error, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			f.Errorf("got error %v, expected one with %q", err, part)
		}
	}
}

// listPredictions concatenates the predicted tags of all runs.
func listPredictions(results *eval.Results) []string {
	var tags []string
	for _, d := range results.Datasets {
		for _, run := range d.Runs {
			tags = append(tags, run.Predicted...)
		}
	}
	return tags
}

func formatColumns(sentences []dataset.Sentence) string {
	return string(encodeTaggedSentences(sentences))
}

// overwriteTags returns a copy of sentences in which every token of the sentences at indices is labelled tag.
func overwriteTags(sentences []dataset.Sentence, indices []int, tag string) []dataset.Sentence {
	sentences = slices.Clone(sentences)
	for _, i := range indices {
		sentences[i].Tags = slices.Repeat([]string{tag}, len(sentences[i].Tags))
	}
	return sentences
}
