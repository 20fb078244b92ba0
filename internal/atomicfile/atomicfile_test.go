package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestFailedWritePreservesExistingFile(t *testing.T) {
	directory := t.TempDir()
	path := filepath.Join(directory, "file")
	errWrite := errors.New("simulated write error")
	write := func(text string, injectedErr error) error {
		return Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return errors.Join(err, injectedErr)
		})
	}
	if err := write("old", nil); err != nil {
		t.Fatal(err)
	}
	if err := write("new", errWrite); !errors.Is(err, errWrite) {
		t.Errorf("error = %v, expected %v", err, errWrite)
	}
	text, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(directory); string(text) != "old" || len(files) != 1 {
		t.Errorf("content = %q, directory entries = %v; expected \"old\" and one entry", text, files)
	}
}
