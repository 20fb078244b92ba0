package main

import (
	"testing"

	"github.com/tagbench/tagbench/internal/hint"
)

func TestRunStudyFile(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSyntheticCorpus(t, "corpora/here.tsv", 600)
	writeFile(t, "studies/s.toml", `
corpus = [{ path = "here.tsv", tokens = 400 }, { path = "gone.tsv", obtain = "the library" }]
tagger = [{ kind = "crf", options.epochs = 1, grid.window = [0, 1] }]
output = [{ name = "windows", kind = "accuracy", systems = ["crf"] }]
`)
	expectCommand(t, "run studies/s.toml", exitFailure, "all of the study's corpora are missing", "--data")
	const line = "run studies/s.toml --data corpora --run-folds 2 --seeds 1 --out out"
	expectCommand(t, line, exitFailure, "gone.tsv", "obtain from: the library", "--skip-missing")
	expectCommand(t, line+" --skip-missing --set crf.window=2 --dry-run", exitSuccess, "gone.tsv", "4 jobs")

	// The CRF's jobs exceed the memory budget, and the baseline's do not.
	expectCommand(t, line+" --skip-missing --memory 1.1M", exitFailure, "8 jobs failed",
		"here: crf window=0, fold 1: estimated memory")
	if scores := readStudyScores(t, "out"); scores["here,baseline"] == "" || scores["here,crf window=0"] != "" {
		t.Errorf("got scores %v, expected only the baseline's", scores)
	}
	expectCommand(t, "status out", exitSuccess, "2 done, 0 running, 8 failed, 0 waiting", "exceeds the budget",
		"tagbench run studies/s.toml")
	expectCommand(t, line+" --skip-missing", exitSuccess, "10 jobs: 2 stored, 8 to run")
	readFile(t, "out/tables/windows.csv")
}

func TestOptionsAreFormattedForEachCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "latin.tsv", "caf\xE9\tNOUN\n")
	writeFile(t, "s.toml", `corpus = [{ path = "latin.tsv" }]`+"\n"+`tagger = [{ kind = "hmm" }]`)
	expectCommand(t, "compare latin.tsv", exitFailure, "--encoding latin1")
	expectCommand(t, "run s.toml", exitFailure, `study-file key encoding = "latin1"`)
	if actual := formatRunOption(hint.Option{Name: "tag-column",
		Value: "3"}); actual != "study-file key columns.tag = 3" {
		t.Errorf("got %q, expected the key columns.tag", actual)
	}
}

func TestOptionsInJobFailuresAreFormatted(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSyntheticCorpus(t, "toy.tsv", 300)
	writeFile(t, "latin.txt", "caf\xE9 noir\n")
	writeFile(t, "s.toml", `corpus = [{ path = "toy.tsv", text = "latin.txt" }]`+"\n"+`tagger = [{ kind = "crf" }]`)
	for commandLine, expected := range map[string]string{
		"compare toy.tsv --taggers crf --text latin.txt": "--encoding latin1",
		"run s.toml": `study-file key encoding = "latin1"`,
	} {
		expectCommand(t, commandLine+" --run-folds 1 --seeds 1 --out out", exitFailure, "jobs failed", expected)
		expectCommand(t, "status out", exitSuccess, expected)
	}
}
