package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestImportedPredictionsAreScored(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSyntheticCorpus(t, "toy.tsv", 600)
	const compare = "compare toy.tsv --folds 2 --set crf.epochs=2 --taggers crf"
	expectCommand(t, compare+" --dry-run", exitSuccess, "toy: crf, fold 2, seed 2", "6 jobs: 0 stored, 6 to run",
		"Estimated time", "Estimated memory")
	if _, err := os.Stat("tagbench-results"); err == nil {
		t.Error("the dry run created the result directory")
	}
	expectCommand(t, compare+" --threads 3", exitSuccess, "baseline", "Verdict")
	expectSubstrings(t, readFile(t, "tagbench-results/results.csv"), "toy,baseline,", "toy,crf,")
	expectSubstrings(t, readFile(t, "tagbench-results/provenance.json"), `"tagbench `+compare+`"`, `"epochs": "2"`,
		"InstructionSet", "Digest", "Seeds")
	expectCommand(t, compare+" --seeds 2 --dry-run", exitSuccess, "8 jobs: 6 stored, 2 to run")

	if err := os.Remove("toy.tsv"); err != nil {
		t.Fatal(err)
	}
	expectCommand(t, "status tagbench-results", exitSuccess, "6 jobs: 6 done, 0 running, 0 failed, 0 waiting")
	expectCommand(t, "folds export tagbench-results folds", exitSuccess, "Wrote 2 folds")
	for _, fold := range []string{"folds/toy/fold-1/", "folds/toy/fold-2/"} {
		expectCommand(t, "train --tagger baseline --model m "+fold+"train.tsv", exitSuccess)
		writeFile(t, fold+"predicted.tsv", captureStdout(t, "tag --model m "+fold+"test.txt", ""))
	}
	expectCommand(t, "folds import tagbench-results folds elsewhere", exitSuccess, "Imported 2 folds")
	expectCommand(t, "report tagbench-results --report again", exitSuccess, "elsewhere")
	scores := readStudyScores(t, "again")
	if scores["toy,elsewhere"] == "" || scores["toy,elsewhere"] != scores["toy,baseline"] {
		t.Errorf("the baseline scores differently on exported folds: %v", scores)
	}
}

func TestExportPreservesEditedFiles(t *testing.T) {
	setUpOutputTest(t)
	expectCommand(t, "compare a.tsv --taggers baseline --folds 2 --out out", exitSuccess)
	const export = "folds export out folds"
	const path = "folds/a/fold-2/train.tsv"
	expectCommand(t, export, exitSuccess)
	expectCommand(t, export, exitSuccess)
	exported := readFile(t, path)
	writeFile(t, path, userText)
	expectCommand(t, export, exitFailure, filepath.FromSlash(path), "--force")
	expectFileContent(t, path, userText)
	expectCommand(t, export+" --force", exitSuccess)
	expectFileContent(t, path, exported)
}
