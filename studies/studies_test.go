// Package studies contains only the tests of the study files in its directory.
package studies

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/columns"
	"github.com/tagbench/tagbench/internal/lexicon"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/report"
)

func readStudy(t *testing.T, path, data string) *bench.Study {
	t.Helper()
	study, err := bench.StudyReader{
		Catalog:       catalog.All(),
		DataDirectory: data,
		CheckOutput:   report.ValidateOutput,
	}.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return study
}

func TestEveryStudyParsesAndPlans(t *testing.T) {
	corpusCounts := map[string]int{
		"horsmann-zesch.toml":           27,
		"horsmann-zesch-grid.toml":      27,
		"horsmann-zesch-full-size.toml": 4,
		"heigold.toml":                  15,
		"flagship.toml":                 25,
		"flagship-curve.toml":           1,
		"flagship-granularity.toml":     1,
		"best-ablation.toml":            4,
	}
	paths, _ := filepath.Glob("*.toml")
	if len(paths) != len(corpusCounts) {
		t.Fatalf("found %v, expected %d files", paths, len(corpusCounts))
	}
	var stubCorpus []byte
	for _, sentence := range synth.Generate(1, 12, 400) {
		stubCorpus = columns.AppendSentence(stubCorpus, sentence.Words, sentence.Tags)
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			study := readStudy(t, path, t.TempDir())
			if len(study.Corpora) != corpusCounts[path] {
				t.Errorf("%d corpora, expected %d", len(study.Corpora), corpusCounts[path])
			}
			for i := range study.Corpora {
				c := &study.Corpora[i]
				if c.Obtain == "" && !strings.HasPrefix(c.Path, "ud:") || c.Group == "" {
					t.Errorf("%s: missing key group or obtain", c.Name)
				}
				c.Path = t.TempDir()
				c.Read = corpus.Options{}
				c.Coarse = ""
				for _, name := range []string{"train.tsv", "test.tsv"} {
					if err := os.WriteFile(filepath.Join(c.Path, name), stubCorpus, 0o666); err != nil {
						t.Fatal(err)
					}
				}
			}
			study.Protocol.RunFolds = 1
			study.RemoveMissingFiles()
			if _, err := bench.NewPlan(t.Context(), study, catalog.All(), t.TempDir()); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTreebanksPinTheirRelease(t *testing.T) {
	paths, _ := filepath.Glob("*.toml")
	for _, path := range paths {
		for _, c := range readStudy(t, path, "").Corpora {
			if strings.HasPrefix(c.Path, "ud:") && !strings.Contains(c.Path, "@") {
				t.Errorf("%s: %s has no release", path, c.Path)
			}
		}
	}
}

func TestHeigoldUsesDirectoryNamesOfRelease13(t *testing.T) {
	const expected = "UD_Arabic UD_Bulgarian UD_Czech UD_English UD_Estonian UD_Finnish UD_French " +
		"UD_Hindi UD_Hungarian UD_Romanian UD_Russian-SynTagRus UD_Turkish"
	var names []string
	for _, c := range readStudy(t, "heigold.toml", "").Corpora {
		if filepath.Dir(c.Path) == "ud-1.3" {
			names = append(names, filepath.Base(c.Path))
		}
	}
	if actual := strings.Join(names, " "); actual != expected {
		t.Errorf("directories %s, expected %s", actual, expected)
	}
}

func TestTagMapsTargetUPOS(t *testing.T) {
	upos := strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
	for _, name := range []string{"dutch", "english", "portuguese", "slovak"} {
		t.Run(name, func(t *testing.T) {
			mapping, err := lexicon.ReadTagMap(filepath.Join("upos", name+".tsv"), "")
			if err != nil {
				t.Fatal(err)
			}
			for fine, coarse := range mapping {
				if !slices.Contains(upos, coarse) {
					t.Errorf("%s is mapped to %s, expected a UPOS tag", fine, coarse)
				}
			}
			t.Run("for every tag of the corpus", func(t *testing.T) {
				path := testutil.GetRealDataPath(t, "horsmann/"+name+".tsv.gz")
				c, err := corpus.Read(t.Context(), corpus.Options{}, path)
				if err != nil {
					t.Fatal(err)
				}
				for _, tag := range dataset.Index(c.Sentences).Tags.Items {
					if mapping[tag] == "" {
						t.Errorf("%s is not mapped", tag)
					}
				}
			})
		})
	}
}
