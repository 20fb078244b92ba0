package bench

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/tagbench/tagbench/bench/internal/record"
)

// selectTaskMemory returns the Request.Memory of a task that runs job. Unless the user sets it, that is
// 1.5 × estimate × cores + 256 MiB for the program, rounded up to a power of two.
func (c Cluster) selectTaskMemory(job *record.Job) int64 {
	if c.Memory > 0 || c.OverridesMemory() {
		return c.Memory
	}
	return 1 << bits.Len64(uint64(job.Cost.Bytes*int64(max(c.Cores, 1))*3/2+256<<20))
}

// estimateReportMemory returns the memory, in bytes, required to load all predictions of study.
func estimateReportMemory(study *record.Study) int64 {
	const bytesPerToken = 64
	totalBytes := int64(512 << 20)
	for _, d := range study.Datasets {
		tokenCount := d.CorpusTokenCount
		if limit := cmp.Or(d.Protocol, &study.Protocol).TokenCount; limit > 0 {
			tokenCount = min(tokenCount, limit)
		}
		totalBytes += bytesPerToken * int64(tokenCount) * int64(1+len(study.Systems)*len(study.Protocol.Seeds))
	}
	return totalBytes
}

// groupJobsIntoStages partitions jobIndices into stages whose jobs can share a Slurm
// array: they have the same dependency depth and memory. Each stage follows its dependencies.
func groupJobsIntoStages(jobs []record.Job, jobIndices []int, cluster Cluster, queue queueState) [][]int {
	// Resource jobs have a separate depth, so that their dependants do not wait for unrelated training jobs.
	const (
		resourceDepth = iota
		trainingDepth
		minDependantDepth
	)
	type stageKey struct {
		depth       int
		memoryBytes int64
	}
	depths := map[int]int{}
	stagesByKey := map[stageKey][]int{}
	for _, index := range jobIndices {
		job := &jobs[index]
		depth := trainingDepth
		if job.Kind == record.ResourceJob {
			depth = resourceDepth
		}
		for _, dependency := range job.Dependencies {
			dependencyDepth, isInSubmission := depths[dependency]
			if isInSubmission || queue.hasJob(jobs[dependency].Key) {
				depth = max(depth, dependencyDepth+1, minDependantDepth)
			}
		}
		depths[index] = depth
		key := stageKey{depth, cluster.selectTaskMemory(job)}
		stagesByKey[key] = append(stagesByKey[key], index)
	}
	compareKeys := func(a, b stageKey) int { return cmp.Or(a.depth-b.depth, cmp.Compare(b.memoryBytes, a.memoryBytes)) }
	var stages [][]int
	for _, key := range slices.SortedFunc(maps.Keys(stagesByKey), compareKeys) {
		stages = append(stages, stagesByKey[key])
	}
	return stages
}

// packJobsIntoTasks sorts jobIndices by descending estimated time, and packs them into tasks
// with the next-fit heuristic.
func packJobsIntoTasks(jobs []record.Job, jobIndices []int, cluster Cluster) [][]int {
	slices.SortStableFunc(jobIndices, func(a, b int) int {
		return cmp.Compare(jobs[b].Cost.Seconds, jobs[a].Cost.Seconds)
	})
	var tasks [][]int
	freeSeconds := 0.0
	for _, index := range jobIndices {
		seconds := jobs[index].Cost.Seconds
		if seconds > freeSeconds {
			tasks = append(tasks, nil)
			freeSeconds = cluster.PackDuration.Seconds() * float64(max(cluster.Cores, 1))
		}
		tasks[len(tasks)-1] = append(tasks[len(tasks)-1], index)
		freeSeconds -= seconds
	}
	return tasks
}
