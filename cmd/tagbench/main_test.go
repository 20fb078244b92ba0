package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"testing"
)

// runMainVariable is the environment variable that makes the test binary run main, for subprocess tests.
const runMainVariable = "TAGBENCH_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(runMainVariable) != "" {
		main()
	}
	os.Exit(runWithTemporaryCache(m))
}

// runWithTemporaryCache runs the tests and their subprocesses with a temporary directory as the user cache directory.
func runWithTemporaryCache(m *testing.M) int {
	directory, err := os.MkdirTemp("", "tagbench-test-cache-")
	if err == nil {
		defer os.RemoveAll(directory)
		err = os.Setenv(getCacheVariable(), directory)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return exitFailure
	}
	return m.Run()
}

// getCacheVariable returns the environment variable that determines os.UserCacheDir.
func getCacheVariable() string {
	return cmp.Or(map[string]string{"darwin": "HOME", "windows": "LocalAppData"}[runtime.GOOS], "XDG_CACHE_HOME")
}

func TestDefaultThreadCountUsesSlurmAllocation(t *testing.T) {
	t.Setenv("SLURM_CPUS_PER_TASK", "1")
	for _, command := range []string{"tag", "brown", "vectors", "train", "eval", "compare"} {
		expectCommand(t, command+" --help", exitSuccess, "use at most N threads (default 1)")
	}
}
