package bench

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/eval"
)

// frozenDirectory represents users' existing result directories, so it is
// never regenerated: a new format gets a new directory. It contains
// baseline, hmm, crf and imported predictions on frozenCorpus, a synthetic language.
const (
	frozenDirectory = "testdata/frozen/format-1"
	frozenCorpus    = "testdata/frozen/made-up.tsv"
)

// newFrozenFixture returns a fixture with a copy of frozenDirectory.
func newFrozenFixture(t *testing.T) *fixture {
	f := newFixture(t)
	f.requireNoError(os.CopyFS(f.directory, os.DirFS(frozenDirectory)))
	return f
}

func TestFrozenDirectoriesAreUnmodified(t *testing.T) {
	for directory, expected := range map[string]store.Key{
		frozenDirectory:      "8030b3fa09c2e8fcfbb036eca260b557",
		allFieldsDirectory:   "472e382eb93d56e6f0fbaf0ff4897fe3",
		syntheticDirectory:   "7079a99db05427f77f484f8b412671b5",
		addedFieldsDirectory: "38efffc44d770277ecf5c2c0002c42ea",
	} {
		var parts []string
		err := fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(filepath.Join(directory, name))
			parts = append(parts, name, string(data))
			return err
		})
		if actual := store.HashParts(parts...); err != nil || actual != expected {
			t.Errorf("%s has digest %s (error %v), expected %s; restore it", directory, actual, err, expected)
		}
	}
}

// listPredictionsBySeed returns every predicted tag, with an imported run repeated for each seed.
func listPredictionsBySeed(results *eval.Results) (tags []string) {
	for _, run := range results.Datasets[0].Runs {
		repeats := 1
		if run.System == "elsewhere" {
			repeats = len(results.Protocol.Seeds)
		}
		tags = append(tags, slices.Repeat(run.Predicted, repeats)...)
	}
	return tags
}

func TestFrozenDirectoryReproducesScores(t *testing.T) {
	f := newFrozenFixture(t)
	if states := f.countStates(); !maps.Equal(states, map[State]int{Done: 12}) {
		t.Errorf("the jobs are %v", states)
	}
	results, _ := f.loadResults()
	if actual := store.HashParts(listPredictionsBySeed(results)...); actual != "31ef5c3339537b3d40bdc1de4372dfbd" {
		t.Errorf("the predictions' digest is %s", actual)
	}
	analysis, err := eval.Analyse(results, 1)
	f.requireNoError(err)
	var actual []string
	for e, s := range analysis.Corpora[0].Scores {
		actual = append(actual, fmt.Sprintf("%s %v %.1f", analysis.Entrants[e].Name, s.Counts, s.ModelBytes))
	}
	expected := []string{
		"baseline {{330 386} {4 38}} 479.0",
		"hmm {{376 386} {34 38}} 878.0",
		"crf {{344 386} {1 38}} 8075.5",
		"elsewhere {{186 193} {15 19}} NaN",
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("the counts and model sizes are %q", actual)
	}
}

func TestFrozenSystemsAreMarkedDeterministic(t *testing.T) {
	results, _ := newFrozenFixture(t).loadResults()
	for _, s := range results.Systems {
		if expected := s.Name == "baseline" || s.Name == "hmm"; s.Deterministic != expected {
			t.Errorf("%s has Deterministic %t, expected %t", s.Name, s.Deterministic, expected)
		}
	}
}

// Trainer names, revisions and options come from the frozen jobs, because a trainer may change them.
func TestFrozenJobKeysAreReproduced(t *testing.T) {
	f := newFrozenFixture(t)
	study := newSmallStudy("probe")
	study.Corpora[0] = Corpus{Path: frozenCorpus}
	study.Protocol.Folds = 2
	current := f.planStudy(study)
	frozen := f.openPlan()
	if current.definition.Datasets[0].SampleKey != frozen.definition.Datasets[0].SampleKey {
		t.Fatal("the sample or folds differ from the frozen ones")
	}
	sample, err := current.samples[0]()
	f.requireNoError(err)
	foldKeys := sample.ComputeKeys().Folds
	for _, job := range frozen.definition.Jobs {
		if actual := job.ComputeTrainingKey(nil, foldKeys[job.FoldIndex]); actual != job.Key {
			t.Errorf("%s: got key %s, expected %s", job.Name, actual, job.Key)
		}
	}
}

func TestNewerFormatVersionIsRejected(t *testing.T) {
	f := newFrozenFixture(t)
	newer := strconv.Itoa(store.FormatVersion + 1)
	f.writeFile("store/format", newer+"\n")
	_, openErr := Open(f.directory)
	_, planErr := NewPlan(t.Context(), newSmallStudy("probe"), f.catalog, f.directory)
	_, batchErr := OpenBatch(f.directory, "batch")
	for _, err := range []error{openErr, planErr, batchErr} {
		f.expectError(err, "has format version "+newer, "upgrade tagbench")
	}
}
