package outputfile

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// maxRecordsPerShard bounds the cache to 16,384 records in 256 shards.
const maxRecordsPerShard = 64

// getRecordPath returns the path, in the user's cache directory, of the record
// that invocation wrote a file with digest. A record is an empty file named by
// a hash, so concurrent processes need no lock and no path is disclosed.
func getRecordPath(invocation []string, digest []byte) (string, error) {
	cacheDirectory, err := os.UserCacheDir()
	key := fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%x %q", digest, invocation)))
	return filepath.Join(cacheDirectory, "tagbench", "outputs", key[:2], key), err
}

func isOutputRecorded(invocation []string, digest []byte) bool {
	path, err := getRecordPath(invocation, digest)
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}

// recordOutput ignores errors, since a missing record only protects the file from replacement.
func recordOutput(invocation []string, digest []byte) {
	path, err := getRecordPath(invocation, digest)
	if err != nil || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	_ = os.WriteFile(path, nil, 0o600) // Truncation updates an existing record's modification time.
	evictOldestRecords(filepath.Dir(path))
}

func evictOldestRecords(shardDirectory string) {
	entries, _ := os.ReadDir(shardDirectory)
	if len(entries) <= maxRecordsPerShard {
		return
	}
	modified := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			modified[entry.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return modified[b.Name()].Compare(modified[a.Name()]) })
	for _, entry := range entries[maxRecordsPerShard:] {
		_ = os.Remove(filepath.Join(shardDirectory, entry.Name()))
	}
}
