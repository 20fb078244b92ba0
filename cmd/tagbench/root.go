package main

import (
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/version"
)

// globalFlags are the flags of every command.
type globalFlags struct {
	threadCount int
	seed        uint64
	isQuiet     bool
}

// getLogWriter returns the destination of progress messages: standard error, or io.Discard with --quiet.
func (g *globalFlags) getLogWriter(cmd *cobra.Command) io.Writer {
	if g.isQuiet {
		return io.Discard
	}
	return cmd.ErrOrStderr()
}

func newRootCommand(global *globalFlags) *cobra.Command {
	root := &cobra.Command{
		Use:   "tagbench",
		Short: "Compare part-of-speech and morphological taggers on your corpus",
		Example: `  tagbench compare                                  compare taggers on synthetic languages
  tagbench compare corpus.conllu                    ... on your corpus, by cross-validation
  tagbench compare ud:Hungarian-Szeged --tags upos  ... on a Universal Dependencies treebank
  tagbench inspect corpus.conllu                    show how a file is parsed
  tagbench train --tagger crf --model my.model corpus.conllu
  tagbench tag --model my.model words.txt
  source <(tagbench completion bash)                complete commands, taggers and options`,
		Version: fmt.Sprintf("%s (%s kernels, %s, %s/%s)",
			version.String(), kernel.InstructionSet(), runtime.Version(), runtime.GOOS, runtime.GOARCH),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("tagbench {{.Version}}\n")
	flags := root.PersistentFlags()
	flags.IntVar(&global.threadCount, "threads", bench.DefaultThreadCount(), "use at most `N` threads")
	flags.Uint64Var(&global.seed, "seed", 1, "random `SEED`")
	flags.BoolVar(&global.isQuiet, "quiet", false, "suppress progress output")
	addCommandGroup(root, "Comparing taggers:", newCompareCommand(global), newRunCommand(global),
		newReportCommand(global), newStatusCommand(), newFoldsCommand(), newWorkerCommand(global))
	addCommandGroup(root, "Training and tagging:",
		newTrainCommand(global), newTagCommand(global), newEvalCommand(global), newTaggersCommand())
	addCommandGroup(root, "Corpora:", newInspectCommand(global), newConvertCommand(global))
	addCommandGroup(root, "Unlabelled text:", newBrownCommand(global), newVectorsCommand(global))
	addCompletions(root)
	return root
}

// addCommandGroup adds commands to root, under the heading title of its help.
func addCommandGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}
