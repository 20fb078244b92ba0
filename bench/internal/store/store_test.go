package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func createStore(t *testing.T) *Store {
	t.Helper()
	s, err := Open(t.TempDir())
	if err == nil {
		err = s.Create()
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestGetDetectsCorruption(t *testing.T) {
	s := createStore(t)
	key := HashParts("a")
	if _, err := s.Get(Models, key); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing record: got error %v, expected fs.ErrNotExist", err)
	}
	if err := s.Put(Models, key, []byte("some record")); err != nil {
		t.Fatal(err)
	}
	if data, err := s.Get(Models, key); string(data) != "some record" || err != nil {
		t.Fatalf("got %q, %v", data, err)
	}
	intact, _ := os.ReadFile(s.getPath(Models, key))
	expectCorrupt := func(kind Kind, key Key, data []byte) {
		t.Helper()
		if err := os.WriteFile(s.getPath(kind, key), data, 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := s.Get(kind, key); !errors.Is(err, ErrCorrupt) {
			t.Errorf("%q as %s/%s: got error %v, expected ErrCorrupt", data, kind, key, err)
		}
	}
	for i := range intact {
		flipped := []byte(string(intact))
		flipped[i] ^= 4
		expectCorrupt(Models, key, flipped)
		expectCorrupt(Models, key, intact[:i])
	}
	expectCorrupt(Models, key, make([]byte, len(intact)))
	expectCorrupt(Models, HashParts("b"), intact)
	expectCorrupt(Plans, key, intact)
}

func TestKeysAreStableAndResolveInsideStore(t *testing.T) {
	// printf '\001a\002bc' | sha256sum
	if got := HashParts("a", "bc"); got != "ea1cc672b17a5c99d273503a298965ef" || got == HashParts("ab", "c") {
		t.Errorf("got %s", got)
	}
	s := createStore(t)
	if path := s.getPath(Plans, "../../outside"); filepath.Dir(path) != filepath.Join(s.root, "plans") {
		t.Errorf("a malformed key resolves to %s, outside the store", path)
	}
}

func TestNewerFormatIsRejected(t *testing.T) {
	s := createStore(t)
	if err := os.WriteFile(s.getVersionPath(), []byte("2\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(filepath.Dir(s.root)); err == nil || !strings.Contains(err.Error(), "format version 2") {
		t.Errorf("got %v", err)
	}
}

func TestJobLockIsExclusive(t *testing.T) {
	s := createStore(t)
	key := HashParts("job")
	lock := s.TryLockJob(key)
	if lock == nil || s.TryLockJob(key) != nil || !s.IsJobLocked(key) || s.IsJobLocked(HashParts("other")) {
		t.Fatal("a lock is not exclusive")
	}
	lock.Release(false)
	if s.IsJobLocked(key) {
		t.Error("the job is locked after Release")
	}
	s.TryLockJob(key).Release(true)
	if remaining, _ := s.ListKeys(jobLocks); remaining != nil {
		t.Errorf("got lock files %v, expected none", remaining)
	}
}

func TestOnlyAbandonedTemporaryFilesAreRemoved(t *testing.T) {
	s := createStore(t)
	abandoned := ".tmp-" + strings.Repeat("A", 26)
	ages := map[string]time.Duration{
		abandoned:                         2 * time.Hour,
		".tmp-" + strings.Repeat("B", 26): 0,
		string(HashParts("old")):          2 * time.Hour,
	}
	for name, age := range ages {
		path := filepath.Join(s.root, "models", name)
		modified := time.Now().Add(-age)
		if err := errors.Join(os.WriteFile(path, nil, 0o666), os.Chtimes(path, modified, modified)); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Create(); err != nil {
		t.Fatal(err)
	}
	for name := range ages {
		if _, err := os.Stat(filepath.Join(s.root, "models", name)); (err != nil) != (name == abandoned) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
