package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/tagger"
)

var defaultTaggerNames = []string{baselineTagger, "hmm", "crf", "crf-pruned", "lstm-word-char"}

// compareCommand holds the flags of compare.
type compareCommand struct {
	*globalFlags
	corpus      corpusFlags
	study       studyFlags
	launch      launchFlags
	taggerNames []string
	// corpusTemplate contains the resource paths and read options of every corpus.
	corpusTemplate bench.Corpus
}

func newCompareCommand(global *globalFlags) *cobra.Command {
	c := &compareCommand{globalFlags: global}
	cmd := &cobra.Command{
		Use:   "compare [CORPUS...]",
		Short: "Train and test taggers on the same folds, and report which is best",
		Long: `Train and test taggers on the same folds, and report which is best.

A CORPUS is a file, a directory, or a treebank such as ud:Hungarian-Szeged.
Without one, a demo runs on five synthetic languages. Finished jobs are stored in
the result directory: the same command resumes the study, and a changed command
runs only the new jobs.`,
		Example: `  tagbench compare
  tagbench compare corpus.conllu --taggers hmm,crf --set crf.window=2`,
		RunE: c.compareTaggers,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&c.taggerNames, "taggers", defaultTaggerNames,
		"comma-separated tagger `NAMES`; baseline is always added")
	c.study.addFlags(cmd)
	flags.StringArrayVar(&c.corpusTemplate.Text, "text", nil,
		"`PATH` of a file or directory of unlabelled text to learn clusters and vectors from (repeatable)")
	flags.StringVar(&c.corpusTemplate.Clusters, "clusters", "", "`FILE` of precomputed Brown clusters, in paths format")
	flags.StringVar(&c.corpusTemplate.Vectors, "vectors", "", "`FILE` of precomputed word vectors, in .vec format")
	flags.StringVar(&c.corpusTemplate.Lexicon, "lexicon", "", "morphological lexicon `FILE`")
	c.corpus.addFlags(cmd)
	c.launch.addFlags(cmd)
	return cmd
}

func (c *compareCommand) compareTaggers(cmd *cobra.Command, sources []string) error {
	options, err := c.corpus.getOptions(c.getLogWriter(cmd))
	if err != nil {
		return err
	}
	c.corpusTemplate.Read = options
	study := &bench.Study{Protocol: bench.DefaultProtocol()}
	for _, name := range c.taggerNames {
		study.Taggers = append(study.Taggers, bench.Tagger{Kind: strings.TrimSpace(name)})
	}
	for _, source := range sources {
		entry := c.corpusTemplate
		entry.Path = source
		study.Corpora = append(study.Corpora, entry)
	}
	if len(sources) == 0 {
		c.configureDemo(cmd, study)
	}
	if err := c.study.applyFlags(cmd, c.globalFlags, study); err != nil {
		return err
	}
	if missing := study.RemoveMissingFiles(); missing != nil {
		return fmt.Errorf("%s: no such file or directory", missing[0].Path)
	}
	return c.launch.launchStudy(cmd, c.globalFlags, study)
}

// configureDemo sets study to run one fold of each synthetic language.
func (c *compareCommand) configureDemo(cmd *cobra.Command, study *bench.Study) {
	study.Title = "Demo on synthetic languages"
	study.Protocol.RunFolds = 1
	study.Protocol.Tokens = new(0)
	for _, language := range synth.GenerateDemoLanguages(c.seed) {
		entry := c.corpusTemplate
		entry.Name = language.Name
		entry.Sentences = language.Sentences
		entry.Synthetic = true
		study.Corpora = append(study.Corpora, entry)
	}
	if !cmd.Flags().Changed("taggers") {
		// The neural tagger of defaultTaggerNames is trained 15 times, so smaller dimensions limit the demo's run time.
		neural := &study.Taggers[len(study.Taggers)-1]
		neural.Options = tagger.Settings{"word-dim": "32", "char-dim": "32", "char-hidden": "48", "hidden": "48"}
	}
}
