package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const compareCommandLine = "compare --folds 2 --out out --taggers "

func TestSecondStudyPreservesFirstReport(t *testing.T) {
	setUpOutputTest(t)
	expectCommand(t, compareCommandLine+"baseline a.tsv", exitSuccess)
	firstPage := readFile(t, "out/report.html")
	expectCommand(t, compareCommandLine+"baseline b.tsv", exitSuccess, filepath.FromSlash("out/earlier-studies/a"))
	expectFileContent(t, "out/earlier-studies/a/report.html", firstPage)
	expectCommand(t, "report out/earlier-studies/a", exitSuccess)
	expectStudyFiles(t, "out/earlier-studies/a", "a", "baseline")
	expectStudyFiles(t, "out", "b", "baseline")

	// Rerunning the first study removes its archived copy, except for the user's files.
	writeFile(t, "out/earlier-studies/a/results.csv", userText)
	expectCommand(t, compareCommandLine+"hmm a.tsv", exitSuccess)
	expectStudyFiles(t, "out", "a", "baseline", "hmm")
	expectStudyFiles(t, "out/earlier-studies/b", "b", "baseline")
	expectFileContent(t, "out/earlier-studies/a/results.csv", userText)
	expectGlobCount(t, "out/earlier-studies/a/*", 1)
}

func TestExtendedStudyReplacesItsReport(t *testing.T) {
	setUpOutputTest(t)
	for _, arguments := range []string{"baseline --run-folds 1", "hmm --seeds 3 --set hmm.rare=3"} {
		expectCommand(t, compareCommandLine+arguments+" a.tsv", exitSuccess)
	}
	expectStudyFiles(t, "out", "a", "baseline", "hmm")
	expectGlobCount(t, "out/earlier-studies", 0)
	expectGlobCount(t, "out/*kept*", 0)
}

func TestConcurrentStudiesKeepBothReports(t *testing.T) {
	setUpOutputTest(t)
	first := newProcess(t, strings.Fields(compareCommandLine+"baseline a.tsv"))
	requireNoError(t, first.Start())
	newProcess(t, strings.Fields(compareCommandLine+"baseline b.tsv")).mustRun(t)
	requireNoError(t, first.Wait())
	latest := "a"
	earlier := "b"
	if readStudyScores(t, "out")["a,baseline"] == "" {
		latest, earlier = earlier, latest
	}
	expectStudyFiles(t, "out", latest, "baseline")
	expectStudyFiles(t, "out/earlier-studies/"+earlier, earlier, "baseline")
	expectGlobCount(t, "out/earlier-studies/*", 1)
}

func TestSharedReportDirectoryKeepsBothReports(t *testing.T) {
	setUpOutputTest(t)
	expectCommand(t, compareCommandLine+"baseline a.tsv --report shared --out other", exitSuccess)
	expectCommand(t, compareCommandLine+"baseline b.tsv --report shared", exitSuccess)
	expectStudyFiles(t, "shared", "b", "baseline")
	expectStudyFiles(t, "shared/earlier-studies/a", "a", "baseline")
	expectCommand(t, "report shared", exitFailure, "not a result")
}

func TestUserProvenanceIsPreserved(t *testing.T) {
	setUpOutputTest(t)
	expectCommand(t, compareCommandLine+"baseline a.tsv", exitSuccess)
	edited := strings.Replace(readFile(t, "out/provenance.json"), "{", `{"Note": "for the paper",`, 1)
	for i, content := range []string{edited, `{"scanned": 1998}`} {
		writeFile(t, "out/provenance.json", content)
		expectCommand(t, compareCommandLine+"hmm a.tsv", exitSuccess)
		expectFileContent(t, fmt.Sprintf("out/provenance.kept-%d.json", i+1), content)
		expectStudyFiles(t, "out", "a", "baseline", "hmm")
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, errors.New("no space left on device") }

func TestReportIsWrittenDespiteStdoutError(t *testing.T) {
	setUpOutputTest(t)
	status := executeCommandLine(t.Context(), strings.Fields(compareCommandLine+"baseline a.tsv"), nil, failingWriter{},
		io.Discard)
	if status != exitFailure {
		t.Errorf("got exit status %d, expected %d", status, exitFailure)
	}
	expectStudyFiles(t, "out", "a", "baseline")
}

func TestSecondStudyPreservesFrozenProvenance(t *testing.T) {
	directory := t.TempDir()
	requireNoError(t, os.CopyFS(directory, os.DirFS("../../bench/testdata/frozen/format-1")))
	frozen := readFile(t, directory, "provenance.json")
	setUpOutputTest(t)
	requireNoError(t, os.Rename(directory, "out"))
	expectCommand(t, compareCommandLine+"baseline a.tsv", exitSuccess)
	expectFileContent(t, "out/earlier-studies/made-up/provenance.json", frozen)
	expectCommand(t, "status out/earlier-studies/made-up", exitSuccess, "12 jobs: 12 done")
}
