package runner

import (
	"maps"
	"math"
	"slices"
	"sync/atomic"
	"time"
)

// Progress is a snapshot of a run.
type Progress struct {
	// JobCount is the number of jobs to run.
	JobCount int
	// DoneCount is the number of jobs that have succeeded.
	DoneCount int
	// FailedCount is the number of jobs that have failed.
	FailedCount int
	// StoredCount is the number of jobs, excluded from JobCount, whose results were stored before the run.
	StoredCount int
	// LockedCount is the number of jobs that another process has locked.
	LockedCount int
	Running     []RunningJob
	// Fraction is the completed fraction of the work, from 0 to 1.
	Fraction float64
	// RemainingTime is the estimated time until the run ends.
	RemainingTime time.Duration
}

// RunningJob is the progress of one running job.
type RunningJob struct {
	// Name is the job's name.
	Name        string
	ThreadCount int
	Fraction    float64
}

// atomicFraction is a value from 0 to 1 that a job writes while the scheduler reads it.
type atomicFraction struct{ bits atomic.Uint64 }

func (f *atomicFraction) storeValue(value float64) {
	if value >= 0 {
		f.bits.Store(math.Float64bits(min(value, 1)))
	}
}

func (f *atomicFraction) loadValue() float64 { return math.Float64frombits(f.bits.Load()) }

// progressTracker counts tasks, and corrects the time estimates of each job class by its measured times.
type progressTracker struct {
	threadCount int
	counts      Progress
	running     []*task
	classes     map[string]classTimes
}

// classTimes holds CPU seconds for one job class.
type classTimes struct {
	// pendingEstimate and completedEstimate sum the estimates of unfinished and of completed work.
	pendingEstimate, completedEstimate float64
	// measured is the actual time of the completed work.
	measured float64
}

// getCorrectionFactor returns measured / completedEstimate, or 1 without a measurement.
func (c classTimes) getCorrectionFactor() float64 {
	if c.completedEstimate == 0 {
		return 1
	}
	return c.measured / c.completedEstimate
}

func newProgressTracker(threadCount int) progressTracker {
	return progressTracker{threadCount: threadCount, classes: map[string]classTimes{}}
}

func (p *progressTracker) addTask(t *task) {
	p.counts.JobCount++
	times := p.classes[t.Class]
	times.pendingEstimate += t.Seconds
	p.classes[t.Class] = times
}

func (p *progressTracker) markTaskStarted(t *task) {
	t.startTime = time.Now()
	p.running = append(p.running, t)
}

func (p *progressTracker) markStopped(t *task) {
	p.running = slices.DeleteFunc(p.running, func(other *task) bool { return other == t })
}

func (p *progressTracker) markSucceeded(t *task) {
	p.counts.DoneCount++
	p.markEnded(t)
	if !t.isReused {
		times := p.classes[t.Class]
		times.completedEstimate += t.Seconds
		times.measured += t.getThreadSeconds()
		p.classes[t.Class] = times
	}
}

func (p *progressTracker) markFailed(t *task) {
	p.counts.FailedCount++
	p.markEnded(t)
}

func (p *progressTracker) markEnded(t *task) {
	t.hasEnded = true
	times := p.classes[t.Class]
	times.pendingEstimate -= t.Seconds
	p.classes[t.Class] = times
}

// getThreadSeconds returns the task's elapsed time multiplied by its thread count.
func (t *task) getThreadSeconds() float64 {
	return time.Since(t.startTime).Seconds() * float64(t.threadCount)
}

// estimateRemainingSeconds returns the uncorrected CPU seconds of the remaining work. It is positive.
func (p *progressTracker) estimateRemainingSeconds() float64 {
	remaining := 0.0
	for _, times := range p.classes {
		remaining += times.pendingEstimate
	}
	for _, t := range p.running {
		remaining -= t.Seconds * t.progress.loadValue()
	}
	return max(remaining, 1e-6)
}

func (p *progressTracker) getProgress(lockedCount int) Progress {
	// Below this fraction, a job's elapsed time is mostly initialisation and does not predict its total.
	const minMeasurableFraction = 0.02
	progress := p.counts
	progress.LockedCount = lockedCount
	classes := maps.Clone(p.classes)
	for _, t := range p.running {
		fraction := t.progress.loadValue()
		progress.Running = append(progress.Running, RunningJob{t.Name, t.threadCount, fraction})
		if fraction >= minMeasurableFraction {
			times := classes[t.Class]
			times.pendingEstimate -= fraction * t.Seconds
			times.completedEstimate += fraction * t.Seconds
			times.measured += t.getThreadSeconds()
			classes[t.Class] = times
		}
	}
	var remaining, measured float64
	for _, times := range classes {
		remaining += max(times.pendingEstimate, 0) * times.getCorrectionFactor()
		measured += times.measured
	}
	// The run ends no earlier than its slowest running job.
	wallSeconds := remaining / float64(p.threadCount)
	for _, t := range p.running {
		taskSeconds := (1 - t.progress.loadValue()) * t.Seconds * classes[t.Class].getCorrectionFactor()
		wallSeconds = max(wallSeconds, taskSeconds/float64(t.threadCount))
	}
	progress.RemainingTime = ConvertSecondsToDuration(wallSeconds)
	progress.Fraction = 1
	if progress.DoneCount+progress.FailedCount < progress.JobCount {
		progress.Fraction = measured / max(measured+remaining, 1e-6)
	}
	return progress
}

// ConvertSecondsToDuration converts seconds, clamped to 100 years so that the result cannot overflow.
func ConvertSecondsToDuration(seconds float64) time.Duration {
	const maxSeconds = 100 * 365 * 24 * 3600
	return time.Duration(min(seconds, maxSeconds) * float64(time.Second))
}
