package main

import (
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/internal/outputfile"
	"github.com/tagbench/tagbench/tagger"
)

// tagCommand holds the flags of tag.
type tagCommand struct {
	*globalFlags
	cmd        *cobra.Command
	corpus     corpusFlags
	confidence confidenceFlags

	modelPath, allowedCommand, outputPath string
}

func newTagCommand(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tag --model FILE [INPUT]",
		Short: "Tag a file, or standard input, with a trained model",
		Long: `Tag a file, or standard input, with a trained model.

A line-based file is copied with only its tag columns changed. Untagged input has
one word per line and a blank line after each sentence or, with --format text, one
tokenised sentence per line; its output has a word, a tab and a tag on each line.

A column is replaced only if its header or content identifies it as a tag column;
otherwise a column is added. The extension of --out selects the format. In the
input's own format, workbooks and XML included, only the tags change.`,
		Example: `  tagbench tag --model my.model --out tagged.conllu text.conllu
  echo "A tokenised sentence ." | tagbench tag --model my.model --format text`,
		Args: cobra.MaximumNArgs(1),
	}
	c := &tagCommand{globalFlags: global, cmd: cmd}
	cmd.Flags().StringVar(&c.modelPath, "model", "", "model `FILE` written by train")
	cobra.CheckErr(cmd.MarkFlagRequired("model"))
	addCommandFlag(cmd, &c.allowedCommand)
	cmd.Flags().StringVar(&c.outputPath, "out", "",
		"output `FILE`, written atomically in the format of its extension (default: standard output)")
	addForceFlag(cmd)
	c.corpus.addFormatFlags(cmd)
	c.confidence.addFlags(cmd)
	cmd.RunE = c.tagInput
	return cmd
}

func (c *tagCommand) tagInput(cmd *cobra.Command, args []string) error {
	defer lowerGCPercent()()
	// This heap ballast is never accessed, so never resident. It prevents one garbage collection per megabyte loaded.
	defer runtime.KeepAlive(make([]byte, 16<<20))
	options, err := c.corpus.getOptions(c.getLogWriter(cmd))
	if err != nil {
		return err
	}
	input := cmd.InOrStdin()
	inputName := "standard input"
	if len(args) == 1 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		input = file
		inputName = args[0]
	}
	if err := c.checkOutputPaths(args); err != nil {
		return err
	}
	model, err := loadModel(c.modelPath, c.allowedCommand)
	if err != nil {
		return err
	}
	tagging := c.newTagging(model)
	writeTagged := func(w io.Writer) error {
		warnings, err := corpus.RetagAs(cmd.Context(), w, c.outputPath, input, inputName, options, tagging)
		printWarnings(cmd, inputName, warnings...)
		return err
	}
	if c.confidence.path == "" {
		return writeOutput(cmd, c.outputPath, writeTagged)
	}
	return writeOutput(cmd, c.confidence.path, func(w io.Writer) error {
		table, err := c.confidence.startTable(w)
		if err != nil {
			return err
		}
		tagging.Tag = func(sentences [][]string) (tags [][]string, err error) {
			runnerUpCount := c.confidence.runnerUpCount
			tags, table.candidates, err = model.RankAll(cmd.Context(), sentences, runnerUpCount, c.threadCount)
			return tags, err
		}
		tagging.OnTagged = table.writeBatch
		return writeOutput(cmd, c.outputPath, writeTagged)
	})
}

func (c *tagCommand) checkOutputPaths(args []string) error {
	inputPaths := slices.Concat(args, []string{c.modelPath, os.Stdin.Name()})
	if c.outputPath != "" {
		if err := outputfile.CheckPath(c.outputPath, inputPaths...); err != nil {
			return err
		}
	}
	return c.confidence.validateFlags(c.cmd, c.outputPath, inputPaths)
}

func (c *tagCommand) newTagging(model *tagger.Model) corpus.Tagging {
	return corpus.Tagging{
		Layer: model.Layer,
		Tags:  model.Tags.Items,
		Tag: func(sentences [][]string) ([][]string, error) {
			return model.TagAll(c.cmd.Context(), sentences, c.threadCount)
		},
		IsKnownWord: func(word string) bool {
			_, isKnown := model.Words.ID(word)
			return isKnown
		},
	}
}
