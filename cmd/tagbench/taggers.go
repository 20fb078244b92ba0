package main

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/tagger"
)

func newTaggersCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "taggers [NAME]",
		Short: "List the taggers with their defaults, or describe one tagger's options",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			if len(args) == 0 {
				printTaggerList(table)
				return table.Flush()
			}
			trainer, err := catalog.All().Find(args[0])
			if err != nil {
				return usageError{err}
			}
			printTaggerOptions(table, trainer)
			return table.Flush()
		},
	}
}

func printTaggerList(table *tabwriter.Writer) {
	const wrapWidth = 70
	for _, trainer := range catalog.All() {
		fmt.Fprintf(table, "%s\t%s\n", trainer.Name, trainer.Summary)
		line := ""
		for i, option := range trainer.Options {
			line += "  " + option.Name + "=" + option.Default
			if i == len(trainer.Options)-1 || len(line) > wrapWidth {
				fmt.Fprintf(table, "\t%s\n", line)
				line = ""
			}
		}
	}
	fmt.Fprintln(table, "\nRun 'tagbench taggers NAME' for a description of a tagger's options.")
}

func printTaggerOptions(table *tabwriter.Writer, trainer *tagger.Trainer) {
	fmt.Fprintf(table, "%s: %s\n\n", trainer.Name, trainer.Summary)
	if len(trainer.Options) == 0 {
		fmt.Fprintln(table, "It has no options.")
	}
	for _, option := range trainer.Options {
		fmt.Fprintf(table, "%s\t%s\n\t  %s; default %s\n",
			option.Name, option.Help, option.Range, cmp.Or(option.Default, "none"))
	}
}
