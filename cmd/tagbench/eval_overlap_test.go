package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/synth"
)

// generateParts returns four disjoint samples of 100 sentences.
func generateParts() [][]dataset.Sentence {
	return slices.Collect(slices.Chunk(synth.Generate(1, 12, 10_000)[:400], 100))
}

func TestTrainingDataIsRejectedOrLabelled(t *testing.T) {
	t.Chdir(t.TempDir())
	parts := generateParts()
	const file = "UD_Toy-PUD/toy-ud-test.conllu"
	writeSentenceFile(t, "a.tsv", parts[0])
	writeFile(t, file, captureStdout(t, "convert --to conllu a.tsv", ""))
	t.Setenv("TAGBENCH_UD", ".")
	captureStdout(t, "train --tagger hmm --model m ud:Toy-PUD", "")
	captureStdout(t, "tag --model m --out tagged.conllu "+file, "")
	writeSentenceFile(t, "renamed/copy.tsv", parts[0])
	for _, source := range []string{"ud:Toy-PUD", "ud:Toy-PUD:test", "UD_Toy-PUD", "renamed"} {
		expectCommand(t, "eval --model m "+source, exitFailure, "resolves to the model's training data")
		expectCommand(t, "eval --predicted tagged.conllu --train a.tsv "+source, exitFailure,
			"resolves to the model's training data")
	}
	writeFile(t, "unsegmented.tsv", strings.ReplaceAll(readFile(t, "a.tsv"), "\n\n", "\n"))
	expected := fmt.Sprintf(`{"evaluated_on":"training","training_tokens":%d}`, dataset.CountTokens(parts[0]))
	for _, source := range []string{file, "a.tsv", "unsegmented.tsv"} {
		expectCommand(t, "eval --model m "+source, exitSuccess, "Training accuracy")
		expectJSONFields(t, "eval --json --model m "+source, expected)
		expectJSONFields(t, "eval --json --predicted tagged.conllu --train a.tsv "+source, expected)
	}
}

func TestOverlapWithTrainingData(t *testing.T) {
	t.Chdir(t.TempDir())
	parts := generateParts()
	writeSentenceFile(t, "a.tsv", parts[0])
	writeSentenceFile(t, "b.tsv", parts[1])
	writeSentenceFile(t, "c.tsv", parts[2])
	captureStdout(t, "train --tagger hmm --model m --dev c.tsv a.tsv b.tsv", "")
	expectJSONFields(t, "eval --json --model m b.tsv", `{"evaluated_on":"training"}`)
	expectJSONFields(t, "eval --json --model m c.tsv", `{"evaluated_on":"dev"}`)

	writeSentenceFile(t, "repeats/text.tsv", slices.Concat(parts[3], parts[0][:3]))
	expectJSONFields(t, "eval --json --model m repeats", `{"evaluated_on":"held-out"}`)

	writeSentenceFile(t, "partial/text.tsv", slices.Concat(parts[3], parts[0][:30]))
	expectCommand(t, "eval --model m partial", exitFailure, "training data")
	expectJSONFields(t, "eval --json --model m partial/text.tsv", `{"evaluated_on":"partly-training"}`)
	expectCommand(t, "eval --model m partial/text.tsv", exitSuccess, "Training accuracy", "Held-out accuracy")

	writeSentenceFile(t, "repeats/leaked.tsv", parts[1][:4])
	expectCommand(t, "eval --model m repeats", exitFailure, "training data")
}

func TestTrainAndEvalSelectDisjointFiles(t *testing.T) {
	setUpTreebank(t)
	writeFile(t, "tb/extra.conllu", formatCoNLLU("more/ADV/RB/_"))
	expectCommand(t, "train --tagger baseline --model m tb", exitSuccess, "trained on 6 tokens", "2 of 4 files")
	expectJSONFields(t, "eval --json --model m tb", `{"tokens":5,"evaluated_on":"held-out"}`)

	writeFile(t, "small/x-dev.conllu", readFile(t, "tb/x-dev.conllu"))
	writeFile(t, "small/x-test.conllu", readFile(t, "tb/x-test.conllu"))
	expectCommand(t, "train --tagger baseline --model m small", exitSuccess, "trained on 2 tokens")
	expectJSONFields(t, "eval --json --model m small", `{"tokens":5,"evaluated_on":"held-out"}`)

	expectCommand(t, "train --tagger baseline --model m tb small", exitSuccess, "trained on 8 tokens")
	expectCommand(t, "train --tagger baseline --model m tb/x-train.conllu tb/x-test.conllu", exitSuccess,
		"trained on 10 tokens", "x-test.conllu is used for training")
}
