package store

import (
	"os"

	"github.com/gofrs/flock"
)

// JobLock marks a job as running for other processes. It is a file lock, so the
// operating system releases it when its process exits or is killed.
type JobLock struct{ lock *flock.Flock }

// TryLockJob locks the job with key, or returns nil if it is already locked.
// On a file system without locks it always succeeds.
func (s *Store) TryLockJob(key Key) *JobLock {
	lock := newExclusiveLock(s.getPath(jobLocks, key))
	if locked, err := lock.TryLock(); err == nil && !locked {
		return nil
	}
	return &JobLock{lock}
}

func newExclusiveLock(path string) *flock.Flock {
	// NFS grants an exclusive lock only on a file that is open for writing.
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// LockFile waits for an exclusive lock on the file at path, which it creates. On a
// file system without locks it returns immediately.
func LockFile(path string) (unlock func()) {
	lock := newExclusiveLock(path)
	_ = lock.Lock()
	return func() { _ = lock.Unlock() }
}

// Release unlocks the job. The lock file of an unfinished job is not removed, because
// removing it would let two processes lock different files of the same name.
func (l *JobLock) Release(isFinished bool) {
	_ = l.lock.Unlock()
	if isFinished {
		_ = os.Remove(l.lock.Path())
	}
}

// IsJobLocked reports whether any process holds the lock of the job with key.
func (s *Store) IsJobLocked(key Key) bool {
	lock := flock.New(s.getPath(jobLocks, key), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	locked, err := lock.TryRLock()
	return err == nil && !locked
}
