package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/report"
)

const reportPageName = "report.html"

func addReportFlag(cmd *cobra.Command, directory *string) {
	cmd.Flags().StringVar(directory, "report", "",
		"write the tables, plots and HTML report to `DIR` (default: the result directory)")
}

func newReportCommand(global *globalFlags) *cobra.Command {
	var reportDirectory string
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Regenerate the tables, plots and HTML report from stored predictions",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			plan, err := bench.Open(args[0])
			if err != nil {
				return err
			}
			return global.writeCompleteReport(cmd, plan, cmp.Or(reportDirectory, args[0]))
		},
	}
	addReportFlag(cmd, &reportDirectory)
	return cmd
}

// writeCompleteReport calls writeReport, and also returns an error if any run is missing.
func (g *globalFlags) writeCompleteReport(cmd *cobra.Command, plan *bench.Plan, directory string) error {
	missingCount, err := g.writeReport(cmd, plan, directory)
	if missingCount > 0 && (err == nil || isBrokenStdout(err)) {
		return fmt.Errorf("the report is missing %s (failed, unfinished or corrupt; see 'tagbench status'). "+
			"To complete it:\n  %s", formatCount(missingCount, "run"), plan.Command())
	}
	return err
}

// writeReport writes the report of plan to directory and prints it. It returns the number of missing runs.
func (g *globalFlags) writeReport(
	cmd *cobra.Command, plan *bench.Plan, directory string,
) (missingCount int, err error) {
	results, missingCount, err := plan.Results()
	if err != nil {
		return 0, err
	}
	studyReport, err := report.New(results, g.threadCount)
	if err != nil {
		return 0, err
	}
	// The files are written first, so that an error on standard output does not affect them.
	archivePath, err := plan.Publish(directory, func() error { return studyReport.Write(directory) })
	printErr := studyReport.Print(cmd.OutOrStdout())
	if err == nil {
		fmt.Fprintf(g.getLogWriter(cmd), "\nThe full report is %s\n", filepath.Join(directory, reportPageName))
	}
	if archivePath != "" {
		fmt.Fprintf(g.getLogWriter(cmd), "The previous study's files were moved to %s\n", archivePath)
	}
	return missingCount, cmp.Or(err, printErr)
}
