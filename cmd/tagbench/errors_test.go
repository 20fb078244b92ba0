package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestModelCommandErrors(t *testing.T) {
	setUpTreebank(t)
	captureStdout(t, "train --tagger baseline --tags upos --model m tb", "")
	writeFile(t, "bad.tsv", "a\tX\n\nb\xFF\tX\n")
	const train = "train --tagger baseline --model "
	for _, test := range []struct {
		line     string
		status   int
		expected string
	}{
		{"train --tagger none --model n tb", exitUsage, `unknown tagger "none"`},
		{train + "n --set epochs tb", exitUsage, "has no value"},
		{train + "n --set hmm.beam=5 tb", exitUsage, "expected baseline or one of its members"},
		{train + "n --vectors v tb", exitUsage, "unused vectors file v: no selected tagger has the option vectors"},
		{"train --tagger hmm --model n --set lexicon=on tb", exitUsage, "requires --lexicon"},
		{"train --tagger hmm --model n --set lexicon=off --lexicon l tb", exitUsage,
			"unused lexicon file l: option lexicon is off"},
		{train + "n --tags lemma tb", exitUsage, "unknown tag layer"},
		{train + "tb tb", exitUsage, "expected a file name"},
		{train + "missing/n bad.tsv", exitFailure, "write missing/n"},
		{train + "n bad.tsv", exitFailure, "bad.tsv: line 3"},
		{train + "tb/x-train.conllu tb", exitFailure, "would overwrite"},
		{train + "tb/x-dev.conllu tb", exitFailure, "would overwrite"},
		{train + "tb/x-test.conllu tb", exitFailure, "would overwrite"},
		{"tag --model m --out tb/x-dev.conllu tb/x-dev.conllu", exitFailure, "would overwrite"},
		{"tag --model m --out n bad.tsv", exitFailure, "bad.tsv: line 3"},
		{"tag --model bad.tsv tb/x-dev.conllu", exitFailure, "not a tagbench model"},
		{"eval tb", exitUsage, "model predicted"},
		{"eval --model m --tags xpos tb", exitUsage, "layer upos does not include xpos"},
		{"convert --to pdf tb", exitUsage, "expected one of"},
		{"convert --to tsv --out tb/x-dev.conllu tb", exitFailure, "would overwrite"},
		{"inspect bad.tsv tb", exitFailure, "tb (conllu"},
	} {
		expectCommand(t, test.line, test.status, test.expected)
	}
	if paths, _ := filepath.Glob("*"); strings.Join(paths, " ") != "bad.tsv m tb" {
		t.Errorf("got files %v after failed commands, expected bad.tsv, m and tb", paths)
	}
}

func TestStudyCommandErrors(t *testing.T) {
	const provenanceError = "provenance.json is corrupt or was not written by tagbench"
	t.Chdir(t.TempDir())
	writeSyntheticCorpus(t, "toy.tsv", 300)
	writeSyntheticCorpus(t, "data/toy.tsv", 300)
	writeSyntheticCorpus(t, "mine/tables/toy.tsv", 300)
	writeFile(t, "bad.tsv", "a\tX\nb\tY\nc\n")
	writeFile(t, "theirs/provenance.json", `{"scanned": 1998}`)
	writeFile(t, "newer/store/format", "99\n")
	for line, expectedMessage := range map[string]string{
		"compare toy.tsv --taggers crff":                  `unknown tagger "crff"`,
		"compare toy.tsv --taggers crf,crf":               "duplicate tagger name",
		"compare toy.tsv --taggers crf --set crf.x=1":     `unknown option "x"`,
		"compare toy.tsv --set tnt.beam=1":                `tagger "tnt" is not in the study`,
		"compare toy.tsv --set epochs=1":                  "TAGGER.OPTION=VALUE",
		"compare toy.tsv --set clusters.clusters=x":       `clusters: invalid value "x" for option clusters`,
		"compare --grid crf.window=0 --grid crf.window=1": "duplicate assignment to crf.window",
		"compare --set crf.window=0 --grid crf.window=1":  "duplicate assignment to crf.window",
		"compare toy.tsv --folds 1":                       "fold count is 1",
		"compare toy.tsv --run-folds 11":                  "folds to run is 11",
		"compare toy.tsv --split random":                  `unknown split "random"`,
		"compare toy.tsv --memory 8":                      "with a unit",
		"compare toy.tsv data/toy.tsv":                    `duplicate corpus name "toy"`,
		"compare toy.tsv --taggers crf --time 1:00":       "--time requires --slurm",
	} {
		expectCommand(t, line, exitUsage, expectedMessage)
	}
	for line, expectedMessage := range map[string]string{
		"compare absent.tsv --taggers crf":                     "absent.tsv: no such file",
		"compare toy.tsv bad.tsv --taggers crf":                "bad.tsv: line 3",
		"compare toy.tsv --taggers crf --split document":       "documents",
		"compare toy.tsv --taggers crf --split official":       "toy: ",
		"compare data --taggers crf --out data":                "is also an input",
		"compare mine/tables/toy.tsv --taggers crf --out mine": "could overwrite the input",
		"compare toy.tsv --taggers crf --out newer":            "format version 99",
		"compare toy.tsv --taggers crf --out theirs":           provenanceError,
		"compare toy.tsv --taggers crf --report bad.tsv":       "specify a directory with --report",
		"compare data --taggers crf --report data":             "specify another with --report",
		"report newer": "format version 99",
		"report data":  "not a result directory",
	} {
		expectCommand(t, line, exitFailure, expectedMessage)
	}
	if _, err := os.Stat("tagbench-results"); err == nil {
		t.Error("a rejected command created the result directory")
	}
}
