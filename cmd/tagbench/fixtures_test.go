package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/synth"
)

const userText = "corrected\tADJ\n\n"

func writeSentenceFile(t *testing.T, path string, sentences []dataset.Sentence) {
	t.Helper()
	var text strings.Builder
	for _, sentence := range sentences {
		for i, word := range sentence.Words {
			fmt.Fprintf(&text, "%s\t%s\n", word, sentence.Tags[i])
		}
		text.WriteByte('\n')
	}
	writeFile(t, path, text.String())
}

// writeSyntheticCorpus writes a synthetic corpus of about tokenCount tokens as TSV, and returns path.
func writeSyntheticCorpus(t *testing.T, path string, tokenCount int) string {
	t.Helper()
	writeSentenceFile(t, path, synth.Generate(1, 30, tokenCount))
	return path
}

// formatCoNLLU returns CoNLL-U for sentences written as "word/UPOS/XPOS/FEATS ...".
func formatCoNLLU(sentences ...string) string {
	var text strings.Builder
	for _, sentence := range sentences {
		text.WriteString("# text = a comment\n")
		for i, word := range strings.Fields(sentence) {
			cells := strings.Split(word, "/")
			fmt.Fprintf(&text, "%d\t%s\tlemma\t%s\t_\t_\t_\t_\n", i+1, cells[0], strings.Join(cells[1:], "\t"))
		}
		text.WriteString("\n")
	}
	return text.String()
}

// setUpTreebank changes to a new directory that contains the treebank "tb", with an official split.
func setUpTreebank(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	const (
		dogs   = "dogs/NOUN/NNS/Number=Plur"
		bark   = " bark/VERB/VBP/Tense=Pres"
		period = " ./PUNCT/./_"
	)
	writeFile(t, "tb/x-train.conllu",
		formatCoNLLU(dogs+bark+period, "owls/NOUN/NNS/Number=Plur hens/NOUN/NNS/Number=Plur"))
	writeFile(t, "tb/x-dev.conllu", formatCoNLLU(dogs+period))
	writeFile(t, "tb/x-test.conllu",
		formatCoNLLU(dogs+" bark/NOUN/NN/Number=Sing", "cat/NOUN/NN/Number=Sing cats/NOUN/NNS/Number=Plur"+period))
}

// setUpOutputTest changes to a new directory with two corpora, a text and the model m.
func setUpOutputTest(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	writeSyntheticCorpus(t, "a.tsv", 300)
	writeSyntheticCorpus(t, "b.tsv", 400)
	writeFile(t, "text.txt", strings.Repeat("the cat sleeps .\na dog eats !\n", 10))
	expectCommand(t, "train --tagger hmm --model m a.tsv", exitSuccess)
}
