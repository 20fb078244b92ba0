package slurm

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/internal/escape"
)

// JobID identifies a job. Number is unique only within Cluster.
type JobID struct {
	Cluster string
	Number  uint64
}

// String returns Number.
func (id JobID) String() string { return strconv.FormatUint(id.Number, 10) }

// Task is a non-array job, or one element of an array, that is queued or running.
type Task struct {
	Name string
	// ID identifies the job or array. Index is the array index, or 0 for a non-array job.
	ID    JobID
	Index int
}

// ListTasks returns the tasks of the named jobs that have not ended on cluster.
func (c Client) ListTasks(ctx context.Context, cluster string, names []string) ([]Task, error) {
	const maxNameCount = 1000 // Linux limits one argument to 128 KiB.
	var tasks []Task
	for chunk := range slices.Chunk(names, maxNameCount) {
		output, err := c.runOnCluster(ctx, cluster, "squeue",
			"--noheader", "--all", "--array", "--name="+strings.Join(chunk, ","), "--format=%j %F %K %T")
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, parseQueue(output, cmp.Or(cluster, c.localCluster))...)
	}
	return tasks, nil
}

func parseQueue(output, cluster string) []Task {
	var tasks []Task
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		// A completing task has been stopped, and runs no further job.
		if len(fields) != 4 || fields[3] == "COMPLETING" {
			continue
		}
		number, err := strconv.ParseUint(fields[1], 10, 64)
		if err != nil {
			continue // Skip a banner line printed by a wrapper script.
		}
		index, _ := strconv.Atoi(fields[2]) // "N/A" for a non-array job.
		tasks = append(tasks, Task{Name: fields[0], ID: JobID{cluster, number}, Index: index})
	}
	return tasks
}

// FormatCancelArguments returns the shell words that follow "scancel" to cancel
// the jobs. Each additional cluster requires a separate scancel command.
func (c Client) FormatCancelArguments(ids []JobID) []string {
	numbers := map[string][]string{}
	for _, id := range ids {
		numbers[id.Cluster] = append(numbers[id.Cluster], id.String())
	}
	var words []string
	for _, cluster := range slices.Sorted(maps.Keys(numbers)) {
		if words != nil {
			words = append(words, ";", "scancel")
		}
		// The user's shell still sets SLURM_CLUSTERS, which redirects scancel.
		if !c.isLocal(cluster) || cluster != "" && os.Getenv("SLURM_CLUSTERS") != "" {
			words = append(words, escape.FormatShellCommand("--clusters="+cluster))
		}
		words = append(words, numbers[cluster]...)
	}
	return words
}
