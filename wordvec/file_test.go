package wordvec

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagger"
)

const cleanRows = "the 0.5 -1\ncafé 1e-05 2\n\u00a0 3 4\nParis 5 6\n"

func readString(content string, vocabulary *dataset.Vocabulary) (*tagger.Vectors, Coverage, error) {
	lines, err := textfile.NewLines(strings.NewReader(content), "x.vec", "")
	if err != nil {
		return nil, Coverage{}, err
	}
	return parseVectors(lines, "x.vec", vocabulary)
}

func writeToString(t *testing.T, vectors *tagger.Vectors) string {
	var content strings.Builder
	if err := Write(&content, vectors); err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func TestReadAcceptsFormatVariants(t *testing.T) {
	const clean = "4 2\n" + cleanRows
	for name, content := range map[string]string{
		"clean":           clean,
		"no header":       cleanRows,
		"Windows":         "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"trailing spaces": strings.ReplaceAll(clean, "\n", " \n\n"),
		"tabs":            strings.ReplaceAll(clean, " ", "\t"),
		"aligned":         strings.ReplaceAll(clean, " ", "   "),
		"decomposed":      strings.ReplaceAll(clean, "é", "e\u0301"),
		"duplicate":       "5 2\n" + cleanRows + "cafe\u0301 7 7",
	} {
		if got, _, err := readString(content, nil); err != nil || writeToString(t, got) != clean {
			t.Errorf("%s: got %v (error %v), expected %q", name, got, err, clean)
		}
	}
}

func TestReadAcceptsNumericWordsAndWordsWithSpaces(t *testing.T) {
	got, _, err := readString("7 1 2\n. . . 3 4\n", nil)
	if err != nil || !slices.Equal(got.Words.Items, []string{"7", ". . ."}) ||
		!slices.Equal(got.Values, []float32{1, 2, 3, 4}) {
		t.Fatalf("unexpected vectors %v (error %v)", got, err)
	}
	if Write(&strings.Builder{}, got) == nil {
		t.Error("expected an error for a word that contains a space")
	}
}

func TestReadFiltersRowsByVocabulary(t *testing.T) {
	got, coverage, err := readString(cleanRows, dataset.NewVocabulary([]string{"The", "The", "Paris", "paris"}))
	if err != nil || writeToString(t, got) != "2 2\nthe 0.5 -1\nParis 5 6\n" {
		t.Errorf("unexpected vectors %v (error %v)", got, err)
	}
	expectedCoverage := Coverage{RowCount: 4, Types: 3, CoveredTypes: 2, Tokens: 4, CoveredTokens: 3}
	if coverage != expectedCoverage {
		t.Errorf("got coverage %#v, expected %#v", coverage, expectedCoverage)
	}
}

func TestReadErrorsReportLineAndCause(t *testing.T) {
	for content, expected := range map[string]string{
		"":                     "x.vec: file contains no vectors",
		"3 2\na 1 2\n":         "header declares 3 rows, got 1",
		"a 1 2\nb 1\n":         "line 2: got 1 values",
		"a 1 2\nb 1 2 3\n":     "line 2: got 3 values",
		"a 0,5 1\n":            `line 1: invalid value "0,5"`,
		"a 1 2\nb nan 1\n":     `line 2: invalid value "nan"`,
		"a 1 1e99\n":           `line 1: invalid value "1e99"`,
		"words\n":              "line 1: invalid dimension 0",
		"1 999999999\n":        "line 1: invalid dimension 999999999",
		"0\tthe\t9\n":          `line 1: invalid value "the"`,
		"1 1\na \x00\x00\x80?": "line 2: NUL byte",
	} {
		if _, _, err := readString(content, nil); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", content, err, expected)
		}
	}
}

func TestReadRejectsBinaryModels(t *testing.T) {
	for name, isBinary := range map[string]bool{"cc.vec": false, "cc.bin": true, "cc.BIN.gz": true, "cc.ftz": true} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(cleanRows), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _, err := Read(path, "", nil)
		if isBinary != (err != nil) || isBinary && !strings.Contains(err.Error(), "binary") {
			t.Errorf("%s: got error %v, expected rejection as binary: %t", name, err, isBinary)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("4 2\n" + cleanRows)
	f.Add("a\t1 \r\n. . 2\r\n")
	f.Fuzz(func(t *testing.T, content string) {
		got, coverage, err := readString(content, nil)
		if err != nil {
			return
		}
		wordCount := got.Words.Len()
		hasNonFinite := slices.ContainsFunc(got.Values, func(x float32) bool { return !isFinite(x) })
		if wordCount == 0 || wordCount > coverage.RowCount || len(got.Values) != wordCount*got.Dim || hasNonFinite {
			t.Errorf("invalid vectors: %d words, dimension %d, %d rows, values %v",
				wordCount, got.Dim, coverage.RowCount, got.Values)
		}
	})
}
