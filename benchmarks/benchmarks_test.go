package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tagbench/tagbench/dataset"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == launcherFlag {
		runLauncher(os.Args[2], os.Args[3:])
	}
	os.Exit(m.Run())
}

func newTestSession(t *testing.T) *session {
	s := &session{ctx: t.Context(), threads: 1, repeats: 2, timeBudget: time.Hour, temporaryDirectory: t.TempDir()}
	if err := os.Mkdir(s.getCasePath(""), 0o777); err != nil {
		t.Fatal(err)
	}
	return s
}

func parseSentences(texts ...string) (all []dataset.Sentence) {
	for _, text := range texts {
		all = append(all, dataset.Sentence{Words: strings.Fields(text), Tags: strings.Fields(strings.ToUpper(text))})
	}
	return all
}

func TestTableFormat(t *testing.T) {
	ownResult := measurement{samples: []sample{{2, 5e6}, {1, 7e6}, {4, 6e6}}, accuracy: 91.234}
	var out strings.Builder
	table := &table{out: &out}
	table.writeResults("a", []row{
		{
			work: "train", peer: "P", target: target{1.5, 20}, ownResult: ownResult,
			peerResult: measurement{samples: []sample{{20, 9e8}, {40, 0}}, modelBytes: 1.5e6},
			notes:      []string{"Short."},
		},
		{work: "tag", peer: "P", ownResult: ownResult, notes: []string{"Other.", "Short."}},
	})
	table.writeNotes()
	const expected = `| a | train | P | 2 (3) | 30 (2) | **15×** | 5–40 | 1.5 / 20 | 91.23 / – | 7 / 900 | – / 1.5 | 1 |
| a | tag | P | 2 (3) | not measured | not measured | – | – / – | 91.23 / – | 7 / – | – / – | 2, 1 |

1. Short.
2. Other.
`
	if out.String() != expected {
		t.Errorf("got\n%sexpected\n%s", out.String(), expected)
	}
}

func TestRemoveDuplicatesIgnoresPunctuation(t *testing.T) {
	got := removeDuplicates(parseSentences("a b", "c d", "e", "c , d"), parseSentences("a b ."))
	if expected := parseSentences("c d", "e"); !reflect.DeepEqual(got, expected) {
		t.Errorf("got %v, expected %v", got, expected)
	}
}

func TestAddMissingTagsRestoresTagset(t *testing.T) {
	all := parseSentences("a b", "c a c", "b")
	got := addMissingTags(selectEveryNthSentence(all, 2), all)
	if expected := parseSentences("a b", "b", "c"); !reflect.DeepEqual(got, expected) {
		t.Errorf("got %v, expected %v", got, expected)
	}
}

func TestMeasureTaggingSubtractsLoadTimeAndExtrapolates(t *testing.T) {
	// The stub program takes 10 s to load and 1 s per token, and tags every word as A.
	p := program{formatWord: formatWord, matchesTag: matchesSecondField}
	p.tag = func(_ *session, _, inputPath, outputPath string) (sample, error) {
		text, _ := os.ReadFile(inputPath)
		n := len(strings.Fields(string(text)))
		return sample{seconds: float64(10 + n)}, os.WriteFile(outputPath, []byte(strings.Repeat("w\tA\n", n)), 0o666)
	}
	m := splitData{test: parseSentences("a b a a"), text: parseSentences("a b a a", "c d", "e f g h i j")}
	got, err := newTestSession(t).measureTagging(p, m, m.text[:2])
	expected := measurement{samples: []sample{{seconds: 10}, {seconds: 10}}, accuracy: 75}
	if err != nil || !reflect.DeepEqual(got, expected) {
		t.Errorf("got %v, %v; expected %v", got, err, expected)
	}
}

func TestTimeCommandReportsTimeOrError(t *testing.T) {
	s := newTestSession(t)
	executable, _ := os.Executable()
	timing, err := s.timeCommand(command{args: []string{executable, "-test.run=^$"}})
	if err != nil || timing.seconds <= 0 {
		t.Errorf("timeCommand = %v, %v; expected a positive time", timing, err)
	}
	if _, err := s.timeCommand(command{args: []string{filepath.Join(s.temporaryDirectory, "absent")}}); err == nil {
		t.Error("expected an error for a missing executable")
	}
}

func TestInterleavingCancelsDrift(t *testing.T) {
	s := &session{repeats: 3, timeBudget: time.Hour}
	// Workload 1 takes ten times as long as workload 0. The machine slows down 3× in the middle of round 2.
	slowdownFactors := []float64{1, 1, 1, 3, 3, 3}
	callCount := 0
	timing, err := s.runInterleaved(func(index int) (sample, error) {
		callCount++
		return sample{seconds: slowdownFactors[callCount-1] * float64(1+9*index)}, nil
	})
	if err != nil || timing.formatTimes() != "1 / 30" || timing.computeMedianRatio() != 10 {
		t.Errorf("times = %s, median ratio = %v, error = %v; expected 1 / 30 and 10",
			timing.formatTimes(), timing.computeMedianRatio(), err)
	}
}

func TestSelectCasesMatchesPatterns(t *testing.T) {
	if selected, err := selectCases([]string{"crf-pruned-*", "udpipe"}, false); err != nil || len(selected) != 2 {
		t.Errorf("got %v, %v; expected one default case and the slow case selected by name", selected, err)
	}
	if _, err := selectCases([]string{"hmmm"}, false); err == nil {
		t.Error("expected an error for an unknown case")
	}
}
