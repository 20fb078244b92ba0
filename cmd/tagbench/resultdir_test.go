package main

import (
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func readStoredRecords(t *testing.T, directory, kind string) map[string]string {
	t.Helper()
	records := map[string]string{}
	entries, _ := os.ReadDir(filepath.Join(directory, "store", kind))
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			records[entry.Name()] = readFile(t, directory, "store", kind, entry.Name())
		}
	}
	return records
}

// readStudyScores returns All and OOV accuracy by "corpus,tagger", empty where there is no score.
func readStudyScores(t *testing.T, directory string) map[string]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(readFile(t, directory, "results.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	scores := map[string]string{}
	for _, row := range rows[1:] {
		getCell := func(name string) string { return row[slices.Index(rows[0], name)] }
		key := getCell("corpus") + "," + getCell("tagger")
		scores[key] = strings.TrimSpace(getCell("accuracy") + " " + getCell("oov_accuracy"))
	}
	return scores
}

// expectSameResults checks that two result directories have the same predictions and scores.
func expectSameResults(t *testing.T, directory, reference string) {
	t.Helper()
	expected := readStoredRecords(t, reference, "predictions")
	actual := readStoredRecords(t, directory, "predictions")
	if len(expected) == 0 || !maps.Equal(actual, expected) {
		t.Errorf("the %d stored predictions differ from the %d of the reference run", len(actual), len(expected))
	}
	expectedScores := readStudyScores(t, reference)
	if scores := readStudyScores(t, directory); !maps.Equal(scores, expectedScores) {
		t.Errorf("got scores %v, expected %v as in the reference run", scores, expectedScores)
	}
}

// expectStudyFiles checks that the report and provenance in directory are intact and describe the same study.
func expectStudyFiles(t *testing.T, directory, corpusName string, taggers ...string) {
	t.Helper()
	var provenance struct{ Datasets, Systems []struct{ Name string } }
	requireNoError(t, json.Unmarshal([]byte(readFile(t, directory, "provenance.json")), &provenance))
	var expected, described []string
	for _, name := range taggers {
		expected = append(expected, corpusName+","+name)
	}
	for _, system := range provenance.Systems {
		described = append(described, provenance.Datasets[0].Name+","+system.Name)
	}
	scored := slices.Sorted(maps.Keys(readStudyScores(t, directory)))
	if !slices.Equal(scored, expected) || !slices.Equal(described, expected) {
		t.Errorf("%s: results.csv has %q and provenance.json %q, expected %q", directory, scored, described, expected)
	}
	manifest := readFile(t, directory, ".report.sha256")
	expectSubstrings(t, manifest, "report.html", "tables/")
	for line := range strings.Lines(manifest) {
		digest, path, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if fmt.Sprintf("%x", sha256.Sum256([]byte(readFile(t, directory, path)))) != digest {
			t.Errorf("%s: %s belongs to another report", directory, path)
		}
	}
}
