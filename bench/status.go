package bench

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/runner"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/tagger"
)

// State is the execution state of a job.
type State string

// The states of a job.
const (
	Done    State = "done"
	Running State = "running"
	Failed  State = "failed"
	// Queued is a job in the Slurm queue.
	Queued State = "queued"
	// Waiting is an unfinished job that is neither running nor queued.
	Waiting State = "waiting"
)

// JobStatus describes one job.
type JobStatus struct {
	Name  string
	State State
	// Cause is the error message of a Failed job.
	Cause string
	// Cost is the estimate for one core.
	Cost tagger.Cost
}

// ReadStatus returns the state of every job, and the Slurm IDs of the result directory's queued jobs.
// If Slurm is unreachable, it returns that error together with the states, with Queued jobs as Waiting.
func (p *Plan) ReadStatus(ctx context.Context) (statuses []JobStatus, slurmIDs []string, err error) {
	queue, err := p.readQueueIfSubmitted(ctx)
	jobs := p.definition.Jobs
	for _, job := range jobs {
		cost := tagger.Cost{Seconds: job.Cost.Seconds, Bytes: job.Cost.Bytes}
		statuses = append(statuses, JobStatus{Name: job.Name, State: Done, Cost: cost})
	}
	for _, i := range p.listPendingJobs() {
		statuses[i].State, statuses[i].Cause = getPendingJobState(p.records, &jobs[i], queue)
	}
	return statuses, queue.cancelArguments, err
}

func getPendingJobState(records *store.Store, job *record.Job, queue queueState) (state State, cause string) {
	failure, failureErr := records.Get(store.Failures, job.Key)
	switch {
	case records.IsJobLocked(job.Key):
		return Running, ""
	case isJobStored(records, job, job.IsMember): // The job finished after the pending jobs were listed.
		return Done, ""
	case failureErr == nil:
		return Failed, string(failure)
	case queue.hasJob(job.Key):
		return Queued, ""
	}
	return Waiting, ""
}

// UsageEstimate is an estimate of the time and memory that the unfinished jobs require.
type UsageEstimate struct {
	// CPUTime is the total CPU time.
	CPUTime time.Duration
	// WallTime is the wall-clock time with ThreadCount threads.
	WallTime    time.Duration
	ThreadCount int
	// PeakBytes is the peak memory of the concurrent jobs, in bytes.
	PeakBytes int64
	// MaxJobBytes is the peak memory of the largest job, in bytes.
	MaxJobBytes int64
	// BudgetBytes is the memory limit, in bytes.
	BudgetBytes int64
}

// EstimateUsage estimates the cost of running the elements of jobs whose state is not Done.
func (o Options) EstimateUsage(jobs []JobStatus) UsageEstimate {
	const multiThreadSpeedup = 1.5 // Assumed for one job that runs on several cores.
	budget := o.getBudget()
	f := UsageEstimate{ThreadCount: budget.ThreadCount, BudgetBytes: budget.MemoryBytes}
	var memorySizes []int64
	var totalSeconds, maxSeconds float64
	for _, job := range jobs {
		if job.State != Done {
			memorySizes = append(memorySizes, job.Cost.Bytes)
			totalSeconds += job.Cost.Seconds
			maxSeconds = max(maxSeconds, job.Cost.Seconds)
		}
	}
	if memorySizes == nil {
		return f
	}
	slices.SortFunc(memorySizes, func(a, b int64) int { return cmp.Compare(b, a) })
	var concurrentBytes int64
	for _, size := range memorySizes[:min(len(memorySizes), f.ThreadCount)] {
		concurrentBytes += size
	}
	f.MaxJobBytes = memorySizes[0]
	f.PeakBytes = max(f.MaxJobBytes, min(concurrentBytes, f.BudgetBytes))
	f.CPUTime = runner.ConvertSecondsToDuration(totalSeconds)
	f.WallTime = runner.ConvertSecondsToDuration(max(totalSeconds/float64(f.ThreadCount), maxSeconds/multiThreadSpeedup))
	return f
}
