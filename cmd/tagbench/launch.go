package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/outputfile"
)

// launchFlags are the flags of compare and run that specify where and how a study runs.
type launchFlags struct {
	resultDirectory, reportDirectory string
	isDryRun, useSlurm               bool
	memoryLimit                      byteSize
	checkpointInterval               time.Duration
	cluster                          bench.Cluster
}

func (f *launchFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.resultDirectory, "out", "tagbench-results", "write the results to `DIR`")
	addReportFlag(cmd, &f.reportDirectory)
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.BoolVar(&f.isDryRun, "dry-run", false, "list the jobs with their state and estimated cost; run nothing")
	flags.Var(&f.memoryLimit, "memory",
		"memory budget of all concurrent jobs, such as 8G (default: 80% of the memory limit; on Slurm, estimated)")
	flags.DurationVar(&f.checkpointInterval, "checkpoint-every", 30*time.Second,
		"minimum `DURATION` between training checkpoints; 0 saves after every epoch")
	flags.BoolVar(&f.useSlurm, "slurm", false,
		"submit the jobs to Slurm; --threads and --memory then apply to each task")
	flags.StringVar(&f.cluster.Partition, "partition", "", "Slurm partition `NAME`")
	flags.StringVar(&f.cluster.Account, "account", "", "Slurm account `NAME`")
	flags.StringVar(&f.cluster.Time, "time", "", "Slurm time `LIMIT` of each task, such as 4:00:00")
	flags.DurationVar(&f.cluster.PackDuration, "pack", 10*time.Minute,
		"maximum estimated `DURATION` of a Slurm task that runs several short jobs")
	flags.StringArrayVar(&f.cluster.Extra, "sbatch", nil,
		"additional sbatch `OPTION`, as in --sbatch=--qos=long (repeatable)")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{executionOnlyAnnotation: {}} })
	cmd.Flags().AddFlagSet(flags)
}

// resultEntryNames are the files and subdirectories that a study writes.
var resultEntryNames = []string{
	"results.csv", "results.json", reportPageName, "plots", "tables", bench.ProvenanceFile, bench.StoreDirectory,
}

// validateFlags checks the Slurm flags, and that the output directories overwrite none of inputPaths.
func (f *launchFlags) validateFlags(cmd *cobra.Command, inputPaths []string) error {
	for _, name := range []string{"partition", "account", "time", "pack", "sbatch"} {
		if cmd.Flags().Changed(name) && !f.useSlurm {
			return usageError{fmt.Errorf("--%s requires --slurm", name)}
		}
	}
	if f.resultDirectory == "" {
		return usageError{errors.New("--out is empty, expected a directory")}
	}
	return cmp.Or(
		outputfile.CheckDirectory(f.resultDirectory, hint.Option{Name: "out"}, resultEntryNames, inputPaths),
		outputfile.CheckDirectory(f.reportDirectory, hint.Option{Name: "report"}, resultEntryNames, inputPaths))
}

// launchStudy plans study, and runs, submits or lists its jobs.
// otherInputPaths, such as the study file, are protected from overwriting like the study's own inputs.
func (f *launchFlags) launchStudy(
	cmd *cobra.Command, global *globalFlags, study *bench.Study, otherInputPaths ...string,
) error {
	f.reportDirectory = cmp.Or(f.reportDirectory, f.resultDirectory)
	if err := f.validateFlags(cmd, append(study.ListInputPaths(), otherInputPaths...)); err != nil {
		return err
	}
	options := bench.Options{
		Threads:         global.threadCount,
		Memory:          int64(f.memoryLimit),
		CheckpointEvery: f.checkpointInterval,
	}
	defer applyRuntimeLimits(options)()
	plan, err := bench.NewPlan(cmd.Context(), study, catalog.All(), f.resultDirectory)
	if cmd.Context().Err() != nil {
		return errors.New("interrupted before any job started; run the same command again to resume")
	}
	if err != nil {
		return err
	}
	for _, note := range plan.Notes {
		fmt.Fprintln(global.getLogWriter(cmd), note)
	}
	for _, warning := range plan.Warnings {
		printWarning(cmd, warning)
	}
	if f.isDryRun {
		return printDryRun(cmd, plan, options)
	}
	if err := plan.Stage(); err != nil {
		return err
	}
	if f.useSlurm {
		return f.submitToSlurm(cmd, global, plan)
	}
	return f.runJobsLocally(cmd, global, plan, options)
}

// runJobsLocally runs the jobs of plan in this process, and writes the report even if some of them fail.
func (f *launchFlags) runJobsLocally(
	cmd *cobra.Command, global *globalFlags, plan *bench.Plan, options bench.Options,
) error {
	err := global.runJobsWithProgress(cmd, options, func(options bench.Options) error {
		return plan.Run(cmd.Context(), catalog.All(), options)
	})
	if _, hasFailures := errors.AsType[bench.Failures](err); hasFailures {
		_, reportErr := global.writeReport(cmd, plan, f.reportDirectory)
		if isBrokenStdout(reportErr) {
			return err
		}
		return errors.Join(err, reportErr)
	}
	if err != nil {
		return err
	}
	return global.writeCompleteReport(cmd, plan, f.reportDirectory)
}

// runJobsWithProgress calls runJobs with a progress display. After an interruption
// or a write error, the returned error includes instructions for resuming.
func (g *globalFlags) runJobsWithProgress(
	cmd *cobra.Command, options bench.Options, runJobs func(bench.Options) error,
) error {
	display := &studyDisplay{output: g.getLogWriter(cmd)}
	options.Progress = display.showProgress
	err := runJobs(options)
	display.finishDisplay()
	switch {
	case err != nil && cmd.Context().Err() != nil:
		return errors.New("interrupted; finished jobs and checkpoints are stored; run the same command again to resume")
	case errors.Is(err, bench.ErrWrite):
		return fmt.Errorf("%w\nStored results are intact. Free disk space or make the directory writable, "+
			"and run the same command again to resume", err)
	}
	return err
}
