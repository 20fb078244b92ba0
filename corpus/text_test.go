package corpus

import (
	"slices"
	"strings"
	"testing"
)

func TestTextReadsGzipAndStopsEarly(t *testing.T) {
	longWord := strings.Repeat("b", 200_000)
	path := writeFile(t, compressGzip("a "+longWord+"\nc\n"))
	lineCount := 0
	for words, err := range Text(Options{}, path, path) {
		lineCount++
		if err != nil || !slices.Equal(words, []string{"a", longWord}) {
			t.Errorf("got %.40q, %v", words, err)
		}
		break
	}
	if lineCount != 1 {
		t.Errorf("got %d lines, expected 1", lineCount)
	}
}

func TestTextEndsAfterError(t *testing.T) {
	path := writeFile(t, "1→a\n2→b\nc\n")
	var errs []error
	for _, err := range Text(Options{}, path, path) {
		errs = append(errs, err)
	}
	if len(errs) != 3 {
		t.Fatalf("got %v, expected two lines and one error", errs)
	}
	expectError(t, errs[2], path+": line 3")
}
