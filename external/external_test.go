package external

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/cputime"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func TestMain(m *testing.M) {
	testutil.ServeFakeTagger()
	m.Run()
}

var sampleSentences = []dataset.Sentence{{
	Words: []string{"New York", "a\tb", "."},
	Tags:  []string{"proper noun", "odd\ttag", "."},
}}

func fitSampleModel(t *testing.T, settings tagger.Settings) (*tagger.Model, error) {
	training := tagger.Training{Data: dataset.Index(sampleSentences), Settings: settings, Seed: 13}
	return Trainer.Fit(t.Context(), training)
}

func TestLoadedModelRunsOnlyAllowedCommand(t *testing.T) {
	temporaryDirectory := t.TempDir()
	t.Setenv("TMPDIR", temporaryDirectory)
	trained, err := fitSampleModel(t, tagger.Settings{"command": testutil.GetFakeTaggerCommand("works")})
	testutil.RequireNoError(t, err)
	trained.Settings["command"] = testutil.GetFakeTaggerCommand("fails")
	loaded, err := tagger.Catalog{Trainer}.Unmarshal(trained.Marshal())
	testutil.RequireNoError(t, err)
	if _, err := loaded.Tag(t.Context(), dataset.ListWords(sampleSentences)); !errors.Is(err, ErrNotAllowed) {
		t.Errorf("Tag before Allow: error = %v, expected ErrNotAllowed", err)
	}
	testutil.RequireNoError(t, Allow(loaded, testutil.GetFakeTaggerCommand("works")))
	tags, err := loaded.Tag(t.Context(), dataset.ListWords(sampleSentences))
	if err != nil || !slices.Equal(tags[0], sampleSentences[0].Tags) {
		t.Errorf("Tag = %q, %v; expected %q", tags, err, sampleSentences[0].Tags)
	}
	if remaining, _ := os.ReadDir(temporaryDirectory); len(remaining) > 0 {
		t.Errorf("temporary files were not removed: %v", remaining)
	}

	trained.Tagger.(*model).files[0].name = "../outside"
	if _, err := (tagger.Catalog{Trainer}).Unmarshal(trained.Marshal()); !errors.Is(err, tagger.ErrCorrupt) {
		t.Errorf("file name outside the model directory: error = %v, expected a corrupt-model error", err)
	}
}

func TestSubprocessCPUTimeIsAccounted(t *testing.T) {
	var account cputime.Account
	settings := tagger.Settings{"command": testutil.GetFakeTaggerCommand("works")}
	training := tagger.Training{Data: dataset.Index(sampleSentences), Settings: settings}
	_, err := Trainer.Fit(account.AttachToContext(t.Context()), training)
	testutil.RequireNoError(t, err)
	if account.TakeTotal() == 0 && runtime.GOOS != "windows" { // The CPU clock resolution on Windows is too coarse.
		t.Error("subprocess CPU time = 0, expected a positive value")
	}
}

func TestFailuresReportCause(t *testing.T) {
	for _, c := range []struct {
		settings tagger.Settings
		expected []string
	}{
		{nil, []string{"option command is empty"}},
		{tagger.Settings{"command": "python3 'a b"}, []string{"unterminated"}},
		{tagger.Settings{"command": filepath.Join("no", "such", "program")}, []string{"program train': "}},
		{
			tagger.Settings{"command": testutil.GetFakeTaggerCommand("fails")},
			[]string{"exit status 3", "simulated failure with seed 13"},
		},
		{
			tagger.Settings{"command": testutil.GetFakeTaggerCommand("hangs"), "time-limit": "0.3"},
			[]string{"timed out after 0.3 seconds"},
		},
		{tagger.Settings{"command": testutil.GetFakeTaggerCommand("skips-output")}, []string{"OUTPUT file not found"}},
		{tagger.Settings{"command": testutil.GetFakeTaggerCommand("drops-word")}, []string{"line 1", `"New York"`}},
	} {
		model, err := fitSampleModel(t, c.settings)
		if err == nil {
			_, err = model.Tag(t.Context(), dataset.ListWords(sampleSentences))
		}
		for _, expected := range c.expected {
			if err == nil || !strings.Contains(err.Error(), expected) || len(err.Error()) > 2*maxLogBytes {
				t.Errorf("%v: got %.300v, expected %q", c.settings, err, expected)
			}
		}
	}
}

func TestSplitWordsHandlesQuotes(t *testing.T) {
	got, err := splitWords(` C:\bin\tag.exe  "two words" --name='it"s' "" $HOME; *|x`)
	expected := []string{`C:\bin\tag.exe`, "two words", `--name=it"s`, "", "$HOME;", "*|x"}
	if err != nil || !slices.Equal(got, expected) {
		t.Errorf("splitWords = %q, %v; expected %q", got, err, expected)
	}
}

func TestParseOutputValidatesWords(t *testing.T) {
	text := [][]string{{"a", "b"}, {}, {"c"}}
	expectedTags := [][]string{{"X", "Y"}, {}, {"New"}}
	for output, expectedError := range map[string]string{
		"a\tX\nb\tY\n\nc\tNew\n\n":               "",
		"\ufeffa\tX\t\r\nb\tY\r\n \r\n\nc\tNew":  "",
		"a\tX\nb\tY\n":                           "before word 1 of sentence 3",
		"a\tX\nb\n\nc\tNew\n":                    "line 2",
		"a\tX\nB\tY\n\nc\tNew\n":                 "line 2",
		"a\tX\t0.9\nb\tY\t0.8\n\nc\tNew\t0.7\n":  "line 1",
		"a\tX\nb\tY\n\nc\tNew\n\nall finished\n": "OUTPUT line 6: unexpected \"all finished\" after the last word",
	} {
		tags, err := parseOutput(output, text, []string{"X", "Y"})
		if expectedError == "" && !reflect.DeepEqual(tags, expectedTags) {
			t.Errorf("parseOutput(%q) = %q, %v; expected %q", output, tags, err, expectedTags)
		}
		if expectedError != "" && (err == nil || !strings.Contains(err.Error(), expectedError)) {
			t.Errorf("parseOutput(%q): error = %v, expected %q", output, err, expectedError)
		}
	}
}

func FuzzParseOutput(f *testing.F) {
	f.Add("a\tX\n\n", "a")
	f.Add("", " \u2028\xff")
	f.Fuzz(func(t *testing.T, output, word string) {
		if tags, err := parseOutput(output, [][]string{{word}}, nil); err == nil && tags[0][0] == "" {
			t.Error("accepted an empty tag")
		}
		tags, err := parseOutput("a\tA\n"+escapeField(word)+"\tX\n", [][]string{{"a", word}}, nil)
		if err != nil || tags[0][1] != "X" {
			t.Errorf("word %q does not round-trip: %v", word, err)
		}
	})
}

func TestNLTKExampleReachesMinimumAccuracy(t *testing.T) {
	const probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('nltk'))"
	if exec.Command("python3", "-c", probe).Run() != nil {
		t.Skip("python3 with nltk is not installed")
	}
	sentences := synth.Generate(1, 12, 3000)
	train := sentences[50:]
	test := sentences[:50]
	settings := tagger.Settings{"command": "python3 examples/nltk_perceptron.py"}
	model, err := Trainer.Fit(t.Context(), tagger.Training{Data: dataset.Index(train), Settings: settings})
	testutil.RequireNoError(t, err)
	tags, err := model.Tag(t.Context(), dataset.ListWords(test))
	testutil.RequireNoError(t, err)
	var accuracy eval.Accuracy
	for i, s := range test {
		accuracy.Add(s, tags[i], model.Words)
	}
	if accuracy.All.Percent() < 85 {
		t.Errorf("accuracy = %.1f, expected at least 85", accuracy.All.Percent())
	}
}
