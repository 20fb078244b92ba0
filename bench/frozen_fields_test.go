package bench

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/tagger"
)

// Every field of every stored record is non-zero in at least one of these result directories. Their text
// is synthetic. Plans store absolute input paths, which here start with /proc/self/cwd.
const (
	// The first release wrote allFieldsDirectory and syntheticDirectory.
	allFieldsDirectory = "testdata/frozen/format-1-all-fields"
	syntheticDirectory = "testdata/frozen/format-1-synthetic"
	// addedFieldsDirectory contains the optional fields that were added to format 1 after that release.
	addedFieldsDirectory = "testdata/frozen/format-1-added-fields"
)

func expectEqual[T any](t *testing.T, name string, actual, expected T) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s:\n     got %+v\nexpected %+v", name, actual, expected)
	}
}

func openFrozenPlan(t *testing.T, directory string) *Plan {
	t.Helper()
	plan, err := Open(directory)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func readFrozenResults(t *testing.T, directory string, expectedUnfinishedCount int) *eval.Results {
	t.Helper()
	results, unfinishedCount, err := openFrozenPlan(t, directory).Results()
	if err != nil || unfinishedCount != expectedUnfinishedCount {
		t.Fatalf("got %d unfinished runs and error %v, expected %d", unfinishedCount, err, expectedUnfinishedCount)
	}
	return results
}

// getDescription returns d without the fields that are loaded from records other than the plan.
func getDescription(d eval.Dataset) eval.Dataset {
	d.Sentences = nil
	d.Folds = nil
	d.Runs = nil
	return d
}

// findRun returns the run of system with seedIndex, without its predictions.
func findRun(d eval.Dataset, system string, seedIndex int) eval.Run {
	index := slices.IndexFunc(d.Runs, func(r eval.Run) bool { return r.System == system && r.Seed == seedIndex })
	run := d.Runs[index]
	run.Predicted = nil
	return run
}

// digestContents hashes the sentences, folds and predictions of results.
func digestContents(results *eval.Results) store.Key {
	var parts []string
	for _, d := range results.Datasets {
		for _, sentence := range d.Sentences {
			parts = append(parts, fmt.Sprint(sentence.Words, sentence.Tags, sentence.Document))
		}
		for _, fold := range d.Folds {
			parts = append(parts, fmt.Sprint(fold.Train, fold.Dev, fold.Test))
		}
		for _, run := range d.Runs {
			parts = append(parts, fmt.Sprint(run.System, run.Fold, run.Seed, run.Predicted))
		}
	}
	return store.HashParts(parts...)
}

var frozenGridSettings = tagger.Settings{
	"beam": "1000", "guesses": "10", "lexicon": "auto", "rare": "2", "suffix-length": "10",
}

func TestFrozenStudyFieldsAreDecoded(t *testing.T) {
	results := readFrozenResults(t, allFieldsDirectory, 18)
	expectEqual(t, "title", results.Title, "Every field")
	expectEqual(t, "protocol", results.Protocol,
		eval.Protocol{Split: "cv", Tokens: 80, Folds: 3, RunFolds: 1, Seed: 7, Seeds: []uint64{7, 8}})
	expectEqual(t, "provenance", results.Provenance,
		eval.Provenance{Version: "(devel)", InstructionSet: "avx2+fma", Command: "tagbench run full.toml --out full"})
	expectEqual(t, "outputs", results.Outputs, []eval.Output{
		{Name: "table", Kind: "spread", Title: "Two systems",
			Systems: []string{"grid", "linear"}, ReferenceSystem: "linear"},
	})
	expectEqual(t, "grid point", results.Systems[2], eval.System{
		Name: "grid rare=2", Tagger: "hmm", Settings: frozenGridSettings, Grid: "grid", Deterministic: true,
	})
	expectEqual(t, "imported system", results.Systems[7], eval.System{Name: "nouns", Tagger: eval.ImportedTagger})
	expectEqual(t, "content digest", digestContents(results), "ba2a40f5e5b282ee1003aec43aeedd2e")
}

func TestFrozenDatasetFieldsAreDecoded(t *testing.T) {
	datasets := readFrozenResults(t, allFieldsDirectory, 18).Datasets
	const failure = "failed on fold 1: external: 'sh fail.sh train' failed: exit status 3"
	expectEqual(t, "alpha", getDescription(datasets[0]), eval.Dataset{
		Name: "alpha", Corpus: "alpha", Layer: "upos+feats",
		Group: "Made-up", Source: "generated", Annotation: "automatic",
		Reference: "Nobody 2001", ReferenceAccuracy: 91.5,
		Digest: "6efd486dc3a776dbb30ed7e9e9b1a074", CorpusTokens: 102, CorpusTags: 6,
		CoarseTagCounts: map[string]int{"DET": 30, "NOUN": 30, "VERB": 18},
		MissingReasons: map[string]string{
			"neural":  "not applicable: option vectors=on, but the corpus has no vectors",
			"pair":    "not applicable: its member neural has option vectors=on, but the corpus has no vectors",
			"failing": failure,
			"nouns":   "no predictions were imported for these folds",
		},
	})
	expectEqual(t, "beta", getDescription(datasets[6]), eval.Dataset{
		Name: "beta", Corpus: "beta", Layer: "tag", BelowSampleSize: true,
		Protocol: &eval.Protocol{Split: "official", Tokens: 500, Folds: 1, RunFolds: 1, Seed: 7, Seeds: []uint64{7, 8}},
		Digest:   "ccbdb43d3bc2e53e9028894951fffd8d", CorpusTokens: 66, CorpusTags: 3,
		CoarseTagCounts: map[string]int{"content": 41, "function": 25},
		MissingReasons:  map[string]string{"failing": failure},
	})
	var steps []string
	for _, d := range datasets[:6] {
		steps = append(steps, fmt.Sprintf("%s/%s/%s/%s", d.Name, d.Corpus, d.Sweep, d.Layer))
	}
	expectEqual(t, "sweeps", steps, []string{
		"alpha/alpha//upos+feats",
		"alpha (20 tokens)/alpha/learning-curve/upos+feats",
		"alpha (all tokens)/alpha/learning-curve/upos+feats",
		"alpha (pos)/alpha/granularity/pos",
		"alpha (pos+Case)/alpha/granularity/pos+Case",
		"alpha (whole tags)/alpha/granularity/upos+feats",
	})
	expectEqual(t, "ensemble run", findRun(datasets[6], "pair", 1), eval.Run{
		System: "pair", Seed: 1, Resources: []string{"clusters", "lexicon", "vectors"},
		TrainSeconds: 0.0005860570000000001, TagSeconds: 0.005862534, ModelBytes: 4525,
	})
	expectEqual(t, "imported run", findRun(datasets[6], "nouns", 0), eval.Run{System: "nouns"})
	expectEqual(t, "synthetic", readFrozenResults(t, syntheticDirectory, 0).Datasets[0].Synthetic, true)
}

func TestFrozenAddedFieldsAreDecoded(t *testing.T) {
	results := readFrozenResults(t, addedFieldsDirectory, 0)
	expectEqual(t, "protocol", results.Protocol, eval.Protocol{
		Split: "cv", Tokens: 80, Folds: 3, RunFolds: 1, Seed: 1, Seeds: []uint64{1, 2, 3}, AutoSeeds: true,
	})
	expectEqual(t, "grid point", results.Systems[2], eval.System{
		Name: "grid rare=2", Tagger: "hmm", Settings: frozenGridSettings, Grid: "grid",
		Deterministic: true, TrainArguments: []string{"--tagger", "hmm", "--set", "rare=2"},
	})
	alpha := results.Datasets[0]
	beta := results.Datasets[1]
	expectEqual(t, "train arguments", alpha.TrainArguments, []string{"--tags", "upos", "alpha.conllu"})
	expectEqual(t, "precomputed resource", alpha.ResourceSources["clusters"], eval.ResourceSource{Path: "alpha.paths"})
	expectEqual(t, "learned resource", beta.ResourceSources["vectors"], eval.ResourceSource{
		Path:           "vectors.vec",
		LearnArguments: []string{"vectors", "--encoding", "latin1", "--out", "vectors.vec", "text.txt"},
	})
	innerFoldRun := findRun(alpha, "grid rare=2", 0)
	expectEqual(t, "inner fold score", innerFoldRun.Validation, eval.Count{Correct: 10, Tokens: 10})
	expectEqual(t, "inner fold seconds", innerFoldRun.ValidationSeconds, 0.000116097)
	expectEqual(t, "dev set run", findRun(beta, "grid rare=2", 0), eval.Run{
		System: "grid rare=2", TrainSeconds: 7.982e-05, TagSeconds: 1.9847e-05, ModelBytes: 503,
		Validation: eval.Count{Correct: 13, Tokens: 13},
	})
	expectEqual(t, "content digest", digestContents(results), "4179f2643517a98aa0460bc807d2bf20")
}

func TestFrozenJobFieldsAreDecoded(t *testing.T) {
	jobs := openFrozenPlan(t, allFieldsDirectory).definition.Jobs
	expectEqual(t, "resource job", jobs[46], record.Job{
		Kind: record.ResourceJob, Key: "abf23763851a6e174f547a9a30ba5940",
		Name: "beta: clusters", Algorithm: "clusters", Revision: 1,
		Settings: tagger.Settings{"clusters": "4", "min-count": "10"},
		Cost:     record.Cost{Seconds: 0.001107021478947089, Bytes: 20004504},
		TextFiles: []record.InputFile{
			{Path: "/proc/self/cwd/text.txt", Digest: "fa0d5e894b892411362ad1ca88ee784b", Bytes: 2125},
		},
		TextEncoding: "latin1",
	})
	expectEqual(t, "ensemble job", jobs[53], record.Job{
		Kind: record.TrainingJob, Key: "195e5b2c777dd41b4e64b9da29a2c8f3",
		Name: "beta: pair, fold 1, seed 8", Algorithm: "ensemble", Revision: 1,
		Settings: tagger.Settings{"members": "linear,neural"}, Seed: 8,
		Cost:         record.Cost{Seconds: 0.001408, Bytes: 78729034},
		Dependencies: []int{48, 51}, Members: []int{48, 51}, DatasetIndex: 6, IsScored: true,
	})
	member := jobs[48]
	expectEqual(t, "member flags", []bool{member.IsScored, member.IsMember, member.StoresModel},
		[]bool{true, true, true})
	expectEqual(t, "member dependencies", member.Dependencies, []int{46})
	expectEqual(t, "member resources", member.Resources, map[string]store.Key{
		"clusters": "abf23763851a6e174f547a9a30ba5940", "lexicon": "dfe47a41217f18ca06ebada523fe44ad",
	})
	expectEqual(t, "external file", jobs[55].TrainerFiles[0],
		record.InputFile{Path: "/proc/self/cwd/fail.sh", Digest: "6855ff17c0ea1027e8178ab3702d258e", Bytes: 34})

	added := openFrozenPlan(t, addedFieldsDirectory).definition
	expectEqual(t, "inner fold job", []bool{added.Jobs[4].UsesInnerFold, added.Jobs[4].PredictsDev},
		[]bool{true, false})
	expectEqual(t, "dev set job", []bool{added.Jobs[7].UsesInnerFold, added.Jobs[7].PredictsDev},
		[]bool{false, true})
	expectEqual(t, "sample key", added.Datasets[0].SampleKey, "80fda22fe782c3bd765fd773133e1c6c")
	expectEqual(t, "run", added.Datasets[0].Runs[2],
		record.Run{System: "grid rare=2", JobIndex: 3, ValidationJobIndex: new(4)})
	// No job of these directories has a fold index above 0.
	expectEqual(t, "fold index", openFrozenPlan(t, frozenDirectory).definition.Jobs[2].FoldIndex, 1)
}

func TestFrozenBatchFieldsAreDecoded(t *testing.T) {
	submitted, err := OpenBatch(allFieldsDirectory, "487d20a58a2e36ea00b11e3c5c5fa9dd")
	if err != nil {
		t.Fatal(err)
	}
	expectEqual(t, "plan key", submitted.Plan.key, "de7ed66cc2fb1470a887700be8668686")
	expectEqual(t, "tasks", submitted.tasks,
		[][]store.Key{{"abf23763851a6e174f547a9a30ba5940", "7c31dfeaf5d9667ac7471170544d041b"}})

	records := openFrozenPlan(t, addedFieldsDirectory).records
	final, err := record.GetJSON[record.Batch](records, "d1ec743e32064fb201dfde5a4015d229")
	expectEqual(t, "error", err, nil)
	expectEqual(t, "final batch", final,
		record.Batch{PlanKey: "69ae74b41a2c239abda8b27625dc83a0", Clusters: []string{"north"}})
}

// A new field of provenance.json requires omitzero, or every existing file would count as modified.
func TestFrozenProvenanceIsRegeneratedIdentically(t *testing.T) {
	for _, directory := range []string{frozenDirectory, allFieldsDirectory, syntheticDirectory, addedFieldsDirectory} {
		provenance, data, err := readProvenance(directory)
		if err != nil || !isGeneratedProvenance(directory, provenance.PlanKey, data) {
			t.Errorf("%s differs from its plan's (error %v)", filepath.Join(directory, ProvenanceFile), err)
		}
	}
}

// The all-fields directory contains every kind of key input: learned and
// precomputed resources, members and trainer files.
func TestFrozenKeysAreRecomputedFromJobInputs(t *testing.T) {
	for _, directory := range []string{allFieldsDirectory, addedFieldsDirectory} {
		plan := openFrozenPlan(t, directory)
		for _, job := range plan.definition.Jobs {
			if job.Kind == record.ResourceJob {
				expectEqual(t, job.Name, job.ComputeResourceKey(), job.Key)
				continue
			}
			sample, err := plan.samples[job.DatasetIndex]()
			if err != nil {
				t.Fatal(err)
			}
			foldKeys := sample.ComputeKeys().Folds
			if job.UsesInnerFold {
				foldKeys = sample.ComputeKeys().InnerFolds
			}
			var memberKeys []store.Key
			for _, index := range job.Members {
				memberKeys = append(memberKeys, plan.definition.Jobs[index].Key)
			}
			expectEqual(t, job.Name, job.ComputeTrainingKey(memberKeys, foldKeys[job.FoldIndex]), job.Key)
		}
	}
}
