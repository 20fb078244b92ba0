package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tagbench/tagbench/internal/random"
)

// buildNeuralStudyArguments returns the arguments of a small study with a neural tagger, followed by extra.
func buildNeuralStudyArguments(corpus string, epochs int, extra ...string) []string {
	args := []string{"compare", corpus, "--folds", "3", "--seeds", "1", "--taggers", "crf,lstm-word-char",
		"--checkpoint-every", "0"}
	for _, option := range []string{"word-dim=8", "char-dim=8", "char-hidden=8", "hidden=8",
		"epochs=" + strconv.Itoa(epochs)} {
		args = append(args, "--set", "lstm-word-char."+option)
	}
	return slices.Clip(append(args, extra...))
}

// readStoreTimestamps returns modification times that change whenever a checkpoint or a prediction is being written.
func readStoreTimestamps(directory string) string {
	var state strings.Builder
	for _, kind := range []string{"checkpoints", "predictions"} {
		if info, err := os.Stat(filepath.Join(directory, "store", kind)); err == nil {
			fmt.Fprintln(&state, info.ModTime())
		}
	}
	return state.String()
}

func TestStudyRecoversFromFailures(t *testing.T) {
	root := t.TempDir()
	study := buildNeuralStudyArguments(writeSyntheticCorpus(t, filepath.Join(root, "toy.tsv"), 900), 40, "--out")
	reference := filepath.Join(root, "reference")
	newProcess(t, append(study, reference, "--threads", "1")).mustRun(t)

	t.Run("20 kills", func(t *testing.T) {
		directory := t.TempDir()
		rng := random.New(1, "kills")
		checkpointedKillCount := 0
		for kills := 0; kills < 20; {
			p := newProcess(t, append(study, directory, "--threads", strconv.Itoa(1+rng.IntN(5))))
			if err := p.Start(); err != nil {
				t.Fatal(err)
			}
			exited := make(chan error, 1)
			go func() { exited <- p.Wait() }()
			// The delay is counted in store writes, so that the kill occurs during the study on any machine.
			remainingWrites := rng.IntN(6)
			state := readStoreTimestamps(directory)
			for ; remainingWrites > 0 && len(exited) == 0; time.Sleep(time.Millisecond) {
				if current := readStoreTimestamps(directory); current != state {
					remainingWrites--
					state = current
				}
			}
			time.Sleep(time.Duration(rng.IntN(5000)) * time.Microsecond)
			finished := len(exited) > 0
			_ = p.Process.Kill()
			if err := <-exited; finished && err != nil {
				t.Fatalf("%v\n%s", err, &p.output)
			} else if finished {
				expectSameResults(t, directory, reference)
				directory = t.TempDir()
				continue
			}
			kills++
			checkpointedKillCount += min(1, len(readStoredRecords(t, directory, "checkpoints")))
		}
		newProcess(t, append(study, directory)).mustRun(t)
		expectSameResults(t, directory, reference)
		t.Logf("%d kills left a checkpoint", checkpointedKillCount)
		if checkpointedKillCount == 0 {
			t.Error("no kill occurred during training")
		}
	})

	t.Run("two processes", func(t *testing.T) {
		directory := t.TempDir()
		first := newProcess(t, append(study, directory, "--threads", "1"))
		if err := first.Start(); err != nil {
			t.Fatal(err)
		}
		newProcess(t, append(study, directory, "--threads", "1")).mustRun(t)
		if err := first.Wait(); err != nil {
			t.Fatalf("%v\n%s", err, &first.output)
		}
		expectSameResults(t, directory, reference)
	})

	t.Run("a full disk", func(t *testing.T) {
		if runtime.GOOS == "windows" {
			t.Skip("Windows has no ulimit")
		}
		directory := t.TempDir()
		newProcess(t, append(study, directory, "--run-folds", "1")).mustRun(t)
		before := readStoredRecords(t, directory, "predictions")
		// A file size limit simulates a full disk. The plan is below the limit, and a checkpoint exceeds it.
		p := newProcess(t, append(study, directory, "--threads", "1"), "sh", "-c", `ulimit -f 32; exec "$@"`, "sh")
		_ = p.Run()
		if p.ProcessState.ExitCode() != exitFailure {
			t.Fatalf("%v\n%s", p.ProcessState, &p.output)
		}
		expectSubstrings(t, p.output.String(), "cannot write to the result directory", "checkpoints",
			"Stored results are intact")
		checkpoints, _ := os.ReadDir(filepath.Join(directory, "store", "checkpoints"))
		if len(checkpoints) > 0 || !maps.Equal(before, readStoredRecords(t, directory, "predictions")) {
			t.Errorf("the stored predictions changed, or checkpoints remain: %v", checkpoints)
		}
		expectSubstrings(t, newProcess(t, append(study, directory)).mustRun(t), "3 stored, 6 to run")
		expectSameResults(t, directory, reference)
	})
}

func TestExternalProgramExitsWhenStudyIsKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the parent-death signal exists only on Linux")
	}
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", ".") // The next external tagger removes a killed study's temporary directory.
	// The program keeps a FIFO open, so EOF on the FIFO means that it has exited.
	if err := exec.Command("mkfifo", "pipe").Run(); err != nil {
		t.Fatal(err)
	}
	p := newProcess(t, []string{"compare", "--seeds", "1", writeSyntheticCorpus(t, "toy.tsv", 300), "--run-folds", "1",
		"--taggers", "external",
		"--set", "external.command=sh -c 'exec sleep 20 >pipe'"})
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.Open("pipe")
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	_ = p.Process.Kill()
	_ = p.Wait()
	_ = pipe.SetReadDeadline(time.Now().Add(10 * time.Second))
	if _, err := io.ReadAll(pipe); err != nil {
		t.Errorf("the external program still runs after the study was killed: %v", err)
	}
	expectGlobCount(t, ".tmp-*", 1)
	expectCommand(t, "train --tagger external --set command=false --model tagbench-results/m toy.tsv", exitFailure)
	expectGlobCount(t, ".tmp-*", 0)
}

// cancellingWriter simulates Ctrl-C by cancelling a context at the first progress line.
type cancellingWriter struct {
	text   bytes.Buffer
	cancel func()
}

func (w *cancellingWriter) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte("to run")) {
		w.cancel()
	}
	return w.text.Write(p)
}

func TestInterruptionPrintsResumeCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSyntheticCorpus(t, "toy.tsv", 600)
	ctx, cancel := context.WithCancel(t.Context())
	out := &cancellingWriter{cancel: cancel}
	if status := executeCommandLine(ctx,
		strings.Fields("compare toy.tsv --taggers lstm-word-char --set lstm-word-char.epochs=1000"), nil, out,
		out); status != exitFailure {
		t.Errorf("got exit status %d, expected %d", status, exitFailure)
	}
	expectSubstrings(t, out.text.String(), "run the same command again")
	expectCommand(t, "status tagbench-results", exitSuccess, "0 running, 0 failed", "To resume")
	expectCommand(t, "report tagbench-results", exitFailure, "the report is missing", "tagbench compare toy.tsv")
}
