package testutil

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// fakeTaggerArgument is the first argument of a test binary that runs as the fake tagger.
const fakeTaggerArgument = "fake-tagger"

// trainingCopyPath is where the fake tagger saves TRAIN. The subdirectory tests nested model files.
const trainingCopyPath = "inner/seen"

// GetFakeTaggerCommand returns the command line that runs the test binary as an external tagger.
// behaviour is "works", "fails", "hangs", "skips-output" or "drops-word".
func GetFakeTaggerCommand(behaviour string) string {
	executable, _ := os.Executable()
	return fmt.Sprintf(`"%s" %s %s`, executable, fakeTaggerArgument, behaviour)
}

// ServeFakeTagger runs the fake tagger and exits if this process was started by GetFakeTaggerCommand.
// Call it first in TestMain.
func ServeFakeTagger() {
	if len(os.Args) != 7 || os.Args[1] != fakeTaggerArgument {
		return
	}
	exitCode := 0
	if err := runFakeTagger(os.Args[2], os.Args[3], os.Args[4:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		exitCode = 3
	}
	syscall.Exit(exitCode) // os.Exit sleeps for one second under the race detector.
}

// runFakeTagger runs step, "train" or "tag", of the external tagger protocol on paths.
func runFakeTagger(behaviour, step string, paths []string) error {
	switch behaviour {
	case "fails":
		longLog := strings.Repeat("logging ", 10000)
		return fmt.Errorf("%s\nsimulated failure with seed %s", longLog, os.Getenv("TAGBENCH_SEED"))
	case "hangs":
		fmt.Println("waiting")
		child := exec.Command(os.Args[0], fakeTaggerArgument, "sleeps", step, "", "", "")
		child.Stdout = os.Stdout
		return child.Run()
	case "sleeps":
		time.Sleep(5 * time.Second)
		return nil
	case "skips-output":
		return nil
	}
	if step == "train" {
		copyPath := filepath.Join(paths[2], trainingCopyPath)
		if err := os.Mkdir(filepath.Dir(copyPath), 0o700); err != nil {
			return err
		}
		return os.Rename(paths[0], copyPath)
	}
	lines, err := tagByLookup(filepath.Join(paths[0], trainingCopyPath), paths[1])
	if err != nil {
		return err
	}
	if behaviour == "drops-word" {
		lines = lines[1:]
	}
	return os.WriteFile(paths[2], []byte(strings.Join(lines, "\n")), 0o600)
}

// tagByLookup returns the lines of inputPath, each word followed by its last tag in trainingPath.
// An unknown word is assigned the tag of the last training token.
func tagByLookup(trainingPath, inputPath string) ([]string, error) {
	training, err := os.ReadFile(trainingPath)
	if err != nil {
		return nil, err
	}
	tagsByWord := map[string]string{}
	lastTag := ""
	for line := range strings.SplitSeq(string(training), "\n") {
		if word, tag, found := strings.Cut(line, "\t"); found {
			tagsByWord[word] = tag
			lastTag = tag
		}
	}
	input, err := os.ReadFile(inputPath)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(input), "\n")
	for i, word := range lines {
		if tag, found := tagsByWord[word]; found {
			lines[i] += "\t" + tag
		} else if word != "" {
			lines[i] += "\t" + lastTag
		}
	}
	return lines, nil
}
