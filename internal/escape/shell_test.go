package escape

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestShellCommandRoundTrips(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not on PATH")
	}
	words := []string{
		"", "a b", "it's", `"$HOME"`, "`id`", `back\slash`, "100%", "~", "*", "a=b", "#",
		"line\nbreak", "žluť;", "end",
	}
	out, err := exec.Command("sh", "-c", FormatShellCommand(append([]string{"printf", "%s|"}, words...)...)).Output()
	got := strings.Split(strings.TrimSuffix(string(out), "|"), "|")
	if err != nil || !slices.Equal(got, words) {
		t.Errorf("shell arguments = %q, error = %v; expected %q", got, err, words)
	}
}
