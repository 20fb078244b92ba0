package outputfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

func TestOutputRecordsAreBounded(t *testing.T) {
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	invocation := []string{"tagbench tag"}
	digest := []byte("digest")
	recordPath, err := getRecordPath(invocation, digest)
	if err != nil {
		t.Fatal(err)
	}
	shardDirectory := filepath.Dir(recordPath)
	if err := os.MkdirAll(shardDirectory, 0o700); err != nil {
		t.Fatal(err)
	}
	for age := 1; age <= maxRecordsPerShard; age++ {
		path := filepath.Join(shardDirectory, "age-"+strconv.Itoa(age))
		modified := time.Now().Add(-time.Duration(age) * time.Hour)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, modified)); err != nil {
			t.Fatal(err)
		}
	}
	recordOutput(invocation, digest)
	if !isOutputRecorded(invocation, digest) {
		t.Error("the newest record was evicted")
	}
	if entries, _ := os.ReadDir(shardDirectory); len(entries) != maxRecordsPerShard {
		t.Errorf("got %d records, expected %d", len(entries), maxRecordsPerShard)
	}
	oldestPath := filepath.Join(shardDirectory, "age-"+strconv.Itoa(maxRecordsPerShard))
	if _, err := os.Stat(oldestPath); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("stat of the oldest record: got %v, expected fs.ErrNotExist", err)
	}
}
