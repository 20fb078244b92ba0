package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/report"
)

// runCommand holds the flags of run.
type runCommand struct {
	*globalFlags
	study  studyFlags
	launch launchFlags

	dataDirectory, layer string
	skipMissing          bool
}

func newRunCommand(global *globalFlags) *cobra.Command {
	c := &runCommand{globalFlags: global}
	cmd := &cobra.Command{
		Use:   "run STUDY.toml",
		Short: "Run the comparison that a study file specifies",
		Long: `Run the comparison that a study file specifies.

Flags override the values in the file. Studies that share a result directory
also share their common jobs.`,
		Example: "  tagbench run study.toml --data corpora --run-folds 1 --dry-run",
		Args:    cobra.ExactArgs(1),
		RunE:    c.runStudyFile,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.dataDirectory, "data", "",
		"`DIR` that contains the corpora (default: the study file's directory)")
	flags.BoolVar(&c.skipMissing, "skip-missing", false, "run without the missing corpora and resources")
	flags.StringVar(&c.layer, "tags", "", "tag `LAYER` of every corpus")
	c.study.addFlags(cmd)
	c.launch.addFlags(cmd)
	return cmd
}

func (c *runCommand) runStudyFile(cmd *cobra.Command, args []string) error {
	reader := bench.StudyReader{
		Catalog:       catalog.All(),
		DataDirectory: c.dataDirectory,
		CheckOutput:   report.ValidateOutput,
	}
	study, err := reader.Read(args[0])
	if err != nil {
		return err
	}
	for i := range study.Corpora {
		options := &study.Corpora[i].Read
		options.Layer = cmp.Or(c.layer, options.Layer)
		options.Log = c.getLogWriter(cmd)
	}
	if err := c.study.applyFlags(cmd, c.globalFlags, study); err != nil {
		return err
	}
	if err := c.removeMissingFiles(cmd, study); err != nil {
		return err
	}
	return c.launch.launchStudy(cmd, c.globalFlags, study, args[0])
}

// removeMissingFiles removes the missing files from study and lists them. Without --skip-missing, any is an error.
func (c *runCommand) removeMissingFiles(cmd *cobra.Command, study *bench.Study) error {
	missing := study.RemoveMissingFiles()
	if missing == nil {
		return nil
	}
	var list strings.Builder
	for _, file := range missing {
		fmt.Fprintf(&list, "  %s: %s", file.Corpus, file.Path)
		if !file.IsCorpus {
			list.WriteString(" (a resource; the corpus can run without it)")
		} else if file.Obtain != "" {
			fmt.Fprintf(&list, "\n    obtain from: %s", file.Obtain)
		}
		list.WriteByte('\n')
	}
	switch {
	case len(study.Corpora) == 0:
		return fmt.Errorf("all of the study's corpora are missing:\n%sSpecify their directory with --data", &list)
	case !c.skipMissing:
		return fmt.Errorf("missing input files of the study:\n%s"+
			"Specify their directory with --data, or run without them with --skip-missing", &list)
	}
	fmt.Fprint(cmd.ErrOrStderr(), "Running without these missing files:\n", list.String())
	return nil
}
