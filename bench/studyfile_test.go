package bench

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/bench/internal/studyfile"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagger"
)

const studyText = `title = "T"
[protocol]
folds = 5
tags = "upos"
[[corpus]]
path = "a.tsv"
[[corpus]]
name = "B"
path = "b.csv"
tokens = 0
columns = { word = 2, tag = "pos" }
text = "b.txt"
reference_accuracy = 95
[[tagger]]
kind = "probe"
[[tagger]]
name = "grid"
kind = "other"
options = { clusters = "off" }
[tagger.grid]
seconds = [1, 2.0]
[clusters]
clusters = 64
[[output]]
name = "t"
kind = "accuracy"
systems = ["grid", "probe"]
`

func (f *fixture) newReader() StudyReader {
	return StudyReader{Catalog: f.catalog, CheckOutput: func(o eval.Output) error {
		if o.Kind != "accuracy" {
			return errors.New("unknown output kind")
		}
		return nil
	}}
}

func TestReadStudy(t *testing.T) {
	f := newFixture(t)
	reader := f.newReader()
	reader.DataDirectory = filepath.Join(f.directory, "data")
	study, err := reader.Read(f.writeFile("study.toml", "\ufeff"+strings.ReplaceAll(studyText, "\n", "\r\n")))
	f.requireNoError(err)
	expected := Corpus{
		Name: "B", Path: filepath.Join(reader.DataDirectory, "b.csv"), Tokens: new(0),
		Text: []string{filepath.Join(reader.DataDirectory, "b.txt")}, ReferenceAccuracy: 95,
		Read: corpus.Options{Layer: "upos", Columns: corpus.Columns{Word: "2", Tag: "pos"}},
	}
	grid := Tagger{
		Name: "grid", Kind: "other",
		Options: tagger.Settings{"clusters": "off"}, Grid: map[string][]string{"seconds": {"1", "2"}},
	}
	if !reflect.DeepEqual(study.Corpora[1], expected) || !reflect.DeepEqual(study.Taggers[1], grid) ||
		study.Protocol.Folds != 5 || study.Protocol.Seeds != AutoSeeds || study.Clusters["clusters"] != "64" {
		t.Errorf("got %+v", study)
	}

	f.writeFile("data/b.csv", "")
	missing := study.RemoveMissingFiles()
	if len(missing) != 2 || !missing[0].IsCorpus || missing[1].Path != expected.Text[0] ||
		len(study.Corpora) != 1 || len(study.Corpora[0].Text) != 0 {
		t.Errorf("got missing files %+v", missing)
	}
	siblingPath := f.writeFile("a.tsv", "")
	if study, _ := reader.Read(filepath.Join(f.directory, "study.toml")); study.Corpora[0].Path != siblingPath {
		t.Errorf("a file in the study's directory resolved to %s", study.Corpora[0].Path)
	}
}

func TestStudyErrorsHaveLineNumbers(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct{ original, replacement, expectedError string }{
		{"folds = 5", "fold = 5", `line 3: unknown key "fold"; expected one of split, tokens`},
		{"folds = 5", `folds = "5"`, "line 3: folds must be an integer"},
		{"folds = 5", "folds = 1", "line 3: fold count is 1"},
		{"folds = 5", `granularity = "fine"`, "line 3: "},
		{`"upos"`, `"pos"`, "line 4: "},
		{"[protocol]", "[protocols]", `line 2: unknown key "protocols"`},
		{`path = "a.tsv"`, `group = "g"`, "line 5: missing corpus path"},
		{`path = "a.tsv"`, `path = a.tsv`, "at start of value; strings must be quoted"},
		{`path = "a.tsv"`, `path = "C:\Users\a.tsv"`, "in single quotes"},
		{`path = "a.tsv"`, "path = “a.tsv”", "unexpected character U+201C '“'"},
		{`path = "a.tsv"`, "path\u00a0= 'a.tsv'", "U+00A0"},
		{`path = "a.tsv"`, "'pâth' =\u00a0'a.tsv'", "U+00A0"},
		{`name = "B"`, `name = "a"`, `line 8: duplicate corpus name "a"`},
		{"tokens = 0", `split = "random"`, `line 10: unknown split "random"`},
		{"word = 2", "wrod = 2", `line 11: unknown key "wrod"`},
		{"= 95", "= 950", "line 13: reference accuracy"},
		{`kind = "probe"`, `kind = "prob"`, `line 15: unknown tagger "prob"`},
		{`name = "grid"`, `name = "probe"`, `line 17: duplicate tagger name "probe"`},
		{`clusters = "off"`, `cluster = "off"`, `line 19: other: unknown option "cluster"`},
		{`clusters = "off"`, `seconds = 3`, "line 21: grid: option seconds has both"},
		{"[1, 2.0]", "[1, 2.5]", `line 21: other: invalid value "2.5" for option seconds`},
		{"[1, 2.0]", "[]", "line 21: grid: empty value list for grid option"},
		{"[1, 2.0]", "[1, 1]", `duplicate tagger name "grid seconds=1"`},
		{"clusters = 64", "size = 64", `line 23: clusters: unknown option "size"`},
		{`"accuracy"`, `"pie"`, "line 24: unknown output kind"},
		{`["grid", "probe"]`, `["other"]`, `line 27: tagger "other" is not in the study; expected one of probe, grid`},
	} {
		text := strings.Replace(studyText, c.original, c.replacement, 1)
		_, err := f.newReader().parseSource(studyfile.Source{Path: "s.toml", Text: []byte(text)})
		f.expectError(err, "s.toml:", c.expectedError)
	}
}

func FuzzStudyFile(f *testing.F) {
	f.Add(studyText)
	f.Add(`corpus = [{path = "a"}]` + "\n" + `tagger = [{kind = "voting", options.members = ["probe", "x"]}]`)
	reader := newFixture(f).newReader()
	f.Fuzz(func(t *testing.T, text string) {
		study, err := reader.parseSource(studyfile.Source{Path: "s.toml", Text: []byte(text)})
		located, ok := errors.AsType[*textfile.Error](err)
		if (study == nil) != ok || ok && located.Line > 1+strings.Count(text, "\n") {
			t.Errorf("got %v, %v", study, err)
		}
	})
}
