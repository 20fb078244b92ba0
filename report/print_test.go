package report

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
)

func TestMainTableKeepsFiveTaggersWithin120Columns(t *testing.T) {
	var mocks []mockTagger
	for _, name := range []string{"baseline", "hmm", "crf", "crf-pruned", "lstm-word-char"} {
		mocks = append(mocks, mockTagger{name, "", 0.1, 1})
	}
	study := simulateStudy(2, 12_000, 2, mocks)
	for corpusName, expectedTableCount := range map[string]int{
		"Danish-DDT":                    1,
		"Portuguese-Bosque":             1,
		"Old_Church_Slavonic-PROIEL-v2": 2,
	} {
		study.Datasets[0].Name = corpusName
		output := printToString(t, newTestReport(t, study))
		if actual := strings.Count(output, "\ncorpus-2  "); actual != expectedTableCount {
			t.Errorf("got %d tables, expected %d:\n%s", actual, expectedTableCount, output)
		}
		assertContains(t, "terminal output", strings.Join(strings.Fields(output), " "),
			"baseline hmm crf crf-pruned lstm-word-char --", "Test tokens", "Total OOV OOV %")
		for line := range strings.SplitSeq(output, "\n") {
			if width := utf8.RuneCountInString(line); width > 120 {
				t.Errorf("line width is %d, expected at most 120: %q", width, line)
			}
		}
	}
}

func ExamplePrint() {
	study := &eval.Results{
		Protocol: eval.Protocol{Split: "official"},
		Systems:  []eval.System{{Name: "mine"}},
		Datasets: []eval.Dataset{{
			Name: "pets",
			Sentences: []dataset.Sentence{
				{Words: []string{"dogs", "bark"}, Tags: []string{"NOUN", "VERB"}},
				{Words: []string{"dogs", "bite"}, Tags: []string{"NOUN", "VERB"}},
			},
			Folds: []dataset.Fold{{Train: []int{0}, Test: []int{1}}},
			Runs:  []eval.Run{{System: "mine", Predicted: []string{"NOUN", "NOUN"}}},
		}},
	}
	if err := Print(os.Stdout, study); err != nil {
		fmt.Println(err)
	}
	// Output:
	// Accuracy (%) on pets
	//
	// Tagger   All (95% CI)    OOV   Training CPU time (s)   Compared with the best system
	// mine            50.00   0.00                     n/a   best system
	//
	// 4 tokens with 2 tags; 2 test tokens, of which 1 OOV (50.0%).
	// OOV (out of vocabulary): test tokens whose word form is not in the fold's training sentences.
	//
	// Verdict: mine is the only tagger, so no comparison is possible.
	//   - mine has an accuracy of 50.00% on all tokens and 0.00% on OOV words.
}
