package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
)

func newStatusCommand() *cobra.Command {
	var listAll bool
	cmd := &cobra.Command{
		Use:   "status DIR",
		Short: "Count a study's done, running, failed and waiting jobs",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			plan, err := bench.Open(args[0])
			if err != nil {
				return err
			}
			printStatus(cmd, plan, listAll)
			return nil
		},
	}
	cmd.Flags().BoolVar(&listAll, "all", false, "list every job, not only the running and failed ones")
	return cmd
}

func printStatus(cmd *cobra.Command, plan *bench.Plan, listAll bool) {
	jobs, slurmIDs := readJobStatuses(cmd, plan)
	counts := countJobsByState(jobs)
	stdout := cmd.OutOrStdout()
	fmt.Fprintf(stdout, "%s: %d done, %d running, %d failed, %d waiting", formatCount(len(jobs), "job"),
		counts[bench.Done], counts[bench.Running], counts[bench.Failed], counts[bench.Waiting]+counts[bench.Queued])
	if slurmIDs != nil {
		fmt.Fprintf(stdout, " (%d of them on Slurm)\nSlurm jobs: %s", counts[bench.Queued], strings.Join(slurmIDs, " "))
	}
	fmt.Fprintln(stdout)
	for _, job := range jobs {
		if listAll || job.State == bench.Running || job.State == bench.Failed {
			fmt.Fprintf(stdout, "%-8s %s\n", job.State, job.Name)
		}
		if job.Cause == "" {
			continue
		}
		for line := range strings.Lines(formatJobFailure(job.Cause, selectOptionFormatter(plan.Command()))) {
			fmt.Fprintf(stdout, "%8s   %s\n", "", strings.TrimRight(line, "\n"))
		}
	}
	if counts[bench.Running]+counts[bench.Queued] == 0 && counts[bench.Done] < len(jobs) {
		printResumeCommand(stdout, plan)
	}
}

func printResumeCommand(w io.Writer, plan *bench.Plan) {
	fmt.Fprintf(w, "No job is running or queued. To resume:\n  %s\n", plan.Command())
	logDirectory := filepath.Join(plan.Directory(), bench.LogDirectory)
	if _, err := os.Stat(logDirectory); err == nil {
		fmt.Fprintf(w,
			"Add --slurm to resubmit. The logs in %s show whether a task exceeded its time or memory limit.\n",
			logDirectory)
	}
}

// readJobStatuses calls plan.ReadStatus, and reports a failed Slurm query as a warning.
func readJobStatuses(cmd *cobra.Command, plan *bench.Plan) (jobs []bench.JobStatus, slurmIDs []string) {
	jobs, slurmIDs, err := plan.ReadStatus(cmd.Context())
	if err != nil {
		printWarning(cmd, fmt.Errorf("cannot query the Slurm queue: %w", err))
	}
	return jobs, slurmIDs
}

func countJobsByState(jobs []bench.JobStatus) map[bench.State]int {
	counts := map[bench.State]int{}
	for _, job := range jobs {
		counts[job.State]++
	}
	return counts
}
