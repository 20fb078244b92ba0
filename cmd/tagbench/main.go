// Tagbench compares part-of-speech and morphological taggers on your corpus.
//
// Run "tagbench help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/internal/outputfile"
)

// The exit statuses.
const (
	exitSuccess = iota
	exitFailure
	exitUsage
	// exitBrokenPipe is the status that a shell reports for a process killed by SIGPIPE.
	exitBrokenPipe = 141
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal terminates the process immediately.
	// A closed pipe must fail the write, not kill the process before it has saved its files.
	// signal.Ignore would be inherited by external taggers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(executeCommandLine(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// usageError is an error in the command line. It results in the exit status exitUsage.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// executeCommandLine runs the command in args and returns its exit status.
func executeCommandLine(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	global := &globalFlags{}
	root := newRootCommand(global)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	hasValidFlags := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if global.threadCount < 1 {
			return fmt.Errorf("--threads is %d, expected at least 1", global.threadCount)
		}
		limitGOMAXPROCS(global.threadCount)
		// Cobra validates required flags and flag groups after this hook, where a failure
		// would not count as a usage error.
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		hasValidFlags = err == nil
		return err
	}
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitSuccess
	}
	if isBrokenStdout(err) {
		return exitBrokenPipe
	}
	fmt.Fprintln(stderr, "tagbench:", formatError(cmd, err))
	if isUsageError(err) || !hasValidFlags {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailure
}

func isUsageError(err error) bool {
	_, isUsage := errors.AsType[usageError](err)
	return isUsage || errors.Is(err, outputfile.ErrInvalidPath)
}

// isBrokenStdout reports whether err is EPIPE on standard output, as when piping into head.
func isBrokenStdout(err error) bool {
	pathError, ok := errors.AsType[*os.PathError](err)
	return ok && pathError.Path == os.Stdout.Name() && errors.Is(pathError, syscall.EPIPE)
}
