package bench

import (
	"context"
	"maps"
	"slices"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/slurm"
	"github.com/tagbench/tagbench/bench/internal/store"
)

// batchNamePrefix precedes the batch's key in the name of a Slurm job.
const batchNamePrefix = "tagbench-"

// queueState is the part of the Slurm queue that belongs to one result directory.
type queueState struct {
	// slurmIDsByJob maps a job's key to the Slurm job that will run it.
	slurmIDsByJob map[store.Key]slurm.JobID
	slurmIDs      []slurm.JobID
	// cancelArguments is slurmIDs in the format of Submission.CancelArguments.
	cancelArguments []string
	// isReportQueued means that the plan's report job is queued after all of its tasks.
	isReportQueued bool
}

func (q queueState) hasJob(key store.Key) bool {
	_, found := q.slurmIDsByJob[key]
	return found
}

// readQueueIfSubmitted runs no Slurm command for a result directory without batches.
func (p *Plan) readQueueIfSubmitted(ctx context.Context) (queueState, error) {
	if keys, err := p.records.ListKeys(store.Batches); err != nil || len(keys) == 0 {
		return queueState{}, err
	}
	return p.readQueue(ctx, slurm.NewClient(ctx), slurm.Request{})
}

func (p *Plan) readQueue(ctx context.Context, client slurm.Client, request slurm.Request) (queueState, error) {
	keys, err := p.records.ListKeys(store.Batches)
	if err != nil {
		return queueState{}, err
	}
	batches := map[string]record.Batch{}
	for _, key := range keys {
		// A corrupt record counts as an empty batch, since its tasks cannot run any job.
		batches[batchNamePrefix+string(key)], _ = record.GetJSON[record.Batch](p.records, key)
	}
	tasks, err := listBatchTasks(ctx, client, request, batches)
	if err != nil {
		return queueState{}, err
	}
	queue := queueState{slurmIDsByJob: map[store.Key]slurm.JobID{}}
	var lastReportNumber, lastTaskNumber uint64
	for _, task := range tasks {
		if !slices.Contains(queue.slurmIDs, task.ID) {
			queue.slurmIDs = append(queue.slurmIDs, task.ID)
		}
		batch := batches[task.Name]
		if batch.PlanKey == p.key && batch.Tasks == nil {
			lastReportNumber = max(lastReportNumber, task.ID.Number)
		} else if batch.PlanKey == p.key {
			lastTaskNumber = max(lastTaskNumber, task.ID.Number)
		}
		if task.Index < len(batch.Tasks) {
			for _, key := range batch.Tasks[task.Index] {
				queue.slurmIDsByJob[key] = task.ID
			}
		}
	}
	// Slurm job numbers increase, and a job depends only on earlier ones.
	queue.isReportQueued = lastReportNumber > lastTaskNumber
	queue.cancelArguments = client.FormatCancelArguments(queue.slurmIDs)
	return queue, nil
}

// listBatchTasks queries the cluster of each batch; batches is keyed by Slurm job name. A batch
// that records no cluster may be on the local one or on one specified by request.
func listBatchTasks(
	ctx context.Context, client slurm.Client, request slurm.Request, batches map[string]record.Batch,
) ([]slurm.Task, error) {
	namesByCluster := map[string][]string{}
	var namesWithoutCluster []string
	for _, name := range slices.Sorted(maps.Keys(batches)) {
		for _, cluster := range batches[name].Clusters {
			namesByCluster[cluster] = append(namesByCluster[cluster], name)
		}
		if batches[name].Clusters == nil {
			namesWithoutCluster = append(namesWithoutCluster, name)
		}
	}
	if namesWithoutCluster != nil {
		requested, err := client.ListClusters(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, cluster := range append(requested, "") {
			namesByCluster[cluster] = append(namesByCluster[cluster], namesWithoutCluster...)
		}
	}
	var tasks []slurm.Task
	for _, cluster := range slices.Sorted(maps.Keys(namesByCluster)) {
		clusterTasks, err := client.ListTasks(ctx, cluster, namesByCluster[cluster])
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, clusterTasks...)
	}
	return tasks, nil
}
