package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/internal/atomicfile"
	"github.com/tagbench/tagbench/internal/outputfile"
	"github.com/tagbench/tagbench/resource"
	"github.com/tagbench/tagbench/tagger"
)

// textFormats are the formats of unlabelled text.
var textFormats = []string{"text", "leipzig"}

// textLearner defines the behaviour that is specific to the brown or the vectors command.
type textLearner struct {
	options         []tagger.Option
	resolveSettings func(tagger.Settings) (tagger.Settings, error)
	// headerPattern matches the start of an output file.
	headerPattern *regexp.Regexp
	// learnResource writes the learned resource to w, and returns a one-line summary of it.
	learnResource func(ctx context.Context, training resource.Training, w io.Writer) (summary string, err error)
}

// learnCommand holds the flags of brown or vectors.
type learnCommand struct {
	*globalFlags
	textLearner
	textOptions corpus.Options
	settings    tagger.Settings
	outputPath  string
}

// newLearnCommand returns a command with one flag for each option of learner.
func newLearnCommand(global *globalFlags, use, short string, learner textLearner) *cobra.Command {
	c := &learnCommand{globalFlags: global, textLearner: learner, settings: tagger.Settings{}}
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Long: short + `.

TEXT is tokenised text with one sentence per line, or a Leipzig sentence file.
It may be compressed with gzip.`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.learnFromText,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.outputPath, "out", "", "output `FILE`, compressed if its extension is .gz")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	addForceFlag(cmd)
	flags.StringVar(&c.textOptions.Format, "format", "", "`FORMAT` of TEXT: text or leipzig (default: detected)")
	addEncodingFlag(cmd, &c.textOptions.Encoding)
	for _, option := range learner.options {
		c.settings[option.Name] = option.Default
		flags.Var(optionFlag{option.Name, c.settings}, option.Name, option.Help)
	}
	return cmd
}

func (c *learnCommand) learnFromText(cmd *cobra.Command, paths []string) error {
	settings, settingsErr := c.resolveSettings(c.settings)
	if err := errors.Join(settingsErr, corpus.Options{Encoding: c.textOptions.Encoding}.Validate()); err != nil {
		return usageError{err}
	}
	if format := c.textOptions.Format; format != "" && !slices.Contains(textFormats, format) {
		return usageError{fmt.Errorf("--format is %q, expected text or leipzig", format)}
	}
	if err := outputfile.CheckTextPath(c.outputPath, "plain text", paths...); err != nil {
		return err
	}
	output := newOutputFile(cmd, c.outputPath)
	warnings, err := output.CheckHeader(c.headerPattern)
	if err != nil {
		return err
	}
	printWarnings(cmd, c.outputPath, warnings...)

	defer lowerGCPercent()()
	updateProgress, finishProgress := c.startProgress(cmd, cmd.Name())
	training := resource.Training{
		Text:        corpus.Text(c.textOptions, paths...),
		Settings:    settings,
		Seed:        c.seed,
		ThreadCount: c.threadCount,
		Progress:    updateProgress,
	}
	var summary string
	err = output.Write(func(w io.Writer) (err error) {
		summary, err = c.learnResource(cmd.Context(), training, w)
		return err
	})
	finishProgress()
	if err != nil {
		return err
	}
	summaryWriter := cmd.OutOrStdout()
	if atomicfile.IsStream(c.outputPath) {
		summaryWriter = c.getLogWriter(cmd) // The stream may be standard output.
	}
	_, err = fmt.Fprintf(summaryWriter, "%s: %s\n", c.outputPath, summary)
	return err
}

// optionFlag is a flag value that is stored in settings[name].
type optionFlag struct {
	name     string
	settings tagger.Settings
}

func (f optionFlag) String() string { return f.settings[f.name] }
func (f optionFlag) Type() string   { return "NUMBER" }

func (f optionFlag) Set(value string) error {
	f.settings[f.name] = value
	return nil
}
