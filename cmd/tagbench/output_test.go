package main

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// outputCommands are command lines to which the output path must be appended.
var outputCommands = map[string]string{
	"tag":        "tag --model m b.tsv --out ",
	"confidence": "tag --model m b.tsv --confidence ",
	"convert":    "convert --to tsv b.tsv --out ",
	"brown":      "brown --clusters 4 text.txt --out ",
	"vectors":    "vectors --dim 4 --sample 1 text.txt --out ",
}

func TestOutputPreservesUserFiles(t *testing.T) {
	setUpOutputTest(t)
	for path, command := range outputCommands {
		writeFile(t, path, "")
		expectCommand(t, command+path, exitSuccess)
		expectCommand(t, command+path, exitSuccess)
		output := readFile(t, path)
		for _, content := range []string{userText, output + userText, output[:len(output)-2],
			output[:len(output)-2] + "\x00\n"} {
			writeFile(t, path, content)
			expectCommand(t, command+path, exitFailure, path+" exists", "--force")
			expectFileContent(t, path, content)
		}
	}
	expectGlobCount(t, ".tmp-*", 0)
}

func TestOutputReplacesOnlyItsOwnEarlierOutput(t *testing.T) {
	setUpOutputTest(t)
	expectCommand(t, "convert --to tsv --out converted.tsv a.tsv", exitSuccess)
	expectCommand(t, "tag --model m --out tagged.tsv a.tsv", exitSuccess)
	for _, path := range []string{"converted.tsv", "tagged.tsv"} {
		content := readFile(t, path)
		expectCommand(t, "tag --model m --out "+path+" b.tsv", exitFailure, "--force")
		expectFileContent(t, path, content)
	}
	writeFile(t, "a.tsv", "new\tX\nwords\tY\n\n")
	expectCommand(t, "train --tagger baseline --model m a.tsv", exitSuccess)
	expectCommand(t, "tag --model m --out ./tagged.tsv ./a.tsv", exitSuccess)
	expectFileContent(t, "tagged.tsv", captureStdout(t, "tag --model m a.tsv", ""))

	requireNoError(t, os.Chmod("tagged.tsv", 0o444))
	expectCommand(t, "train --tagger baseline --model m b.tsv", exitSuccess)
	expectCommand(t, "tag --model m --out tagged.tsv a.tsv", exitFailure, "read-only")
}

func TestIdenticalOutputDoesNotRequireCache(t *testing.T) {
	setUpOutputTest(t)
	modelPath, err := filepath.Abs("m")
	requireNoError(t, err)
	t.Setenv(getCacheVariable(), modelPath) // No directory can be created under a file.
	for name, command := range outputCommands {
		for _, path := range []string{name, name + ".gz"} {
			expectCommand(t, command+path, exitSuccess)
			expectCommand(t, command+path, exitSuccess)
		}
	}
	expectCommand(t, outputCommands["brown"]+"brown --clusters 3", exitFailure, "--force")
}

func TestForceOverwritesFilesExceptInputs(t *testing.T) {
	setUpOutputTest(t)
	writeFile(t, "out", userText)
	expectCommand(t, outputCommands["brown"]+"out --force", exitSuccess)
	expectSubstrings(t, readFile(t, "out"), "\tcat\t10\n")
	expectCommand(t, outputCommands["brown"]+"text.txt --force", exitFailure, "would overwrite the input")
}

func TestProtectedFileIsRejectedBeforeTraining(t *testing.T) {
	setUpOutputTest(t)
	// Training would fail with a different error, since no word reaches --min-count.
	expectCommand(t, "brown --min-count 1000 --out a.tsv text.txt", exitFailure,
		"--force")
}

// callbackReader calls onRead before every read.
type callbackReader struct {
	io.Reader
	onRead func()
}

func (r callbackReader) Read(data []byte) (int, error) {
	r.onRead()
	return r.Reader.Read(data)
}

func TestFileSavedDuringCommandIsPreserved(t *testing.T) {
	setUpOutputTest(t)
	input := callbackReader{strings.NewReader("a\nb\n\n"), func() { _ = os.WriteFile("out", []byte(userText), 0o666) }}
	status := executeCommandLine(t.Context(), strings.Fields("tag --model m --out out"), input, io.Discard, io.Discard)
	if status != exitFailure {
		t.Errorf("got exit status %d, expected %d", status, exitFailure)
	}
	expectFileContent(t, "out", userText)
}

func TestExtensionSelectsCompression(t *testing.T) {
	setUpOutputTest(t)
	for name, command := range outputCommands {
		for _, path := range []string{name, name + ".gz", name + "-2.GZ"} {
			expectCommand(t, command+path, exitSuccess)
		}
		compressed := readFile(t, name+".gz")
		expectFileContent(t, name+"-2.GZ", compressed)
		decompressor, err := gzip.NewReader(strings.NewReader(compressed))
		requireNoError(t, err)
		content, err := io.ReadAll(decompressor)
		requireNoError(t, err)
		expectFileContent(t, name, string(content))
		for _, extension := range []string{".xz", ".zst", ".bz2", ".zip"} {
			expectCommand(t, command+"unsupported"+extension, exitUsage, extension)
		}
	}
	expectGlobCount(t, "unsupported*", 0)
}

func TestExtensionMatchesTextFormat(t *testing.T) {
	setUpOutputTest(t)
	expectCommand(t, outputCommands["confidence"]+"c.tsv", exitSuccess)
	expectSubstrings(t, readFile(t, "c.tsv"), "line\tword\ttag\tconfidence\t")
	expectCommand(t, outputCommands["confidence"]+"c.xlsx", exitUsage, "CSV or TSV, not .xlsx")
	expectCommand(t, outputCommands["vectors"]+"v.bin.gz", exitUsage, "plain text, not .bin")
}
