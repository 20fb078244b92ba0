//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestOutputFollowsSymlinksAndKeepsMode(t *testing.T) {
	setUpOutputTest(t)
	for name, command := range outputCommands {
		target := filepath.Join("targets", name)
		requireNoError(t, os.MkdirAll("targets", 0o777))
		requireNoError(t, os.Symlink(name, target+"-link"))
		requireNoError(t, os.Symlink(target+"-link", name))
		expectCommand(t, command+name, exitSuccess) // The link is dangling.
		for _, mode := range []os.FileMode{0o600, 0o666} {
			requireNoError(t, os.Chmod(target, mode))
			expectCommand(t, command+name, exitSuccess)
			info, err := os.Lstat(target)
			requireNoError(t, err)
			if _, err := os.Readlink(name); err != nil || info.Mode() != mode || info.Size() == 0 {
				t.Errorf("%s: link error %v, target mode %v and size %d", name, err, info.Mode(), info.Size())
			}
		}
	}
	expectCommand(t, "tag --model m b.tsv --out tag --confidence targets/tag", exitUsage, "the same file")
	requireNoError(t, os.Symlink("loop", "loop"))
	expectCommand(t, outputCommands["tag"]+"loop", exitFailure, "symbolic links")
}

func TestOutputToStreams(t *testing.T) {
	setUpOutputTest(t)
	command := outputCommands["brown"]
	expectCommand(t, command+"expected", exitSuccess)
	expected := readFile(t, "expected")

	requireNoError(t, syscall.Mkfifo("fifo", 0o600))
	received := make(chan []byte, 1)
	go func() {
		content, _ := os.ReadFile("fifo")
		received <- content
	}()
	expectCommand(t, command+"fifo", exitSuccess)
	if actual := string(<-received); actual != expected {
		t.Fatalf("got %q from the FIFO, expected %q", actual, expected)
	}

	newProcess(t, strings.Fields(command+"/dev/stdout"), "sh", "-c", `{ echo before; "$@"; echo after; } >log`,
		"sh").mustRun(t)
	expectFileContent(t, "log", "before\n"+expected+"after\n")
	newProcess(t, strings.Fields("tag --model m b.tsv --out /dev/null --confidence c.csv")).mustRun(t)
	expectSubstrings(t, readFile(t, "c.csv"), "line,word,tag")
}

func TestReportIsWrittenDespiteBrokenPipe(t *testing.T) {
	setUpOutputTest(t)
	reader, writer, err := os.Pipe()
	requireNoError(t, err)
	defer writer.Close()
	requireNoError(t, reader.Close())

	study := newProcess(t, strings.Fields("compare a.tsv --taggers baseline --folds 2 --out out"))
	study.Stdout = writer
	study.Stderr = writer
	_ = study.Run()
	if study.ProcessState.ExitCode() != 141 {
		t.Errorf("compare: got %v, expected exit status 141", study.ProcessState)
	}
	expectStudyFiles(t, "out", "a", "baseline")

	tag := newProcess(t, strings.Fields(outputCommands["confidence"]+"c.csv"))
	tag.Stdout = writer
	_ = tag.Run()
	if tag.ProcessState.ExitCode() != 141 || tag.output.Len() > 0 {
		t.Errorf("tag: got %v and stderr %q, expected exit status 141 and no output", tag.ProcessState, &tag.output)
	}
	expectGlobCount(t, ".tmp-*", 0)
}

func TestTemporaryFileIsRemovedOnceItsProcessIsKilled(t *testing.T) {
	setUpOutputTest(t)
	blocked := newProcess(t, strings.Fields("tag --model m --out blocked"))
	stdin, err := blocked.StdinPipe()
	requireNoError(t, err)
	requireNoError(t, blocked.Start())
	// This exceeds a pipe's capacity, so the write returns only after the process has created its temporary file.
	_, err = stdin.Write([]byte(strings.Repeat("a\nb\n\n", 50_000)))
	requireNoError(t, err)
	paths, _ := filepath.Glob(".tmp-*")
	for _, path := range paths {
		requireNoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-48*time.Hour)))
	}
	expectCommand(t, outputCommands["tag"]+"out", exitSuccess)
	expectGlobCount(t, ".tmp-*", 1)

	requireNoError(t, blocked.Process.Kill())
	_ = blocked.Wait()
	expectCommand(t, outputCommands["tag"]+"out", exitSuccess)
	expectGlobCount(t, ".tmp-*", 0)
}
