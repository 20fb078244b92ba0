package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/catalog"
)

func newWorkerCommand(global *globalFlags) *cobra.Command {
	var options bench.Options
	var reportDirectory string
	cmd := &cobra.Command{
		Use:    "worker DIR BATCH [TASK]",
		Short:  "Run one task that --slurm submitted or, without TASK, write the report",
		Hidden: true,
		Args:   cobra.RangeArgs(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			batch, err := bench.OpenBatch(args[0], args[1])
			if err != nil {
				return err
			}
			// Error messages format options in the syntax of the command that submitted the study.
			cmd.Annotations = map[string]string{studyCommandAnnotation: batch.Plan.Command()}
			if len(args) == 2 {
				return global.writeCompleteReport(cmd, batch.Plan, cmp.Or(reportDirectory, batch.Plan.Directory()))
			}
			options.Threads = global.threadCount
			defer applyRuntimeLimits(options)()
			return global.runJobsWithProgress(cmd, options, func(options bench.Options) error {
				return batch.RunTask(cmd.Context(), args[2], catalog.All(), options)
			})
		},
	}
	addReportFlag(cmd, &reportDirectory)
	cmd.Flags().DurationVar(&options.CheckpointEvery, "checkpoint-every", 0,
		"minimum `DURATION` between training checkpoints")
	return cmd
}
