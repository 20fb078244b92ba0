package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"time"
)

// task is one workload, both as tagbench arguments and as the equivalent Go API calls.
type task struct {
	work string
	args []string
	call func() error
}

// printWideTable times every command and its Go API on a small input and on an input ten times as large.
func (s *session) printWideTable(out io.Writer) error {
	t := newTable(out, s.threads, "Pairs are small / large; growth is large divided by small.",
		"Work", "Tokens", "Command, s", "Go API, s", "Peak memory, MB", "Growth: command, API, memory")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(s.threads))
	for _, group := range listTaskGroups() {
		err := s.runInCaseDirectory(func() error {
			return s.timeGroup(group, func(work string, command, api interleavedResults) {
				smallMB := float64(command[0].getPeakBytes()) / 1e6
				largeMB := float64(command[1].getPeakBytes()) / 1e6
				t.writeRow(work, fmt.Sprintf("%dk / %dk", group.tokenCount/1000, group.tokenCount/100),
					command.formatTimes(), api.formatTimes(), formatPair(formatNumber, smallMB, largeMB),
					fmt.Sprintf("%.1f, %.1f, %.1f",
						command.computeMedianRatio(), api.computeMedianRatio(), largeMB/smallMB))
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// timeGroup times each task of group on the small and the large input, and passes the results to onResult.
func (s *session) timeGroup(group taskGroup, onResult func(work string, command, api interleavedResults)) (err error) {
	sessions := [2]session{*s, *s}
	tasks := [2][]task{}
	for size, tokenCount := range []int{group.tokenCount, 10 * group.tokenCount} {
		sizeSession := &sessions[size]
		sizeSession.temporaryDirectory = s.getCasePath(strconv.Itoa(tokenCount))
		if err := os.MkdirAll(sizeSession.getCasePath(""), 0o777); err != nil {
			return err
		}
		if tasks[size], err = group.buildTasks(sizeSession, tokenCount); err != nil {
			return err
		}
	}
	for i, task := range tasks[0] {
		commandTimes, err := s.runInterleaved(func(size int) (sample, error) {
			sizeSession := &sessions[size]
			if err := os.RemoveAll(sizeSession.getCasePath(resultDirectoryName)); err != nil {
				return sample{}, err
			}
			args := sizeSession.buildTagbenchArgs(tasks[size][i].args...)
			return sizeSession.timeCommand(command{args: args, stdout: sizeSession.getCasePath("stdout")})
		})
		if err != nil {
			return err
		}
		apiTimes, err := s.runInterleaved(func(size int) (sample, error) {
			runtime.GC()
			start := time.Now()
			err := tasks[size][i].call()
			return sample{seconds: time.Since(start).Seconds()}, err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", task.work, err)
		}
		onResult(task.work, commandTimes, apiTimes)
	}
	return nil
}

// printThreadsTable times each command with thread counts 1 and 2.
func (s *session) printThreadsTable(out io.Writer) error {
	t := newTable(out, 2, "Pairs are one thread / two.", "Work", "Time, s", "Ratio")
	slovak := s.getDataPath("horsmann/slovak.tsv.gz")
	text := s.getDataPath(portugueseText)
	buildTrainArgs := func(name string, extraArgs ...string) []string {
		trainPath := s.getDataPath("splits/hu-ud13.train.tsv.gz")
		return append([]string{"train", "--tagger", name, "--model", s.getCasePath("model"), trainPath}, extraArgs...)
	}
	for _, task := range []task{
		// With epochs=auto, the minimum update count would double the epochs on a sample of this size.
		{work: "a study: `baseline`, `hmm`, `crf` and `lstm-word-char`, 10k tokens, 10 folds", args: []string{
			"compare", slovak, "--tokens", "10000", "--set", "lstm-word-char.epochs=10",
			"--taggers", "hmm,crf,lstm-word-char", "--out", s.getCasePath(resultDirectoryName),
		}},
		{work: "`lstm-word-char`, three epochs", args: buildTrainArgs("lstm-word-char", "--set", "epochs=3")},
		{work: "`lstm-blstm`, one epoch", args: buildTrainArgs("lstm-blstm", "--set", "epochs=1")},
		{work: "`cnn-blstm`, one epoch", args: buildTrainArgs("cnn-blstm", "--set", "epochs=1")},
		{work: "`best`, one epoch", args: buildTrainArgs("best", "--set", "epochs=1")},
		{work: "`brown`, 1,000 clusters", args: []string{"brown", "--out", s.getCasePath("paths"), text}},
		{work: "`vectors`, one epoch", args: []string{
			"vectors", "--epochs", "1", "--out", s.getCasePath("vec"), text,
		}},
	} {
		timing, err := s.runInterleaved(func(extraThreads int) (result sample, err error) {
			threadSession := *s
			threadSession.threads = 1 + extraThreads
			err = threadSession.runInCaseDirectory(func() error {
				result, err = threadSession.timeCommand(command{args: threadSession.buildTagbenchArgs(task.args...)})
				return err
			})
			return result, err
		})
		if err != nil {
			return err
		}
		t.writeRow(task.work, timing.formatTimes(), formatNumber(1/timing.computeMedianRatio())+"×")
	}
	return nil
}
