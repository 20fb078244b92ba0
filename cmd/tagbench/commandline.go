package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tagbench/tagbench/internal/escape"
)

// executionOnlyAnnotation marks a flag that controls how a study runs and does not affect its results.
const executionOnlyAnnotation = "execution-only"

// formatCommandLine returns the shell command that reproduces cmd, without the flags that affect no result.
func formatCommandLine(cmd *cobra.Command) string {
	commandPath := strings.Fields(cmd.CommandPath())
	var flagArguments []string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "threads" && flag.Name != "quiet" && flag.Annotations[executionOnlyAnnotation] == nil {
			flagArguments = append(flagArguments, listFlagArguments(flag)...)
		}
	})
	args := cmd.Flags().Args()
	if cmd.ArgsLenAtDash() >= 0 {
		return escape.FormatShellCommand(slices.Concat(commandPath, flagArguments, []string{"--"}, args)...)
	}
	return escape.FormatShellCommand(slices.Concat(commandPath, args, flagArguments)...)
}

// listFlagArguments returns the arguments that set flag to its current value.
func listFlagArguments(flag *pflag.Flag) (arguments []string) {
	values := []string{flag.Value.String()}
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		values = list.GetSlice()
		if flag.Value.Type() != "stringArray" {
			values = []string{strings.Join(values, ",")}
		}
	}
	for _, value := range values {
		switch {
		case flag.NoOptDefVal == "":
			arguments = append(arguments, "--"+flag.Name, value)
		case value == flag.NoOptDefVal:
			arguments = append(arguments, "--"+flag.Name)
		}
	}
	return arguments
}
