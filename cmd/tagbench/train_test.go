package main

import (
	"testing"
)

func TestTrainWithMembersAndResources(t *testing.T) {
	setUpTreebank(t)
	writeFile(t, "paths", "01\tdogs\t5\n10\tunseen\t3\n11\tneeded\t3\n")
	writeFile(t, "lexicon", "cat\tcat\tVERB\tVBP\tTense=Pres\ndogs\tdog\tNOUN\tNNS\tNumber=Plur\n")
	writeFile(t, "needed.txt", "needed words\n")
	expectCommand(t, "train --tagger crf --model m --clusters paths --keep-words needed.txt tb", exitSuccess,
		"paths: 3 words, covering 20.0% of the corpus's tokens")
	writeFile(t, "foreign", "0\tHunde\t5\n")
	expectCommand(t, "train --tagger crf --model n --clusters foreign tb", exitFailure,
		"foreign: file covers 0 of 5 corpus word types")
	model, err := loadModel("m", "")
	requireNoError(t, err)
	if clusters := model.Resources.Clusters; len(clusters) != 2 || clusters["needed"] != "11" {
		t.Errorf("got clusters %v, expected those of dogs and needed", clusters)
	}
	expectCommand(t, "train --tagger hmm --model m --lexicon lexicon tb", exitSuccess,
		"covers 20.0% of the tokens, and has the gold tag for 100.0% of the covered tokens")
	expectSubstrings(t, captureStdout(t, "tag --model m", "cat\n"), "cat\tVERB|Tense=Pres\n")

	const ensemble = "train --tagger ensemble --model m --set members=lstm-word,lstm-char " +
		"--set lstm-word.epochs=1 --set lstm-char.epochs=1 tb"
	captureStdout(t, ensemble, "")
	first := readFile(t, "m")
	expectJSONFields(t, "eval --json --model m tb", `{"tokens":5}`)
	captureStdout(t, ensemble+" --set lstm-char.hidden=4", "")
	if len(readFile(t, "m")) >= len(first) {
		t.Error("lstm-char.hidden=4 did not reduce the model size")
	}
}

func TestTrainOverwritesOnlyModels(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = "dogs\tNOUN\n"
	const train = "train --tagger baseline b.tsv --model "
	writeFile(t, "a.tsv", text)
	writeFile(t, "b.tsv", text)
	expectCommand(t, train+"a.tsv", exitFailure, "not a tagbench model", "--force")
	expectCommand(t, train+"b.tsv --force", exitFailure, "would overwrite the input")
	for _, path := range []string{"a.tsv", "b.tsv"} {
		if actual := readFile(t, path); actual != text {
			t.Errorf("%s = %q, expected %q", path, actual, text)
		}
	}
	writeFile(t, "empty", "")
	for _, arguments := range []string{"empty", "a.tsv --force", "a.tsv"} {
		expectCommand(t, train+arguments, exitSuccess, "trained on 1 tokens")
	}
}
