package report

import (
	"encoding/csv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/eval"
)

func newTestReport(t *testing.T, study *eval.Results) *Report {
	t.Helper()
	r, err := New(study, 2)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func printToString(t *testing.T, r *Report) string {
	t.Helper()
	var output strings.Builder
	if err := r.Print(&output); err != nil {
		t.Fatal(err)
	}
	return output.String()
}

func assertContains(t *testing.T, subject, actual string, expectedSubstrings ...string) {
	t.Helper()
	for _, expected := range expectedSubstrings {
		if !strings.Contains(actual, expected) {
			t.Errorf("%s does not contain %q:\n%.3000s", subject, expected, actual)
		}
	}
}

func parseCSV(t *testing.T, name, content string) [][]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	if err != nil {
		t.Fatalf("parse %s: %v", name, err)
	}
	return records
}

// readDirectory returns the content of every file under directory, by relative path.
func readDirectory(t *testing.T, directory string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(directory), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(directory, path))
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
