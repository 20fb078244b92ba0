package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/internal/escape"
)

// submitToSlurm submits the unfinished jobs of plan or, if there are none, writes the report.
func (f *launchFlags) submitToSlurm(cmd *cobra.Command, global *globalFlags, plan *bench.Plan) error {
	cluster, err := f.configureCluster(cmd, global)
	if err != nil {
		return err
	}
	submission, err := plan.SubmitJobs(cmd.Context(), cluster)
	if err != nil {
		return err
	}
	if submission.JobCount+submission.QueuedCount == 0 {
		fmt.Fprintln(global.getLogWriter(cmd), "Every job is stored; there is nothing to submit.")
		return global.writeCompleteReport(cmd, plan, f.reportDirectory)
	}
	stdout := cmd.OutOrStdout()
	fmt.Fprintf(stdout, "Submitted %s in %s",
		formatCount(submission.JobCount, "job"), formatCount(submission.TaskCount, "task"))
	if submission.QueuedCount > 0 {
		fmt.Fprintf(stdout, "; %d already on Slurm", submission.QueuedCount)
	}
	fmt.Fprintf(stdout, ". The report job runs after them.\nStatus: %s\nCancel: scancel %s\n",
		escape.FormatShellCommand("tagbench", "status", plan.Directory()), strings.Join(submission.CancelArguments, " "))
	return nil
}

// configureCluster returns f.cluster with the resources of each task and the arguments of the worker command.
func (f *launchFlags) configureCluster(cmd *cobra.Command, global *globalFlags) (cluster bench.Cluster, err error) {
	cluster = f.cluster
	if err := cluster.Validate(); err != nil {
		return cluster, usageError{err}
	}
	cluster.Memory = int64(f.memoryLimit)
	if cmd.Flags().Changed("threads") {
		cluster.Cores = global.threadCount
	}
	cluster.Program, err = os.Executable()
	if err != nil {
		return cluster, err
	}
	reportDirectory, err := filepath.Abs(f.reportDirectory)
	if err != nil {
		return cluster, err
	}
	cluster.WorkerArguments = []string{"worker", "--checkpoint-every", f.checkpointInterval.String()}
	cluster.ReportArguments = []string{"worker", "--report", reportDirectory}
	return cluster, nil
}
