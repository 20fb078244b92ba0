package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
)

// dryRunLabels maps job states to their dry-run labels, where these differ from the status command's.
var dryRunLabels = map[bench.State]string{bench.Done: "stored", bench.Waiting: "to run"}

// printDryRun lists the jobs of plan, and the estimated cost of the unfinished ones.
func printDryRun(cmd *cobra.Command, plan *bench.Plan, options bench.Options) error {
	jobs, _ := readJobStatuses(cmd, plan)
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "STATE\tCPU TIME\tMEMORY\tJOB")
	for _, job := range jobs {
		label := cmp.Or(dryRunLabels[job.State], string(job.State))
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n",
			label, formatSeconds(job.Cost.Seconds), formatBytes(job.Cost.Bytes), job.Name)
	}
	storedCount := countJobsByState(jobs)[bench.Done]
	fmt.Fprintf(table, "\n%s.\n", formatJobCounts(storedCount, len(jobs)-storedCount))
	if storedCount < len(jobs) {
		printUsageEstimate(table, options.EstimateUsage(jobs))
	}
	return table.Flush()
}

func printUsageEstimate(w io.Writer, usage bench.UsageEstimate) {
	fmt.Fprintf(w, "Estimated time: %s on %s (%s of CPU time).\n", formatSeconds(usage.WallTime.Seconds()),
		formatCount(usage.ThreadCount, "core"), formatSeconds(usage.CPUTime.Seconds()))
	fmt.Fprintf(w, "Estimated memory: %s, with a budget of %s; the largest job requires %s.\n",
		formatBytes(usage.PeakBytes), formatBytes(usage.BudgetBytes), formatBytes(usage.MaxJobBytes))
}
