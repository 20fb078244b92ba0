package report

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/eval"
)

func TestResultsCSVHasOneRowPerCorpusAndSystem(t *testing.T) {
	content := newTestReport(t, newMinimalStudy()).buildResultsTable().FormatCSV()
	var actual []string
	for _, record := range parseCSV(t, "results.csv", string(content)) {
		actual = append(actual, strings.Join(record[:6], ","))
	}
	expected := []string{
		"corpus,tagger,tags,tokens,accuracy,oov_accuracy",
		"cats,old,4,8,50,50",
		"cats,new,4,8,75,100",
		"dogs,old,3,6,100,",
		"dogs,new,3,6,,",
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("got records %q, expected %q", actual, expected)
	}
}

func TestOOVRateIsRelativeToTestTokens(t *testing.T) {
	study := newMinimalStudy()
	study.Datasets = study.Datasets[:1]
	corpus := &study.Datasets[0]
	corpus.Sentences = simulateStudy(1, 120, 2, nil).Datasets[0].Sentences // 10 sentences of 12 tokens.
	corpus.Sentences[9].Words = strings.Fields("x y z " + strings.Repeat(corpus.Sentences[0].Words[0]+" ", 9))
	corpus.Runs = nil
	corpus.Folds[0].Train = []int{0, 1, 2, 3, 4, 5, 6, 7, 8}
	corpus.Folds[0].Test = []int{9}
	r := newTestReport(t, study)
	assertContains(t, "accuracy.csv", string(r.buildAccuracyTable(r.getDefaultView()).FormatCSV()),
		"tokens,test_tokens,oov_tokens,oov_rate", ",120,12,3,25")
}

func TestFilesAreDeterministicAndLabelSyntheticData(t *testing.T) {
	study := simulateStudy(3, 600, 2, defaultMocks)
	for i := range study.Datasets {
		study.Datasets[i].Synthetic = true
	}
	writeReport := func(threadCount int) map[string]string {
		directory := t.TempDir()
		r := newTestReport(t, study)
		r.threadCount = threadCount
		if err := r.Write(directory); err != nil {
			t.Fatal(err)
		}
		return readDirectory(t, directory)
	}
	serialFiles := writeReport(1)
	parallelFiles := writeReport(5)
	for path, content := range serialFiles {
		if parallelFiles[path] != content {
			t.Errorf("%s differs between 1 and 5 threads", path)
		}
		if slices.Contains([]string{".svg", ".md", ".json", ".html"}, filepath.Ext(path)) {
			assertContains(t, path, content, "(synthetic data)")
		}
	}
	for path, expected := range map[string]string{
		"plots/tagset-size.svg": "per 100 tags",
		"plots/tagset-size.png": "PNG",
		"plots/tagset-size.pdf": "%%EOF",
	} {
		assertContains(t, path, serialFiles[path], expected)
	}
}

func TestDegenerateStudiesRenderWithoutNaN(t *testing.T) {
	for name, modifyStudy := range map[string]func(*eval.Results){
		"no corpora": func(study *eval.Results) { study.Datasets = nil },
		"one tagger": func(study *eval.Results) { study.Systems = study.Systems[:1] },
		"no errors":  func(study *eval.Results) { study.Datasets = study.Datasets[1:] },
		"no runs": func(study *eval.Results) {
			study.Datasets[0].Runs = nil
			study.Datasets[1].Runs = nil
		},
		"only sweeps": func(study *eval.Results) {
			study.Datasets[0].Sweep = eval.LearningCurve
			study.Datasets[1].Sweep = eval.GranularitySweep
		},
		"incomplete grid": func(study *eval.Results) {
			study.Systems[0].Grid = "g"
			study.Systems[1].Grid = "g"
		},
	} {
		t.Run(name, func(t *testing.T) {
			study := newMinimalStudy()
			for _, kind := range outputKinds {
				output := eval.Output{Name: "my-" + kind.name, Kind: kind.name}
				if kind.requiresAgainst {
					output.ReferenceSystem = "old"
				}
				study.Outputs = append(study.Outputs, output)
			}
			modifyStudy(study)
			r := newTestReport(t, study)
			content, err := r.buildContent()
			if err != nil {
				t.Fatal(err)
			}
			page, err := r.renderPage(content)
			if err != nil {
				t.Fatal(err)
			}
			text := printToString(t, r) + string(page[strings.Index(string(page), "<body>"):])
			for _, forbidden := range []string{"NaN", "Inf", "%!"} {
				if index := strings.Index(text, forbidden); index >= 0 {
					t.Errorf("report contains %q: %.200s", forbidden, text[max(0, index-100):])
				}
			}
		})
	}
}

func BenchmarkReport(b *testing.B) {
	study := simulateStudy(29, 50_000, 10, append([]mockTagger{{"lstm", "", 0.03, 60}}, defaultMocks...))
	for b.Loop() {
		r, err := New(study, 1)
		if err != nil {
			b.Fatal(err)
		}
		if err := r.Write(b.TempDir()); err != nil {
			b.Fatal(err)
		}
		if err := r.Print(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
