package runner

import (
	"testing"
	"testing/fstest"
	"time"
)

func TestRemainingTimeIsCorrectedByMeasuredTime(t *testing.T) {
	tracker := newProgressTracker(2)
	tasks := make([]task, 5)
	for i := range tasks {
		tasks[i].Job = &Job{Class: "slow", Seconds: 1000}
		tasks[i].threadCount = 1
		tracker.addTask(&tasks[i])
	}
	tasks[0].startTime = time.Now().Add(-3000 * time.Second)
	tracker.markSucceeded(&tasks[0])
	progress := tracker.getProgress(0)
	if progress.RemainingTime.Round(time.Minute) != 100*time.Minute ||
		progress.Fraction < 0.199 || progress.Fraction > 0.201 {
		t.Errorf("4 jobs of 3000 s on 2 threads: got %+v, expected 100 min and fraction 0.2", progress)
	}
}

func TestSlurmAndCgroupLimitsAreApplied(t *testing.T) {
	const gib = 1 << 30
	type stringMap = map[string]string
	for _, c := range []struct {
		environment, files stringMap
		coreCount          int
		memoryBytes        int64
	}{
		{nil, nil, 16, 64 * gib},
		{stringMap{"SLURM_CPUS_PER_TASK": "2", "SLURM_CPUS_ON_NODE": "4", "SLURM_MEM_PER_NODE": "2048"},
			nil, 2, 2 * gib},
		{stringMap{"SLURM_CPUS_ON_NODE": "3", "SLURM_MEM_PER_CPU": "1024", "SLURM_MEM_PER_NODE": "0"}, nil, 3, 3 * gib},
		{nil, stringMap{
			"proc/self/cgroup":             "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max": "max\n",
			"sys/fs/cgroup/a/memory.max":   "1073741824\n",
		}, 16, gib},
		{nil, stringMap{
			"proc/self/cgroup":                           "5:cpu:/x\n4:memory:/docker/1\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "4294967296\n",
		}, 16, 4 * gib},
	} {
		root := fstest.MapFS{}
		for name, text := range c.files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		getenv := func(name string) string { return c.environment[name] }
		coreCount := applyCoreLimits(16, getenv)
		memoryBytes := applyMemoryLimits(64*gib, root, getenv)
		if coreCount != c.coreCount || memoryBytes != c.memoryBytes {
			t.Errorf("got %d cores and %d bytes, expected %+v", coreCount, memoryBytes, c)
		}
	}
}
