package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/internal/outputfile"
	"github.com/tagbench/tagbench/tagger"
)

// trainCommand holds the flags of train.
type trainCommand struct {
	*globalFlags
	cmd    *cobra.Command
	corpus corpusFlags

	taggerName, modelPath, devSource string
	// assignments are the values of --set.
	assignments []string

	clustersPath, vectorsPath, lexiconPath, keepWordsPath string
}

func newTrainCommand(global *globalFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train --model FILE TRAIN...",
		Short: "Train a tagger and save its model",
		Long: `Train a tagger and save its model.

TRAIN is a file, a directory or a treebank such as ud:Hungarian-Szeged. The test
part of a directory or treebank is excluded, for use by eval. If there is both a
train and a dev part, the dev part is the default of --dev.`,
		Example: `  tagbench train --model my.model corpus.conllu
  tagbench train --tagger crf --set window=2 --tags upos --model my.model corpus.conllu`,
		Args: cobra.MinimumNArgs(1),
	}
	c := &trainCommand{globalFlags: global, cmd: cmd}
	flags := cmd.Flags()
	flags.StringVar(&c.taggerName, "tagger", catalog.Default, "`NAME` of the tagger; 'tagbench taggers' lists them")
	flags.StringVar(&c.modelPath, "model", "", "model `FILE` to write")
	flags.StringVar(&c.devSource, "dev", "", "held-out `CORPUS` for early stopping")
	flags.StringArrayVar(&c.assignments, "set", nil,
		"set `OPTION=VALUE`, or MEMBER.OPTION=VALUE for a member of an ensemble (repeatable)")
	flags.StringVar(&c.clustersPath, "clusters", "", "`FILE` of Brown clusters, in paths format")
	flags.StringVar(&c.vectorsPath, "vectors", "", "`FILE` of word vectors, in .vec format")
	flags.StringVar(&c.lexiconPath, "lexicon", "", "morphological lexicon `FILE`, in HunPos or UDPipe format")
	flags.StringVar(&c.keepWordsPath, "keep-words", "",
		"load only the clusters, vectors and lexicon entries for TRAIN, --dev and this tokenised `TEXT`")
	cobra.CheckErr(cmd.MarkFlagRequired("model"))
	addForceFlag(cmd)
	c.corpus.addFlags(cmd)
	cmd.RunE = c.trainModel
	return cmd
}

func (c *trainCommand) trainModel(cmd *cobra.Command, sources []string) error {
	defer lowerGCPercent()()
	options, err := c.corpus.getOptions(c.getLogWriter(cmd))
	if err != nil {
		return err
	}
	specs, err := c.resolveSpecs()
	if err != nil {
		return usageError{err}
	}
	if err := c.checkModelPath(sources); err != nil {
		return err
	}
	train, dev, err := c.readCorpora(sources, options)
	if err != nil {
		return err
	}
	training := tagger.Training{Data: train.Index(), Dev: dev, Seed: c.seed, Threads: c.threadCount}
	training.Resources, err = c.readResources(train, training.Data, dev, options.Encoding)
	if err != nil {
		return err
	}
	startProgress := func(name string) (func(float64), func()) { return c.startProgress(cmd, name) }
	// This is the last use of train, so that it can be garbage-collected during training.
	model, err := tagger.FitSpecs(cmd.Context(), specs, training, train.Layer, startProgress)
	if err != nil {
		return err
	}
	if err := model.Save(c.modelPath); err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.getLogWriter(cmd), "%s: %s, trained on %d tokens with %d tags (%s)\n",
		c.modelPath, c.taggerName, len(training.Data.WordIDs), model.Tags.Len(), model.Layer)
	return err
}

// resolveSpecs returns the taggers to train, members first, and checks the resource flags against them.
func (c *trainCommand) resolveSpecs() ([]*tagger.Spec, error) {
	settingsByName := map[string]tagger.Settings{}
	for _, assignment := range c.assignments {
		key, value, hasValue := strings.Cut(assignment, "=")
		if !hasValue {
			return nil, fmt.Errorf("--set %s has no value, expected OPTION=VALUE", assignment)
		}
		name, option, isQualified := strings.Cut(key, ".")
		if !isQualified {
			name = c.taggerName
			option = key
		}
		if settingsByName[name] == nil {
			settingsByName[name] = tagger.Settings{}
		}
		settingsByName[name][option] = value
	}
	specs, err := catalog.All().ResolveSpecs(c.taggerName, settingsByName)
	if err != nil {
		return nil, err
	}
	return specs, c.checkResources(specs)
}

// checkModelPath returns an error if --model is not writable, is an input, or is a file other than a model.
func (c *trainCommand) checkModelPath(sources []string) error {
	otherInputs := []string{c.clustersPath, c.vectorsPath, c.lexiconPath, c.keepWordsPath, c.devSource}
	if err := outputfile.CheckPath(c.modelPath, slices.Concat(sources, otherInputs)...); err != nil {
		return err
	}
	return newOutputFile(c.cmd, c.modelPath).CheckModel()
}
