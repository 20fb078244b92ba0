package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/internal/hint"
)

// studyCommandAnnotation is the annotation of the worker command that holds its study's command line.
const studyCommandAnnotation = "study-command"

// formatError returns the message of an error or warning, with each option in the syntax of cmd.
func formatError(cmd *cobra.Command, err error) string {
	formatOption := selectOptionFormatter(cmp.Or(cmd.Annotations[studyCommandAnnotation], cmd.CommandPath()))
	message := hint.FormatError(err, formatOption)
	if _, hasFailures := errors.AsType[bench.Failures](err); hasFailures {
		return formatJobFailure(message, formatOption)
	}
	return message
}

// formatJobFailure applies formatOption to the message of a failed job, which is stored as text.
// A job's error can refer only to the read options of its unlabelled text.
func formatJobFailure(message string, formatOption func(hint.Option) string) string {
	return hint.FormatMessage(message, formatOption, "encoding", "format", "to")
}

// selectOptionFormatter returns the function that formats options for the command that commandLine starts with.
func selectOptionFormatter(commandLine string) func(hint.Option) string {
	if words := strings.Fields(commandLine); len(words) > 1 && words[1] == "run" {
		return formatRunOption
	}
	return formatFlag
}

func formatFlag(option hint.Option) string {
	return strings.TrimSpace("--" + option.Name + " " + option.Value)
}

// studyFileKeys maps the corpus options for which run has no flag to their study-file keys.
var studyFileKeys = map[string]string{
	"format":          "format",
	"encoding":        "encoding",
	"sheet":           "sheet",
	"word-column":     "columns.word",
	"tag-column":      "columns.tag",
	"upos-column":     "columns.upos",
	"feats-column":    "columns.feats",
	"sentence-column": "columns.sentence",
	"document-column": "columns.document",
}

// formatRunOption formats option in TOML syntax if it is in studyFileKeys, and otherwise as a flag.
func formatRunOption(option hint.Option) string {
	key, found := studyFileKeys[option.Name]
	if !found {
		return formatFlag(option)
	}
	if option.Value == "" {
		return "study-file key " + key
	}
	value := option.Value
	// A value with spaces is a list of alternatives, not a TOML string.
	if _, err := strconv.Atoi(value); err != nil && !strings.Contains(value, " ") {
		value = strconv.Quote(value)
	}
	return "study-file key " + key + " = " + value
}

// printWarning prints warning to standard error, even with --quiet.
func printWarning(cmd *cobra.Command, warning error) {
	fmt.Fprintln(cmd.ErrOrStderr(), "warning:", formatError(cmd, warning))
}

// printWarnings prints warnings, each prefixed with the name of its corpus or file.
func printWarnings(cmd *cobra.Command, name string, warnings ...error) {
	for _, warning := range warnings {
		printWarning(cmd, fmt.Errorf("%s: %w", name, warning))
	}
}
