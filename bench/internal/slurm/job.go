package slurm

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/internal/escape"
)

// Job is one sbatch submission.
type Job struct {
	Request
	// Clusters is Target.Clusters. It overrides the clusters specified by Request.
	Clusters []string
	// Name identifies the job in ListTasks. It must contain no comma or space.
	Name string
	// TaskCount is the array size; 0 submits a non-array job.
	TaskCount int
	// Command is run by each task, in an array with the task's index appended.
	Command []string
	// Dependencies lists the jobs that must have ended first, in any state.
	Dependencies []JobID
	// LogDirectory is the absolute path of a directory for the tasks' output.
	LogDirectory string
}

// SubmitJob queues a job and returns its ID.
func (c Client) SubmitJob(ctx context.Context, job Job) (JobID, error) {
	args := job.buildArguments()
	clusters := strings.Join(job.Clusters, ",")
	// In a federation, specifying the local cluster excludes the other clusters.
	if !c.isLocal(clusters) || job.getClusterList() != "" {
		args = slices.Concat([]string{"--clusters=" + clusters}, args)
	}
	output, err := runCommand(ctx, job.buildScript(), "sbatch", args...)
	if err != nil {
		return JobID{}, err
	}
	// A site's wrapper may print a banner first. The last line is "ID" or "ID;cluster".
	output = strings.TrimSpace(output)
	digits, cluster, _ := strings.Cut(output[strings.LastIndex(output, "\n")+1:], ";")
	number, err := strconv.ParseUint(digits, 10, 64)
	if err != nil {
		return JobID{}, fmt.Errorf("invalid sbatch output %q, expected a job ID", output)
	}
	if cluster == "" && len(job.Clusters) == 1 {
		cluster = clusters
	}
	return JobID{Cluster: cmp.Or(cluster, c.localCluster), Number: number}, nil
}

func (j Job) buildArguments() []string {
	args := []string{
		"--parsable", "--job-name=" + j.Name, "--nodes=1", "--ntasks=1",
		"--open-mode=append", "--output=" + j.formatLogPattern(),
	}
	if !j.overridesCores() {
		args = append(args, "--cpus-per-task="+strconv.Itoa(max(j.Cores, 1)))
	}
	if j.TaskCount > 0 {
		args = append(args, fmt.Sprintf("--array=0-%d", j.TaskCount-1))
	}
	if j.Memory > 0 && !j.OverridesMemory() {
		args = append(args, fmt.Sprintf("--mem=%dM", (j.Memory-1)>>20+1))
	}
	for _, flag := range []struct{ name, value string }{
		{"dependency", j.formatDependencies()}, {"partition", j.Partition}, {"account", j.Account}, {"time", j.Time},
	} {
		if flag.value != "" {
			args = append(args, "--"+flag.name+"="+flag.value)
		}
	}
	// Extra comes last: it takes precedence, and an option that lacks its value cannot consume a generated one.
	for _, extra := range parseOptions(j.Extra) {
		switch extra.name {
		case "clusters", "dependency": // These are merged with the job's own options.
		case "job-name", "quiet": // These would override the job name or suppress the job ID.
		default:
			args = append(args, extra.arguments...)
		}
	}
	return args
}

// formatDependencies joins Dependencies and the --dependency of Extra, because sbatch
// keeps only the last such option.
func (j Job) formatDependencies() string {
	var dependencies []string
	if extra, _ := j.findOption("dependency"); extra != "" {
		// sbatch reads a bare job ID as afterany.
		if _, err := strconv.ParseUint(extra, 10, 64); err == nil {
			extra = "afterany:" + extra
		}
		dependencies = append(dependencies, extra)
	}
	if len(j.Dependencies) > 0 {
		afterAny := []string{"afterany"}
		for _, id := range j.Dependencies {
			afterAny = append(afterAny, id.String())
		}
		dependencies = append(dependencies, strings.Join(afterAny, ":"))
	}
	return strings.Join(dependencies, ",")
}

// formatLogPattern returns the --output option. In it "%%" is a percent sign, but a
// backslash disables all replacement symbols, so that all tasks share one file.
func (j Job) formatLogPattern() string {
	if strings.Contains(j.LogDirectory, `\`) {
		return filepath.Join(strings.ReplaceAll(j.LogDirectory, `\`, `\\`), j.Name+".log")
	}
	name := "%j.log"
	if j.TaskCount > 0 {
		name = "%A_%a.log"
	}
	return filepath.Join(strings.ReplaceAll(j.LogDirectory, "%", "%%"), name)
}

// buildScript returns a batch script that execs Command, which thus receives Slurm's signals.
func (j Job) buildScript() string {
	script := "#!/bin/sh\nexec " + escape.FormatShellCommand(j.Command...)
	if j.TaskCount > 0 {
		script += ` "$SLURM_ARRAY_TASK_ID"`
	}
	return script + "\n"
}
