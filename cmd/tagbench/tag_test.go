package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
)

func TestConfidenceTableListsProbabilities(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "train.tsv", "=a\tX\n\n=a\tX\n\n=a\tX\n\n=a\tY\n\nb\tY\n")
	captureStdout(t, "train --tagger crf-pruned --model m train.tsv", "")
	const text = "=a\n\n\nb\n"
	expected := captureStdout(t, "tag --model m", text)
	if got := captureStdout(t, "tag --model m --confidence c.csv --runners-up 2", text); got != expected {
		t.Errorf("--confidence changed the output from %q to %q", expected, got)
	}
	rows, err := csv.NewReader(strings.NewReader(readFile(t, "c.csv"))).ReadAll()
	if err != nil || len(rows) != 3 {
		t.Fatalf("got rows %q and error %v, expected 3 rows", rows, err)
	}
	expectSubstrings(t, strings.Join(rows[0], ","), "line,word,tag,confidence,tag_2,confidence_2,tag_3,confidence_3")
	first, _ := strconv.ParseFloat(rows[1][3], 64)
	second, _ := strconv.ParseFloat(rows[1][5], 64)
	if got := rows[1]; got[0] != "1" || got[1] != "'=a" || got[2] != "X" || got[4] != "Y" || got[6] != "" {
		t.Errorf("got row %q, expected line 1, word '=a, and the tags X and Y", got)
	}
	if first < second || math.Abs(first+second-1) > 1e-3 {
		t.Errorf("got probabilities %v and %v, expected descending order and sum 1", first, second)
	}
	if rows[2][0] != "4" {
		t.Errorf("got line %s for the second token, expected 4", rows[2][0])
	}
	// For one correctly tagged token, the calibration error is 1 - P(tag).
	writeFile(t, "gold.tsv", "=a\tX\n")
	expectedPrefix := fmt.Sprintf("calibration error: %.3f", 1-first)[:len("calibration error: 0.00")]
	expectCommand(t, "eval --calibration --model m gold.tsv", exitSuccess, expectedPrefix)
	expectCommand(t, "tag --model m --confidence m train.tsv", exitFailure, "would overwrite")
	expectCommand(t, "tag --model m --confidence o --out ./o train.tsv", exitUsage, "the same file")
	expectCommand(t, "tag --model m --runners-up 1 train.tsv", exitUsage, "--confidence")
}
