package main

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

func TestDemoIsPlanned(t *testing.T) {
	t.Chdir(t.TempDir())
	expectCommand(t, "compare --dry-run", exitSuccess, "55 jobs: 0 stored", "synthetic-", ": hmm, fold 1",
		": crf-pruned, fold 1", ": lstm-word-char, fold 1, seed 3")
}

func TestVerdictEndsWithARunnableTrainCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSyntheticCorpus(t, "toy.tsv", 900)
	var stdout, stderr bytes.Buffer
	const compare = "compare toy.tsv --taggers crf --folds 5 --set crf.epochs=3 --grid crf.window=1 --encoding latin1"
	status := executeCommandLine(t.Context(), strings.Fields(compare), nil, &stdout, &stderr)
	if status != exitSuccess {
		t.Fatal(&stderr)
	}
	const expected = "train --tagger crf --set epochs=3 --set window=1 --model crf.model --encoding latin1 toy.tsv"
	if !strings.HasSuffix(stdout.String(), "\n  tagbench "+expected+"\n") {
		t.Errorf("the output does not end with %q:\n%s", expected, &stdout)
	}
	expectCommand(t, expected, exitSuccess, "crf.model: crf, trained on")
}

func TestGridSkipsCurveSizeOfOneSentence(t *testing.T) {
	t.Chdir(t.TempDir())
	var text strings.Builder
	for i := range 20 {
		fmt.Fprintf(&text, "the\tDT\ndog%d\tNN\nbarks\tVBZ\n\n", i)
	}
	writeFile(t, "a.tsv", text.String())
	expectCommand(t, "compare a.tsv --folds 2 --taggers hmm --grid hmm.rare=1,10 --curve 3,15", exitSuccess,
		"hmm (tuned)")
}
