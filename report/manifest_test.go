package report

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/tagbench/tagbench/internal/manifest"
)

func TestPublishRemovesStaleFilesAndPreservesUserFiles(t *testing.T) {
	directory := t.TempDir()
	writeUserFile := func(path, content string) {
		if err := writeFile(filepath.Join(directory, path), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	publishReport := func(content string, paths ...string) {
		var files []outputFile
		for _, path := range paths {
			files = append(files, outputFile{path, []byte(content)})
		}
		if err := publishFiles(directory, files, 2); err != nil {
			t.Fatal(err)
		}
	}
	writeUserFile("results.csv", "user")
	writeUserFile("plots/user.svg", "user")
	publishReport("first", "results.csv", "report.html", "plots/stale.svg", "plots/edited.svg")
	writeUserFile("plots/edited.svg", "edited")
	writeUserFile("results.csv", "edited")
	publishReport("second", "results.csv", "report.html")
	actual := readDirectory(t, directory)
	delete(actual, manifest.FileName)
	expected := map[string]string{
		"results.csv":        "second",
		"report.html":        "second",
		"results.kept-1.csv": "user",
		"results.kept-2.csv": "edited",
		"plots/user.svg":     "user",
		"plots/edited.svg":   "edited",
	}
	if !maps.Equal(actual, expected) {
		t.Errorf("got files %v, expected %v", actual, expected)
	}
}
