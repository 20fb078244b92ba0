package main

import (
	"strings"
	"testing"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/version"
)

func TestVersionAndCompletion(t *testing.T) {
	versionPrefix := "tagbench " + version.String() + " (" + kernel.InstructionSet() + " kernels, go"
	for line, expected := range map[string]string{
		"--version":                                   versionPrefix,
		"completion bash":                             "# bash completion",
		"__complete taggers b":                        "baseline\t",
		"__complete train --tagger t":                 "tnt\t",
		"__complete compare --taggers hmm,c":          "hmm,crf\t",
		"__complete compare --set cr":                 "crf.\n",
		"__complete compare --grid lstm-word.":        "lstm-word.epochs=\t",
		"__complete train --tagger lstm-word --set e": "epochs=\t",
		"__complete convert --to c":                   "conllu\n",
		"__complete brown --format l":                 "leipzig\n",
		"__complete inspect --tags u":                 "upos+feats\n",
		"__complete run --split o":                    "official\n",
	} {
		var stdout, stderr strings.Builder
		status := executeCommandLine(t.Context(), strings.Fields(line), nil, &stdout, &stderr)
		if status != exitSuccess || !strings.Contains("\n"+stdout.String(), "\n"+expected) {
			t.Errorf("%s: got exit status %d, expected 0 and a line that starts with %q:\n%s%s",
				line, status, expected, &stdout, &stderr)
		}
	}
}
