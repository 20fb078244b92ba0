package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/slurm"
	"github.com/tagbench/tagbench/bench/internal/store"
)

// LogDirectory is the subdirectory of a result directory that holds the output of Slurm tasks.
const LogDirectory = "slurm-logs"

// Cluster specifies how to run a plan on Slurm.
type Cluster struct {
	// Request applies to each task. If its Memory is 0, the jobs' estimates determine it.
	slurm.Request
	// PackDuration is the maximum estimated duration of a task that runs several short jobs.
	PackDuration time.Duration
	// Program is the path of the executable. Tasks run a copy in the result
	// directory, which every node can read and which an upgrade does not replace.
	Program string
	// WorkerArguments are the arguments with which Program calls Batch.RunTask.
	// The arguments of OpenBatch and the task index are appended.
	WorkerArguments []string
	// ReportArguments are the arguments with which Program writes the report after all tasks.
	// The arguments of OpenBatch are appended.
	ReportArguments []string
}

// Submission describes the outcome of Submit.
type Submission struct {
	// JobCount is the number of submitted jobs.
	JobCount int
	// TaskCount is the number of Slurm tasks that run them.
	TaskCount int
	// QueuedCount is the number of jobs, excluded from JobCount, that were already queued.
	QueuedCount int
	// CancelArguments are the arguments of scancel that cancel the submitted and the already
	// queued jobs: their Slurm IDs, preceded by the cluster where necessary.
	CancelArguments []string
}

// SubmitJobs saves the plan and submits the jobs that are neither stored nor queued,
// followed by the report job. If every job is stored, it submits nothing.
func (p *Plan) SubmitJobs(ctx context.Context, cluster Cluster) (Submission, error) {
	if err := cluster.Validate(); err != nil {
		return Submission{}, err
	}
	cluster.Cores = cluster.CoreCount()
	if err := p.save(archiveReport); err != nil {
		return Submission{}, err
	}
	lock := p.records.TryLockJob(store.HashParts("submit"))
	if lock == nil {
		return Submission{}, fmt.Errorf("result directory %s is locked by a concurrent submission; retry later",
			p.Directory())
	}
	defer lock.Release(false)
	client := slurm.NewClient(ctx)
	// The queue is read before the store, so a job that finishes between the two reads is found in the store.
	queue, err := p.readQueue(ctx, client, cluster.Request)
	if err != nil {
		return Submission{}, err
	}
	jobs := p.definition.Jobs
	pending := p.listPendingJobs()
	unqueued := slices.DeleteFunc(slices.Clone(pending), func(i int) bool { return queue.hasJob(jobs[i].Key) })
	s := &submitter{
		records: p.records, planKey: p.key, jobs: jobs, cluster: cluster, client: client, queue: queue,
		submission: Submission{QueuedCount: len(pending) - len(unqueued), CancelArguments: queue.cancelArguments},
	}
	if len(pending) == 0 || len(unqueued) == 0 && queue.isReportQueued {
		return s.submission, nil
	}
	err = s.submitJobs(ctx, p.directory, unqueued)
	if err == nil {
		err = s.submitReportJob(ctx, estimateReportMemory(&p.definition.Study))
	}
	s.submission.CancelArguments = client.FormatCancelArguments(s.queue.slurmIDs)
	if err != nil && s.submission.JobCount > 0 {
		err = fmt.Errorf("%w\n%d jobs were queued before this error; rerun the command to submit the remaining jobs",
			err, s.submission.JobCount)
	}
	return s.submission, err
}

// submitter submits the jobs of one plan to Slurm.
type submitter struct {
	records *store.Store
	planKey store.Key
	jobs    []record.Job
	cluster Cluster
	client  slurm.Client

	target slurm.Target
	// queue contains the already queued and the newly submitted jobs. All are on one cluster.
	queue      queueState
	submission Submission
	// resultDirectory and programPath are absolute.
	resultDirectory, programPath string
}

func (s *submitter) submitJobs(ctx context.Context, resultDirectory string, jobIndices []int) error {
	requested, err := s.client.ListClusters(ctx, s.cluster.Request)
	if err != nil {
		return err
	}
	if s.target, err = s.client.SelectTarget(ctx, requested, s.queue.slurmIDs); err != nil {
		return err
	}
	if err := s.prepareDirectory(resultDirectory); err != nil {
		return err
	}
	for _, stage := range groupJobsIntoStages(s.jobs, jobIndices, s.cluster, s.queue) {
		for tasks := range slices.Chunk(packJobsIntoTasks(s.jobs, stage, s.cluster), max(s.target.ArrayLimit, 1)) {
			if err := s.submitTasks(ctx, tasks); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *submitter) submitReportJob(ctx context.Context, memoryBytes int64) error {
	request := slurm.Job{Request: s.cluster.Request, Dependencies: s.queue.slurmIDs}
	// With a memory override the core count is unchanged, since the override may be per core.
	if !request.OverridesMemory() {
		request.Cores = min(request.Cores, 1)
		request.Memory = max(request.Memory, memoryBytes)
	}
	_, err := s.submitBatch(ctx, request, nil, s.cluster.ReportArguments, nil)
	return err
}

// prepareDirectory creates the log directory, and copies the program into the store.
func (s *submitter) prepareDirectory(resultDirectory string) (err error) {
	if s.resultDirectory, err = filepath.Abs(resultDirectory); err != nil {
		return err
	}
	program, err := os.ReadFile(s.cluster.Program)
	if err != nil {
		return err
	}
	digest := store.HashBytes(program)
	programDirectory := filepath.Join(s.resultDirectory, store.Directory, "programs", string(digest))
	s.programPath = filepath.Join(programDirectory, filepath.Base(s.cluster.Program))
	for _, directory := range []string{programDirectory, filepath.Join(s.resultDirectory, LogDirectory)} {
		if err := os.MkdirAll(directory, 0o777); err != nil {
			return err
		}
	}
	if existingDigest, _ := store.HashFile(s.programPath); existingDigest != digest {
		if err := store.WriteFile(s.programPath, program); err != nil {
			return err
		}
	}
	if info, err := os.Stat(s.programPath); err == nil && info.Mode()&0o111 != 0 {
		return nil // Another user may own the file, and then Chmod would fail.
	}
	return os.Chmod(s.programPath, 0o755)
}

// submitTasks submits tasks, each a list of job indices, as one array. Without array support, there is one task.
func (s *submitter) submitTasks(ctx context.Context, tasks [][]int) error {
	request := slurm.Job{Request: s.cluster.Request}
	keys := make([][]store.Key, len(tasks))
	isDependency := map[slurm.JobID]bool{}
	for i, task := range tasks {
		for _, index := range task {
			job := &s.jobs[index]
			keys[i] = append(keys[i], job.Key)
			request.Memory = s.cluster.selectTaskMemory(job)
			for _, dependency := range job.Dependencies {
				if id, found := s.queue.slurmIDsByJob[s.jobs[dependency].Key]; found {
					isDependency[id] = true
				}
			}
		}
	}
	for _, id := range s.queue.slurmIDs {
		if isDependency[id] {
			request.Dependencies = append(request.Dependencies, id)
		}
	}
	var taskArgument []string
	if s.target.ArrayLimit > 0 {
		request.TaskCount = len(tasks) // The batch script appends the array index.
	} else {
		taskArgument = []string{"0"}
	}
	id, err := s.submitBatch(ctx, request, keys, s.cluster.WorkerArguments, taskArgument)
	if err != nil {
		return err
	}
	for _, key := range slices.Concat(keys...) {
		s.queue.slurmIDsByJob[key] = id
		s.records.Remove(store.Failures, key)
		s.submission.JobCount++
	}
	s.submission.TaskCount += len(tasks)
	return nil
}

// submitBatch stores a batch of tasks and submits it. The program's arguments are
// prefix, the result directory, the batch's key and suffix.
func (s *submitter) submitBatch(
	ctx context.Context, request slurm.Job, tasks [][]store.Key, prefix, suffix []string,
) (slurm.JobID, error) {
	key := store.HashParts(rand.Text())
	batch := record.Batch{PlanKey: s.planKey, Tasks: tasks, Clusters: s.target.Clusters}
	if err := record.PutJSON(s.records, key, batch); err != nil {
		return slurm.JobID{}, err
	}
	request.Name = batchNamePrefix + string(key)
	request.LogDirectory = filepath.Join(s.resultDirectory, LogDirectory)
	request.Clusters = s.target.Clusters
	request.Command = slices.Concat([]string{s.programPath}, prefix, []string{s.resultDirectory, string(key)}, suffix)
	id, err := s.client.SubmitJob(ctx, request)
	if err != nil {
		return id, err
	}
	s.queue.slurmIDs = append(s.queue.slurmIDs, id)
	// Dependencies do not cross clusters, so later jobs must go to the same cluster.
	s.target.Clusters = []string{id.Cluster}
	if slices.Equal(batch.Clusters, s.target.Clusters) {
		return id, nil
	}
	batch.Clusters = s.target.Clusters
	return id, record.PutJSON(s.records, key, batch)
}
