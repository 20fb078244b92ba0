package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/internal/escape"
)

func newFoldsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "folds",
		Short: "Export a study's folds, and import another tagger's predictions",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newExportCommand(), newImportCommand())
	return cmd
}

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export DIR FOLDS",
		Short: "Write the folds of the result directory DIR to the directory FOLDS",
		Args:  cobra.ExactArgs(2),
		RunE:  func(cmd *cobra.Command, args []string) error { return exportFolds(cmd, args[0], args[1]) },
	}
	addForceFlag(cmd)
	return cmd
}

func exportFolds(cmd *cobra.Command, resultDirectory, foldDirectory string) error {
	plan, err := bench.Open(resultDirectory)
	if err != nil {
		return err
	}
	export := plan.ExportFolds
	if isForced(cmd) {
		export = plan.ForceExportFolds
	}
	foldCount, err := export(foldDirectory)
	if errors.Is(err, bench.ErrModified) {
		return fmt.Errorf("%w; export to another directory, or overwrite it with --force", err)
	}
	if err != nil {
		return err
	}
	importCommand := escape.FormatShellCommand("tagbench", "folds", "import", plan.Directory(), foldDirectory)
	fmt.Fprintf(cmd.OutOrStdout(),
		"Wrote %s. In each, train on train.tsv and tag test.txt into predicted.tsv. Then:\n  %s NAME\n",
		formatCount(foldCount, "fold"), importCommand)
	return nil
}

func newImportCommand() *cobra.Command {
	var predictedColumn string
	cmd := &cobra.Command{
		Use:   "import DIR FOLDS NAME",
		Short: "Add the predictions in FOLDS to the result directory DIR, as the tagger NAME",
		Args:  cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			plan, err := bench.Open(args[0])
			if err != nil {
				return err
			}
			foldCount, err := plan.ImportPredictions(args[2], args[1], predictedColumn)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Imported %s. To compute the scores:\n  %s\n",
				formatCount(foldCount, "fold"), escape.FormatShellCommand("tagbench", "report", plan.Directory()))
			return nil
		},
	}
	addPredictedColumnFlag(cmd, &predictedColumn)
	return cmd
}
