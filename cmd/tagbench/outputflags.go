package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/internal/outputfile"
)

const forceFlag = "force"

// addForceFlag adds --force to a command that writes a file.
func addForceFlag(cmd *cobra.Command) {
	cmd.Flags().Bool(forceFlag, false, "overwrite a file that this command did not write, or that was modified")
}

// isForced reports whether --force is set.
func isForced(cmd *cobra.Command) bool {
	value, _ := cmd.Flags().GetBool(forceFlag) // The flag is absent from commands that write no file.
	return value
}

// newOutputFile describes the file that cmd writes at path.
func newOutputFile(cmd *cobra.Command, path string) outputfile.File {
	return outputfile.File{Path: path, Force: isForced(cmd), Command: cmd.CommandPath(), InputPaths: cmd.Flags().Args()}
}

// writeOutput sends the output of write to the file at path or, if path is empty, to standard output.
func writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" {
		return write(cmd.OutOrStdout())
	}
	return newOutputFile(cmd, path).Write(write)
}
