// Package runner executes a dependency graph of jobs within a thread and memory
// budget. A job is defined only by its key, cost, dependencies and function.
//
// Jobs are locked in the store while they run, so several processes can share one graph.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tagbench/tagbench/bench/internal/store"
)

// Job is one node of the graph.
type Job struct {
	Key  store.Key
	Name string
	// Class groups the jobs whose time estimates share a correction factor.
	Class string
	// Seconds and Bytes are the estimated CPU time and peak memory.
	Seconds float64
	Bytes   int64
	// Dependencies lists the indices of earlier jobs in the same call to RunJobs.
	Dependencies []int
	// Err, if set, fails the job without running it.
	Err error
	// IsStored reports whether the job's result exists. It is called with the job
	// locked, since another process may have finished the job concurrently.
	IsStored func() bool
	// Run executes the job. It may call setProgress with a fraction from 0 to 1.
	Run func(ctx context.Context, threadCount int, setProgress func(float64)) error
}

// Budget limits the jobs that run concurrently.
type Budget struct {
	ThreadCount int
	MemoryBytes int64
	// IsMemoryStrict fails a job whose estimate exceeds MemoryBytes. Otherwise that job runs alone.
	IsMemoryStrict bool
}

// pollInterval is the period of progress reports and of retries of jobs that another process has locked.
const pollInterval = 200 * time.Millisecond

// task is a job with its scheduling state.
type task struct {
	*Job
	// criticalPath is the estimated seconds from the job's start to the end of its last dependant.
	criticalPath           float64
	pendingDependencyCount int
	dependants             []*task
	// hasEnded is set once the job has succeeded or failed.
	hasEnded bool

	threadCount int
	startTime   time.Time
	progress    atomicFraction
	// isReused means that another process finished the job first.
	isReused bool
	err      error
}

// scheduler allocates threads and memory to tasks. Only the goroutine that called RunJobs modifies it.
type scheduler struct {
	records *store.Store
	budget  Budget
	tracker progressTracker

	freeThreadCount int
	freeMemoryBytes int64
	// ready is sorted by ascending criticalPath.
	ready []*task
	// locked holds the tasks that another process has locked.
	locked   []*task
	finished chan *task
	failures Failures
	cancel   context.CancelCauseFunc
}

// RunJobs executes jobs, and calls reportProgress, unless it is nil, from the calling goroutine.
// A failing job fails only its dependants; its cause is stored, and the error is Failures.
// A cancelled context or a store.ErrWrite stops all jobs.
func RunJobs(
	ctx context.Context, records *store.Store, jobs []Job, budget Budget, reportProgress func(Progress),
) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s := &scheduler{
		records:         records,
		budget:          budget,
		tracker:         newProgressTracker(budget.ThreadCount),
		freeThreadCount: budget.ThreadCount,
		freeMemoryBytes: budget.MemoryBytes,
		finished:        make(chan *task),
		cancel:          cancel,
	}
	s.enqueueJobs(jobs)
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		s.dispatchTasks(ctx)
		if reportProgress != nil {
			reportProgress(s.tracker.getProgress(len(s.locked)))
		}
		if len(s.tracker.running) == 0 && (len(s.locked) == 0 || ctx.Err() != nil) {
			break
		}
		select {
		case t := <-s.finished:
			s.completeTask(ctx, t)
		case <-ticker.C:
			for _, t := range s.locked {
				s.insertReadyTask(t)
			}
			s.locked = nil
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if s.failures != nil {
		slices.SortFunc(s.failures, func(a, b Failure) int { return strings.Compare(a.Job, b.Job) })
		return s.failures
	}
	return nil
}

func (s *scheduler) enqueueJobs(jobs []Job) {
	tasks := make([]*task, len(jobs))
	for i := range jobs {
		tasks[i] = &task{Job: &jobs[i], pendingDependencyCount: len(jobs[i].Dependencies)}
		s.tracker.addTask(tasks[i])
	}
	for _, t := range slices.Backward(tasks) {
		t.criticalPath += t.Seconds
		for _, index := range t.Dependencies {
			dependency := tasks[index]
			dependency.dependants = append(dependency.dependants, t)
			dependency.criticalPath = max(dependency.criticalPath, t.criticalPath)
		}
		if t.pendingDependencyCount == 0 {
			s.ready = append(s.ready, t)
		}
	}
	slices.SortStableFunc(s.ready, compareCriticalPaths)
	for _, t := range tasks {
		if t.Err != nil {
			s.failTask(t, t.Err)
		}
	}
}

func compareCriticalPaths(a, b *task) int { return cmp.Compare(a.criticalPath, b.criticalPath) }

func (s *scheduler) insertReadyTask(t *task) {
	index, _ := slices.BinarySearchFunc(s.ready, t, compareCriticalPaths)
	s.ready = slices.Insert(s.ready, index, t)
}

// dispatchTasks starts the ready tasks that fit the budget, longest critical path first.
func (s *scheduler) dispatchTasks(ctx context.Context) {
	for i := len(s.ready) - 1; i >= 0 && s.freeThreadCount > 0 && ctx.Err() == nil; i-- {
		t := s.ready[i]
		exceedsBudget := s.budget.IsMemoryStrict && t.Bytes > s.budget.MemoryBytes
		if t.Bytes > s.freeMemoryBytes && len(s.tracker.running) > 0 && !exceedsBudget {
			continue
		}
		s.ready = slices.Delete(s.ready, i, i+1)
		if t.hasEnded {
			continue
		}
		if exceedsBudget {
			s.failTask(t, fmt.Errorf("estimated memory %s exceeds the budget of %s; increase the memory limit",
				humanize.IBytes(uint64(t.Bytes)), humanize.IBytes(uint64(s.budget.MemoryBytes))))
			continue
		}
		lock := s.records.TryLockJob(t.Key)
		if lock == nil {
			s.locked = append(s.locked, t)
			continue
		}
		t.threadCount = s.selectThreadCount(t, i)
		s.freeThreadCount -= t.threadCount
		s.freeMemoryBytes -= t.Bytes
		s.tracker.markTaskStarted(t)
		go s.executeTask(ctx, t, lock)
	}
}

// selectThreadCount returns 1 unless threads would otherwise be idle: either the free thread count
// exceeds 1 + waitingCount (the number of other ready tasks), or t would finish last.
func (s *scheduler) selectThreadCount(t *task, waitingCount int) int {
	evenShare := (s.freeThreadCount + waitingCount) / (waitingCount + 1)
	proportionalShare := int(float64(s.budget.ThreadCount)*t.Seconds/s.tracker.estimateRemainingSeconds() + 0.25)
	return max(1, min(s.freeThreadCount, max(evenShare, proportionalShare)))
}

func (s *scheduler) executeTask(ctx context.Context, t *task, lock *store.JobLock) {
	t.isReused = t.IsStored()
	if !t.isReused {
		s.records.Remove(store.Failures, t.Key)
		t.err = t.Run(ctx, t.threadCount, t.progress.storeValue)
	}
	if t.err == nil {
		s.records.Remove(store.Checkpoints, t.Key)
	}
	lock.Release(t.err == nil)
	s.finished <- t
}

// completeTask frees the threads and memory of a task that has returned, and handles its outcome.
func (s *scheduler) completeTask(ctx context.Context, t *task) {
	s.freeThreadCount += t.threadCount
	s.freeMemoryBytes += t.Bytes
	s.tracker.markStopped(t)
	switch {
	case t.err == nil:
		s.tracker.markSucceeded(t)
		for _, dependant := range t.dependants {
			dependant.pendingDependencyCount--
			if dependant.pendingDependencyCount == 0 {
				s.insertReadyTask(dependant)
			}
		}
	case errors.Is(t.err, store.ErrWrite):
		s.cancel(t.err)
	case ctx.Err() == nil:
		s.failTask(t, t.err)
	}
}

// failTask stores the cause of a task's failure, and fails its dependants.
func (s *scheduler) failTask(t *task, cause error) {
	if t.hasEnded {
		return
	}
	s.tracker.markFailed(t)
	s.failures = append(s.failures, Failure{t.Name, cause.Error()})
	if err := s.records.Put(store.Failures, t.Key, []byte(cause.Error())); err != nil {
		s.cancel(err)
	}
	for _, dependant := range t.dependants {
		s.failTask(dependant, fmt.Errorf("dependency %q failed", t.Name))
	}
}
