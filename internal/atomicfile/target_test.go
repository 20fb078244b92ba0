//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"testing"
)

func TestWriteFollowsSymlinksAndReplaceDoesNot(t *testing.T) {
	t.Chdir(t.TempDir())
	// The ".." in the link is relative to outer/inner, not to the symbolic link "shortcut".
	err := errors.Join(
		os.MkdirAll("outer/inner", 0o777),
		os.Symlink("outer/inner", "shortcut"),
		os.Symlink("../target", "shortcut/link"),
		Write("shortcut/link", NewBytesWriteFunc([]byte("written"))),
		Replace("shortcut/link", NewBytesWriteFunc([]byte("replaced"))),
	)
	if err != nil {
		t.Fatal(err)
	}
	for path, expected := range map[string]string{"outer/target": "written", "outer/inner/link": "replaced"} {
		if content, err := os.ReadFile(path); string(content) != expected {
			t.Errorf("%s contains %q (error %v), expected %q", path, content, err, expected)
		}
	}
}
