package main

import (
	"testing"
)

func TestInspectCountsAndConvertRoundTrip(t *testing.T) {
	setUpTreebank(t)
	expectJSONFields(t, "inspect --json tb",
		`{"sentences":5,"tokens":12,"tags":4,"layers":{"upos":3,"upos+feats":4,"xpos":4},"warnings":[]}`)
	expectCommand(t, "inspect tb", exitSuccess, "train          2       5      5     3")
	if got := captureStdout(t, "convert --to conllu tb/x-test.conllu", ""); got != readFile(t, "tb/x-test.conllu") {
		t.Errorf("CoNLL-U round trip returned %q, expected the input", got)
	}
	if got := captureStdout(t, "convert --to underscore --tags xpos tb/x-dev.conllu", ""); got != "dogs_NNS ._.\n" {
		t.Errorf("got %q, expected dogs_NNS ._.", got)
	}
	writeFile(t, "test.conllu", readFile(t, "tb/x-train.conllu"))
	expectCommand(t, "inspect tb/x-train.conllu test.conllu", exitSuccess, "test and train overlap: 2 of 2")
}

func TestOutputExtensionSelectsFormat(t *testing.T) {
	setUpTreebank(t)
	captureStdout(t, "train --tagger baseline --tags upos --model m tb", "")
	writeFile(t, "text.txt", "dogs\n\ndogs bark .\n")
	for name, format := range map[string]string{"x.conllu": "conllu", "x.csv": "csv", "x.tsv": "tsv", "x.xlsx": "xlsx",
		"x.vrt": "vertical", "x.xml": "tei"} {
		captureStdout(t, "tag --model m --out tagged-"+name+" text.txt", "")
		expectJSONFields(t, "inspect --json tagged-"+name, `{"format":"`+format+`","sentences":2,"tokens":4,"tags":3}`)
		captureStdout(t, "convert --out converted-"+name+" tb/x-test.conllu", "")
		expectJSONFields(t, "inspect --json converted-"+name, `{"format":"`+format+`","sentences":2,"tokens":5}`)
	}
	expectCommand(t, "convert --to tsv --out y.xlsx tb", exitUsage,
		"--to is tsv, but the extension of y.xlsx selects xlsx")
	expectCommand(t, "convert --out y.txt tb", exitUsage, "specify the format with --to")
	captureStdout(t, "convert --to tiger --out y.xml tb", "")
	expectJSONFields(t, "inspect --json y.xml", `{"format":"tiger"}`)
}

func TestConvertReportsDroppedColumns(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "a.csv", "word,tag,gloss\ndogs,NOUN,Hunde\nbark,VERB,bellen\n")
	expectCommand(t, "convert --to tsv a.csv", exitSuccess, "dogs\tNOUN\n", "omitted input columns: gloss")
	captureStdout(t, "convert --out b.tsv a.csv", "")
	expectSubstrings(t, readFile(t, "b.tsv"), "word\ttag\tgloss\ndogs\tNOUN\tHunde\nbark\tVERB\tbellen\n")
}
