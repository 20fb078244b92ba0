package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
	"github.com/tagbench/tagbench/tagset"
)

// addCompletions registers the shell completion of flag values for cmd and its subcommands.
func addCompletions(cmd *cobra.Command) {
	completions := map[string]cobra.CompletionFunc{
		"tagger":  completeTagger,
		"taggers": completeTaggerList,
		"set":     completeOption,
		"grid":    completeOption,
		"format":  completeChoices(corpus.Formats()...),
		"to":      completeChoices(corpus.Formats()...),
		"tags": completeChoices(
			tagset.LayerUPOS, tagset.LayerXPOS, tagset.LayerFeats, tagset.LayerAll, tagset.LayerFinest),
		"split": completeChoices(
			dataset.SplitCV, dataset.SplitDocument, dataset.SplitContiguous, dataset.SplitOfficial),
	}
	switch cmd.Name() {
	case "taggers":
		cmd.ValidArgsFunction = completeTagger
	case "brown", "vectors":
		completions["format"] = completeChoices(textFormats...)
	}
	for flag, complete := range completions {
		_ = cmd.RegisterFlagCompletionFunc(flag, complete) // The error means that cmd has no such flag.
	}
	for _, subcommand := range cmd.Commands() {
		addCompletions(subcommand)
	}
}

func completeChoices[T ~string](choices ...T) cobra.CompletionFunc {
	values := make([]string, len(choices))
	for i, choice := range choices {
		values[i] = string(choice)
	}
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

// partialWordDirective leaves the cursor at the end of the completed word.
const partialWordDirective = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace

func completeTagger(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return listTaggerCompletions(""), cobra.ShellCompDirectiveNoFileComp
}

func completeTaggerList(_ *cobra.Command, _ []string, partial string) ([]string, cobra.ShellCompDirective) {
	return listTaggerCompletions(partial[:strings.LastIndex(partial, ",")+1]), partialWordDirective
}

func listTaggerCompletions(prefix string) (completions []string) {
	for _, trainer := range catalog.All() {
		completions = append(completions, cobra.CompletionWithDesc(prefix+trainer.Name, trainer.Summary))
	}
	return completions
}

// completeOption completes "OPTION=" if cmd has --tagger, and otherwise "TAGGER.OPTION=".
func completeOption(cmd *cobra.Command, _ []string, partial string) ([]string, cobra.ShellCompDirective) {
	var completions []string
	addOptions := func(prefix string, options []tagger.Option) {
		for _, option := range options {
			completions = append(completions, cobra.CompletionWithDesc(prefix+option.Name+"=", option.Help))
		}
	}
	taggerFlag := cmd.Flag("tagger")
	for _, trainer := range catalog.All() {
		prefix := trainer.Name + "."
		switch {
		case taggerFlag != nil:
			if taggerFlag.Value.String() == trainer.Name {
				addOptions("", trainer.Options)
			}
		case strings.HasPrefix(partial, prefix):
			addOptions(prefix, trainer.Options)
		case len(trainer.Options) > 0 && strings.HasPrefix(prefix, partial):
			completions = append(completions, prefix)
		}
	}
	return completions, partialWordDirective
}
