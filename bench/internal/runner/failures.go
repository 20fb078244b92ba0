package runner

import (
	"fmt"
	"strings"
)

// Failure is the name of a failed job and its error message.
type Failure struct{ Job, Cause string }

// Failures is the error of a run in which some jobs failed and all others finished.
type Failures []Failure

func (f Failures) Error() string {
	const maxListedCount = 10
	var text strings.Builder
	if len(f) == 1 {
		text.WriteString("1 job failed:")
	} else {
		fmt.Fprintf(&text, "%d jobs failed:", len(f))
	}
	for _, failure := range f[:min(len(f), maxListedCount)] {
		indentedCause := strings.ReplaceAll(strings.TrimSpace(failure.Cause), "\n", "\n    ")
		fmt.Fprintf(&text, "\n  %s: %s", failure.Job, indentedCause)
	}
	if len(f) > maxListedCount {
		fmt.Fprintf(&text, "\n  and %d more, which 'tagbench status' lists", len(f)-maxListedCount)
	}
	return text.String()
}
