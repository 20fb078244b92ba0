package brown

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagger"
)

const cleanPaths = "00\tthe\t9\n00\tcafé\t4\n01\t\u00a0\t3\n1\tParis\t2\n"

func readString(content string, vocabulary *dataset.Vocabulary) (tagger.Clusters, Coverage, error) {
	lines, err := textfile.NewLines(strings.NewReader(content), "paths", "")
	if err != nil {
		return nil, Coverage{}, err
	}
	return parsePaths(lines, "paths", vocabulary)
}

func TestReadAcceptsFormatVariants(t *testing.T) {
	expected := tagger.Clusters{"the": "00", "café": "00", "\u00a0": "01", "Paris": "1"}
	for name, content := range map[string]string{
		"clean":      cleanPaths,
		"Windows":    "\uFEFF" + strings.ReplaceAll(cleanPaths, "\n", "\r\n"),
		"spaces":     strings.ReplaceAll(cleanPaths, "\t", "  "),
		"padded":     strings.ReplaceAll(cleanPaths, "\n", " \t\n\n"),
		"decomposed": strings.ReplaceAll(cleanPaths, "é", "e\u0301"),
		"no counts":  "00\tthe\n00\tcafé\n01\t\u00a0\n1\tParis",
		"duplicates": "1\tcafe\u0301\t1\n" + cleanPaths + "01\tthe\t9\n",
	} {
		if got, _, err := readString(content, nil); err != nil || !maps.Equal(got, expected) {
			t.Errorf("%s: got %v (error %v), expected %v", name, got, err, expected)
		}
	}
}

func TestReadFiltersRowsByVocabulary(t *testing.T) {
	got, coverage, err := readString(cleanPaths, dataset.NewVocabulary([]string{"The", "The", "Paris", "paris"}))
	if err != nil || !maps.Equal(got, tagger.Clusters{"the": "00", "Paris": "1"}) {
		t.Errorf("unexpected clusters %v (error %v)", got, err)
	}
	expectedCoverage := Coverage{RowCount: 4, Types: 3, CoveredTypes: 2, Tokens: 4, CoveredTokens: 3}
	if coverage != expectedCoverage {
		t.Errorf("got coverage %#v, expected %#v", coverage, expectedCoverage)
	}
}

func TestReadErrorsReportLineAndCause(t *testing.T) {
	for content, expected := range map[string]string{
		"":                                     "paths: file contains no clusters",
		"the\t00-L 0.3\t00-R 1.2\t00-freq 9\n": "line 1: got a wcluster map file",
		"0\ta\t1\nthe\t01\t9\n":                `line 2: invalid path "the"`,
		"1.10E+11\ta\t1\n":                     `line 1: invalid path "1.10E+11"`,
		"0\ta\t1\n\n1\n":                       "line 3: got 1 fields, expected",
		"0\ta\tmany\n":                         `line 1: invalid count "many"`,
		"0\t\t7\n":                             "line 1: empty word",
		"0\tcaf\xe9\t1\n":                      "line 1: byte 0xE9 is not UTF-8",
		"0\ta\n1\tb\n10\tc\n11\td\n":           "line 2: leading zeros are probably missing",
	} {
		if _, _, err := readString(content, nil); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", content, err, expected)
		}
	}
}

func TestWriteAndReadRoundTrip(t *testing.T) {
	var content strings.Builder
	err := Write(&content, []Entry{{"00", "New York", 5}, {"1", "7", 2}})
	if err != nil || content.String() != "00\tNew York\t5\n1\t7\t2\n" {
		t.Fatalf("unexpected content %q (error %v)", content.String(), err)
	}
	path := filepath.Join(t.TempDir(), "paths")
	if err := os.WriteFile(path, []byte(content.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	got, _, err := Read(path, "", nil)
	if err != nil || !maps.Equal(got, tagger.Clusters{"New York": "00", "7": "1"}) {
		t.Errorf("unexpected clusters %v (error %v)", got, err)
	}
	if Write(&content, []Entry{{"0", "a\tb", 1}}) == nil {
		t.Error("expected an error for a word that contains a tab")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(cleanPaths)
	f.Add("the\t00-L 0.3\t00-R 1.2\t00-freq 9\n")
	f.Add("0 a\r\n10 b\r\n")
	f.Fuzz(func(t *testing.T, content string) {
		clusters, coverage, err := readString(content, nil)
		if err != nil {
			return
		}
		if len(clusters) == 0 || len(clusters) > coverage.RowCount {
			t.Errorf("got %d words, expected between 1 and the row count %d", len(clusters), coverage.RowCount)
		}
		for word, path := range clusters {
			if word == "" || path == "" || strings.Trim(path, "01") != "" {
				t.Errorf("got word %q and path %q, expected a non-empty word and bit string", word, path)
			}
		}
	})
}
