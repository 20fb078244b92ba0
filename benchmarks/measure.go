package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/montanaflynn/stats"
)

// sample is one timed run.
type sample struct {
	seconds float64
	// peakBytes is the peak resident set size, or 0 if unknown.
	peakBytes int64
}

// command is a process to time. stdin and stdout are file paths, or empty for no redirection.
type command struct {
	args          []string
	stdin, stdout string
}

// launcherFlag selects launcher mode. On Linux a child's peak RSS starts at its parent's, so each
// command is started from a new, small launcher process.
const launcherFlag = "-launch"

// runLauncher runs args, writes the wall-clock time and peak RSS to samplePath, and exits.
func runLauncher(samplePath string, args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	start := time.Now()
	err := cmd.Run()
	if err == nil {
		line := fmt.Appendln(nil, time.Since(start).Seconds(), getPeakMemory(cmd.ProcessState))
		err = os.WriteFile(samplePath, line, 0o666)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// timeCommand runs c and returns the wall-clock time and peak RSS of the process.
func (s *session) timeCommand(c command) (result sample, err error) {
	executable, err := os.Executable()
	if err != nil {
		return result, err
	}
	if err := s.ctx.Err(); err != nil {
		return result, err
	}
	cmd := exec.Command(executable, append([]string{launcherFlag, s.getCasePath("sample")}, c.args...)...)
	threads := strconv.Itoa(s.threads)
	cmd.Env = append(os.Environ(), "GOMAXPROCS="+threads, "OMP_NUM_THREADS="+threads, "MKL_NUM_THREADS="+threads)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if c.stdin != "" {
		in, err := os.Open(c.stdin)
		if err != nil {
			return result, err
		}
		defer in.Close()
		cmd.Stdin = in
	}
	if c.stdout != "" {
		out, err := os.Create(c.stdout)
		if err != nil {
			return result, err
		}
		defer out.Close()
		cmd.Stdout = out
	}
	if err := cmd.Run(); err != nil {
		const maxStderrBytes = 2000
		return result, fmt.Errorf("%q: %w\n%s", c.args, err, stderr.Bytes()[max(0, stderr.Len()-maxStderrBytes):])
	}
	report, err := os.ReadFile(s.getCasePath("sample"))
	if err == nil {
		_, err = fmt.Sscan(string(report), &result.seconds, &result.peakBytes)
	}
	return result, err
}

// collectSamples calls measure at least once, and up to s.repeats times or until s.timeBudget has elapsed.
func (s *session) collectSamples(measure func() (sample, error)) ([]sample, error) {
	var samples []sample
	start := time.Now()
	for len(samples) == 0 || len(samples) < s.repeats && time.Since(start) < s.timeBudget {
		timing, err := measure()
		if err != nil {
			return nil, err
		}
		samples = append(samples, timing)
	}
	return samples, nil
}

// interleavedResults holds two measurements whose runs alternated, so that drift in machine speed
// affects both equally.
type interleavedResults [2]measurement

// runInterleaved repeats rounds of measure(0) followed by measure(1).
func (s *session) runInterleaved(measure func(index int) (sample, error)) (t interleavedResults, err error) {
	secondSamples, err := s.collectSamples(func() (sample, error) {
		first, err := measure(0)
		if err != nil {
			return first, err
		}
		t[0].samples = append(t[0].samples, first)
		return measure(1)
	})
	t[1].samples = secondSamples
	return t, err
}

func (t interleavedResults) formatTimes() string {
	return formatPair(formatNumber, t[0].getMedianSeconds(), t[1].getMedianSeconds())
}

// computeMedianRatio returns the median, over rounds, of the second time divided by the first.
func (t interleavedResults) computeMedianRatio() float64 {
	var ratios []float64
	for round, first := range t[0].samples {
		ratios = append(ratios, t[1].samples[round].seconds/first.seconds)
	}
	median, _ := stats.Median(ratios) // There is at least one round.
	return median
}
