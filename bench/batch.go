package bench

import (
	"context"
	"fmt"
	"strconv"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/tagger"
)

// Batch is one Slurm job that Submit created.
type Batch struct {
	// Plan is the submitted plan, even if another study has since been run in its result directory.
	Plan *Plan
	// tasks lists the job keys of each task.
	tasks [][]store.Key
}

// OpenBatch returns the batch with the given name from a result directory.
func OpenBatch(directory, name string) (*Batch, error) {
	records, err := store.Open(directory)
	if err != nil {
		return nil, err
	}
	batch, err := record.GetJSON[record.Batch](records, store.Key(name))
	if err != nil {
		return nil, addRepairHint(err)
	}
	plan, err := openPlan(directory, batch.PlanKey)
	if err != nil {
		return nil, err
	}
	return &Batch{plan, batch.Tasks}, nil
}

// RunTask runs the jobs of one task like Plan.Run. task is its index, in decimal.
func (b *Batch) RunTask(ctx context.Context, task string, catalog tagger.Catalog, options Options) error {
	taskIndex, err := strconv.Atoi(task)
	if err != nil || taskIndex < 0 || taskIndex >= len(b.tasks) {
		return fmt.Errorf("invalid task index %q, expected 0 to %d", task, len(b.tasks)-1)
	}
	isInTask := map[store.Key]bool{}
	for _, key := range b.tasks[taskIndex] {
		isInTask[key] = true
	}
	var jobIndices []int
	for i, job := range b.Plan.definition.Jobs {
		if isInTask[job.Key] {
			jobIndices = append(jobIndices, i)
		}
	}
	return b.Plan.runJobs(ctx, catalog, options, jobIndices, 0)
}
