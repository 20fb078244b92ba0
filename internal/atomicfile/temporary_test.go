package atomicfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestRemoveAbandonedKeepsActiveFiles(t *testing.T) {
	const unusedPID = 1 << 30
	formatName := func(letter, hostID string, pid int) string {
		return fmt.Sprintf(".tmp-%s-%s-%d", strings.Repeat(letter, 26), hostID, pid)
	}
	otherHostID := strings.Repeat("0", 16)
	for _, c := range []struct {
		name      string
		age       time.Duration
		isRemoved bool
	}{
		{formatName("A", getHostID(), unusedPID), 0, true},
		{formatName("B", getHostID(), os.Getpid()), 48 * time.Hour, false},
		{formatName("C", otherHostID, unusedPID), 5 * time.Minute, false},
		{formatName("D", otherHostID, os.Getpid()), 2 * time.Hour, true},
		{".tmp-" + strings.Repeat("E", 26), 2 * time.Hour, true},
		{".tmp-notes", 48 * time.Hour, false},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		modificationTime := time.Now().Add(-c.age)
		err := errors.Join(os.WriteFile(path, nil, 0o666), os.Chtimes(path, time.Time{}, modificationTime))
		if err != nil {
			t.Fatal(err)
		}
		RemoveAbandoned(filepath.Dir(path))
		if _, err := os.Stat(path); (err != nil) != c.isRemoved {
			t.Errorf("%s, age %v: Stat error = %v, expected removed=%t", c.name, c.age, err, c.isRemoved)
		}
	}
}

func TestHeartbeatRefreshesModificationTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, release, err := MkdirTemp(t.TempDir(), 0o700)
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(2 * heartbeatTimeout)
		synctest.Wait()
		if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()).Abs() > heartbeatInterval {
			t.Errorf("Stat = %v, %v; expected a modification time within heartbeatInterval of %v",
				info, err, time.Now())
		}
		release()
		if _, err := os.Stat(path); err == nil {
			t.Error("the directory exists after release")
		}
	})
}
