package external

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tagbench/tagbench/internal/cputime"
)

// maxLogBytes is the number of trailing bytes of stdout and stderr that an error includes.
const maxLogBytes = 8 << 10

// splitWords splits text at white space outside quotes. Unlike a shell, it has no escape character, so
// the backslashes of a Windows path are preserved.
func splitWords(text string) ([]string, error) {
	var words []string
	var word strings.Builder
	quote := rune(0)
	inWord := false
	for _, r := range text + " " {
		switch {
		case quote == 0 && unicode.IsSpace(r):
			if inWord {
				words = append(words, word.String())
				inWord = false
				word.Reset()
			}
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
			inWord = true
		case quote != 0 && r == quote:
			quote = 0
		default:
			word.WriteRune(r)
			inWord = true
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("unterminated %c quote in %q", quote, text)
	}
	return words, nil
}

func splitCommand(text string) ([]string, error) {
	words, err := splitWords(text)
	if err == nil && len(words) == 0 {
		err = errors.New(`option command is empty; expected a program, as in command="python3 mytagger.py"`)
	}
	return words, err
}

// tailBuffer retains the last maxLogBytes written to it.
type tailBuffer struct{ bytes []byte }

func (t *tailBuffer) Write(p []byte) (int, error) {
	t.bytes = append(t.bytes, p...)
	t.bytes = t.bytes[max(0, len(t.bytes)-maxLogBytes):]
	return len(p), nil
}

// runStep runs the program for step, "train" or "tag", and returns the end of its stdout and stderr.
func (m *model) runStep(ctx context.Context, threads int, step string, paths ...string) (string, error) {
	seconds := timeLimitOption.In(m.Settings)
	timeoutCtx, cancel := context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	defer cancel()
	cmd := exec.CommandContext(timeoutCtx, m.command[0], slices.Concat(m.command[1:], []string{step}, paths)...)
	threadCount := strconv.Itoa(threads)
	// Without OMP_NUM_THREADS, numerical libraries would use every core in each concurrent fold.
	cmd.Env = slices.Concat([]string{"OMP_NUM_THREADS=" + threadCount}, os.Environ(),
		[]string{"TAGBENCH_THREADS=" + threadCount, "TAGBENCH_SEED=" + strconv.FormatUint(m.seed, 10)})
	var processLog tailBuffer
	cmd.Stdout = &processLog
	cmd.Stderr = &processLog
	// A child process that outlives the program keeps the output pipe open, which would block Wait.
	cmd.WaitDelay = 2 * time.Second
	configureProcessGroup(cmd)
	// The parent-death signal fires when the thread that started the program exits.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Run()
	if state := cmd.ProcessState; state != nil {
		cputime.ChargeTime(ctx, state.UserTime()+state.SystemTime())
	}
	logTail := string(processLog.bytes)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return logTail, nil
	case timeoutCtx.Err() != nil:
		err = fmt.Errorf("timed out after %g seconds; increase option time-limit", seconds)
	}
	return "", m.wrapStepError(step, err, logTail)
}

// wrapStepError adds the command line and logTail to err.
func (m *model) wrapStepError(step string, err error, logTail string) error {
	logTail = strings.TrimSpace(logTail)
	if logTail != "" {
		logTail = "\nend of stdout and stderr:\n" + logTail
	}
	return fmt.Errorf("command '%s %s': %w%s", strings.Join(m.command, " "), step, err, logTail)
}
