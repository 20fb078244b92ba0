// Benchmarks times tagbench and its peers in the same run and prints a Markdown
// table. README.md describes the method.
//
// Usage:
//
//	go run ./benchmarks -data DIR [flags] [CASE...]
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/tagbench/tagbench/internal/version"
)

//go:embed peers/*.py
var scripts embed.FS

// session holds the configuration and temporary directory of one invocation.
type session struct {
	ctx                context.Context
	dataDirectory      string
	tagbenchPath       string
	threads, repeats   int
	timeBudget         time.Duration
	full               bool
	temporaryDirectory string
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == launcherFlag {
		runLauncher(os.Args[2], os.Args[3:])
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	s := &session{ctx: ctx}
	flag.StringVar(&s.dataDirectory, "data", os.Getenv("TAGBENCH_DATA"),
		"corpus `directory`, with the layout in benchmarks/README.md")
	flag.StringVar(&s.tagbenchPath, "tagbench", "", "`binary` to time (default: build this checkout)")
	flag.IntVar(&s.threads, "threads", 1, "thread count for tagbench and its peers")
	flag.IntVar(&s.repeats, "repeats", 3, "maximum number of runs per measurement")
	flag.DurationVar(&s.timeBudget, "patience", 10*time.Second,
		"time budget per measurement, after which no further run starts")
	flag.BoolVar(&s.full, "full", false, "run the peers to completion and include the slow cases; takes hours")
	tableName := flag.String("table", "peers",
		"table to print: peers, wide (every command at two input sizes) or threads (one thread versus two)")
	flag.Usage = printUsage
	flag.Parse()
	selected, err := selectCases(flag.Args(), s.full)
	table := map[string]func(io.Writer) error{
		"peers":   func(out io.Writer) error { return s.printPeerTable(selected, out) },
		"wide":    s.printWideTable,
		"threads": s.printThreadsTable,
	}[*tableName]
	if table == nil {
		err = fmt.Errorf("unknown table %q; expected one of peers, wide, threads", *tableName)
	}
	if err == nil && (s.dataDirectory == "" || s.threads < 1 || s.repeats < 1) {
		err = fmt.Errorf("got -data=%q, -threads=%d and -repeats=%d; expected a directory and counts of at least 1",
			s.dataDirectory, s.threads, s.repeats)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmarks:", err)
		os.Exit(2)
	}
	err = s.printTable(table)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmarks:", err)
		os.Exit(1)
	}
}

func printUsage() {
	fmt.Fprintln(os.Stderr, "Usage: go run ./benchmarks -data DIR [flags] [CASE...]")
	fmt.Fprintln(os.Stderr, "\nCases (glob patterns such as 'crf-*' are accepted):")
	for _, c := range listCases() {
		if c.slow {
			c.name += " (only by name or with -full)"
		}
		fmt.Fprintln(os.Stderr, " ", c.name)
	}
	fmt.Fprintln(os.Stderr, "\nFlags:")
	flag.PrintDefaults()
}

// selectCases returns the cases that match patterns, or the default cases if patterns is empty.
func selectCases(patterns []string, full bool) ([]benchmark, error) {
	if len(patterns) == 0 {
		return slices.DeleteFunc(listCases(), func(c benchmark) bool { return c.slow && !full }), nil
	}
	var selected []benchmark
	for _, pattern := range patterns {
		matching := slices.DeleteFunc(listCases(), func(c benchmark) bool {
			matches, _ := path.Match(pattern, c.name)
			return !matches || c.slow && !full && pattern != c.name
		})
		if len(matching) == 0 {
			return nil, fmt.Errorf("no case matches %q; run with -help to list the cases", pattern)
		}
		selected = append(selected, matching...)
	}
	return selected, nil
}

// printTable builds tagbench unless tagbenchPath is set, and writes table to stdout.
func (s *session) printTable(table func(io.Writer) error) (err error) {
	if s.temporaryDirectory, err = os.MkdirTemp("", "tagbench-benchmarks-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.temporaryDirectory)
	if err := os.CopyFS(s.temporaryDirectory, scripts); err != nil {
		return err
	}
	if s.tagbenchPath == "" {
		s.tagbenchPath = filepath.Join(s.temporaryDirectory, "tagbench.exe")
		build := exec.CommandContext(s.ctx, "go", "build", "-o", s.tagbenchPath, version.Module+"/cmd/tagbench")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("build tagbench: %w\n%s", err, output)
		}
	}
	return table(os.Stdout)
}

// printPeerTable runs the selected cases and prints the rows of each on completion. It continues after a failed case.
func (s *session) printPeerTable(selected []benchmark, out io.Writer) error {
	t := newPeerTable(out, s.threads)
	var failures []error
	for _, c := range selected {
		start := time.Now()
		var rows []row
		err := s.runInCaseDirectory(func() (err error) {
			rows, err = c.run(s)
			return err
		})
		if s.ctx.Err() != nil {
			failures = append(failures, s.ctx.Err())
			break
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
			rows = []row{{work: "failed"}}
		}
		t.writeResults(c.name, rows)
		fmt.Fprintf(os.Stderr, "%s took %.0f s\n", c.name, time.Since(start).Seconds())
	}
	t.writeNotes()
	return errors.Join(failures...)
}

// runInCaseDirectory creates an empty case directory, calls work, and removes the directory.
func (s *session) runInCaseDirectory(work func() error) error {
	directory := s.getCasePath("")
	if err := os.Mkdir(directory, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	return work()
}

// getCasePath returns the path of name in the case directory.
func (s *session) getCasePath(name string) string {
	return filepath.Join(s.temporaryDirectory, "case", name)
}
