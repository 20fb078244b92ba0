package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestBrownAndVectorsCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	plain := strings.Repeat("the cat sleeps .\na dog eats !\n", 10)
	leipzig := ""
	for i := range 10 {
		leipzig += fmt.Sprintf("%d\tthe cat sleeps.\r\n%d\ta dog eats!\r\n", 2*i+1, 2*i+2)
	}
	for name, content := range map[string]string{"plain.txt": plain, "leipzig.txt": leipzig, "kept": "original"} {
		writeFile(t, name, content)
	}
	for _, c := range []struct {
		line     string
		status   int
		expected string
	}{
		{"brown --clusters 4 --out 1.paths plain.txt", exitSuccess, "1.paths: 8 words in 4 clusters"},
		{"brown --clusters 4 --threads 3 --out 2.paths leipzig.txt", exitSuccess, "8 words"},
		{"vectors --dim 7 --sample 1 --out 1.vec plain.txt", exitSuccess, "1.vec: 9 vectors of dimension 7"},
		{"vectors --dim 7 --sample 1 --threads 3 --out 2.vec leipzig.txt", exitSuccess, "9 vectors"},
		{"brown --min-count 15 --out both plain.txt leipzig.txt", exitSuccess, "8 words in 8 clusters"},
		{"brown --min-count 15 --force --out kept plain.txt", exitFailure,
			"tagbench: no word occurs at least 15 times"},
		{"brown --force --out kept plain.txt absent.txt", exitFailure, "absent.txt"},
		{"brown --out ./plain.txt plain.txt", exitFailure, "would overwrite"},
		{"brown --out absent/paths plain.txt", exitFailure, "write absent/paths"},
		{"brown --out . plain.txt", exitUsage, "expected a file name"},
		{"brown plain.txt", exitUsage, `"out"`},
		{"brown --clusters 1 --out kept plain.txt", exitUsage, "from 2 to 10000"},
		{"vectors --format csv --out kept plain.txt", exitUsage, "text or leipzig"},
		{"vectors --encoding runes --out kept plain.txt", exitUsage, "unknown encoding"},
		{"vectors --min-ngram 7 --out kept plain.txt", exitUsage, "at least min-ngram"},
		{"vectors --help", exitSuccess, "number of training epochs (default 5)"},
	} {
		expectCommand(t, c.line, c.status, c.expected)
	}
	// A Leipzig file and its tokenised text produce the same output.
	expectFileContent(t, "2.paths", readFile(t, "1.paths"))
	expectFileContent(t, "2.vec", readFile(t, "1.vec"))
	// A failed command modifies no file and leaves no temporary file.
	expectFileContent(t, "kept", "original")
	expectFileContent(t, "plain.txt", plain)
	expectGlobCount(t, ".tmp*", 0)
}
