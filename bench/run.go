package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/runner"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/tagger"
)

// Options control how jobs run. None of them changes a prediction.
type Options struct {
	// Threads is the number of cores to use; 0 or less means DefaultThreadCount.
	Threads int
	// Memory limits the sum of the memory estimates of concurrent jobs, in bytes. A job
	// whose estimate exceeds it fails. With 0 the limit is DefaultMemory, and such a job runs alone.
	Memory int64
	// CheckpointEvery is the minimum time between the checkpoints of a training job; 0 saves after every epoch.
	CheckpointEvery time.Duration
	// Progress, if set, is called periodically from one goroutine.
	Progress func(Progress)
}

type (
	// Progress is a snapshot of a run: job counts, the running jobs and the estimated remaining time.
	Progress = runner.Progress
	// Failures is the error of a run in which some jobs failed. It lists the name and cause of each.
	Failures = runner.Failures
)

// DefaultThreadCount returns the number of cores that this process may use, given
// the machine, its container and its Slurm allocation.
func DefaultThreadCount() int { return runner.DetectThreadCount() }

// DefaultMemory returns 80% of the smallest memory limit, in bytes, of the
// machine, its container and its Slurm allocation.
func DefaultMemory() int64 { return runner.DetectMemoryLimit() / 5 * 4 }

func (o Options) getBudget() runner.Budget {
	return runner.Budget{
		ThreadCount:    cmp.Or(max(o.Threads, 0), DefaultThreadCount()),
		MemoryBytes:    cmp.Or(max(o.Memory, 0), DefaultMemory()),
		IsMemoryStrict: o.Memory > 0,
	}
}

// Run saves the plan and executes the jobs whose results are not stored.
// A failing job fails only its dependants, and the error is then Failures.
// A cancelled context or a write error stops all jobs; stored results remain valid.
func (p *Plan) Run(ctx context.Context, catalog tagger.Catalog, options Options) error {
	if err := p.save(archiveReport); err != nil {
		return err
	}
	pending := p.listPendingJobs()
	return p.runJobs(ctx, catalog, options, pending, len(p.definition.Jobs)-len(pending))
}

// listPendingJobs returns the ascending indices of the jobs that must run to complete the results.
func (p *Plan) listPendingJobs() []int {
	jobs := p.definition.Jobs
	var pending []int
	isDependency := make([]bool, len(jobs))
	for i := range slices.Backward(jobs) {
		if (jobs[i].IsScored || isDependency[i]) && !isJobStored(p.records, &jobs[i], isDependency[i]) {
			pending = append(pending, i)
			for _, dependency := range jobs[i].Dependencies {
				isDependency[dependency] = true
			}
		}
	}
	slices.Reverse(pending)
	return pending
}

// isJobStored reports whether all outputs of job are stored and valid. The model is checked only if needsModel is set.
func isJobStored(records *store.Store, job *record.Job, needsModel bool) bool {
	if job.Kind == record.ResourceJob {
		return records.Has(store.Resources, job.Key)
	}
	if job.PredictsDev && !records.Has(store.Predictions, job.ComputeDevKey()) {
		return false
	}
	return records.Has(store.Predictions, job.Key) && records.Has(store.Metrics, job.Key) &&
		(!needsModel || records.Has(store.Models, job.Key))
}

// runJobs executes the jobs at the ascending jobIndices. storedCount is reported as Progress.StoredCount.
func (p *Plan) runJobs(
	ctx context.Context, catalog tagger.Catalog, options Options, jobIndices []int, storedCount int,
) error {
	e := &executor{
		records:            p.records,
		catalog:            catalog,
		jobs:               p.definition.Jobs,
		samples:            p.samples,
		checkpointInterval: options.CheckpointEvery,
	}
	var reportProgress func(Progress)
	if options.Progress != nil {
		reportProgress = func(progress Progress) {
			progress.StoredCount = storedCount
			options.Progress(progress)
		}
	}
	return runner.RunJobs(ctx, p.records, e.buildRunnerJobs(jobIndices), options.getBudget(), reportProgress)
}

// buildRunnerJobs returns the subgraph at jobIndices. A job fails if a dependency outside
// that subgraph is not stored, as happens when an earlier Slurm task was cancelled.
func (e *executor) buildRunnerJobs(jobIndices []int) []runner.Job {
	runnerJobs := make([]runner.Job, len(jobIndices))
	runnerIndices := make(map[int]int, len(jobIndices))
	isVerified := map[int]bool{}
	for i, jobIndex := range jobIndices {
		job := &e.jobs[jobIndex]
		runnerIndices[jobIndex] = i
		runnerJobs[i] = runner.Job{
			Key:      job.Key,
			Name:     job.Name,
			Class:    job.Algorithm,
			Seconds:  job.Cost.Seconds,
			Bytes:    job.Cost.Bytes,
			IsStored: func() bool { return isJobStored(e.records, job, job.IsMember) },
			Run: func(ctx context.Context, threadCount int, setProgress func(float64)) error {
				return e.executeJob(ctx, job, threadCount, setProgress)
			},
		}
		for _, dependency := range job.Dependencies {
			if index, found := runnerIndices[dependency]; found {
				runnerJobs[i].Dependencies = append(runnerJobs[i].Dependencies, index)
			} else if isVerified[dependency] || isJobStored(e.records, &e.jobs[dependency], true) {
				isVerified[dependency] = true
			} else {
				runnerJobs[i].Err = fmt.Errorf("dependency %q has not finished", e.jobs[dependency].Name)
			}
		}
	}
	return runnerJobs
}
