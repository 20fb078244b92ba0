// Package external runs any program as a tagger. The program is invoked as
//
//	COMMAND train TRAIN DEV MODEL
//	COMMAND tag MODEL INPUT OUTPUT
//
// Each line of TRAIN, DEV and OUTPUT is a word, a tab and a tag; each line of
// INPUT is a word. All are UTF-8, with an empty line after each sentence. MODEL
// is a directory, whose files are embedded in the tagbench model file.
package external

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/atomicfile"
	"github.com/tagbench/tagbench/tagger"
)

var (
	commandOption = tagger.Text("command", "",
		"program and leading arguments; quotes group words, and no shell is used")
	timeLimitOption = tagger.Float("time-limit", 86400, 0.01, 1e7, "timeout in seconds for each run of the program")
	watchOption     = tagger.Text("watch", "",
		"additional files or directories whose modification invalidates stored results")
)

// Trainer trains a tagger by running the program in its command option.
var Trainer = &tagger.Trainer{
	Name:      "external",
	Summary:   "your own program, run as a subprocess",
	Revision:  1,
	Options:   []tagger.Option{commandOption.Option, timeLimitOption.Option, watchOption.Option},
	Train:     trainModel,
	Decode:    decodeModel,
	ListFiles: listDependencies,
	CheckSettings: func(settings tagger.Settings) error {
		_, commandErr := splitCommand(commandOption.In(settings))
		_, watchErr := splitWords(watchOption.In(settings))
		return errors.Join(commandErr, watchErr)
	},
	// The program's cost is unknown, so the estimate is that of a typical Python tagger.
	EstimateCost: func(_ tagger.Settings, size tagger.Size) tagger.Cost {
		return tagger.Cost{Seconds: 1 + 5e-4*float64(size.Tokens), Bytes: 1 << 30}
	},
}

// ErrNotAllowed is returned by a model loaded from a file until Allow is called.
var ErrNotAllowed = errors.New("the command stored in a model file is not run automatically")

// Allow sets the command that loaded, a model read from a file, runs. The command stored in a model file is
// untrusted and is never run. Allow must not be called concurrently with tagging.
func Allow(loaded *tagger.Model, command string) error {
	m, isExternal := loaded.Tagger.(*model)
	if !isExternal {
		return fmt.Errorf("model kind is %q, expected %q", loaded.Kind, Trainer.Name)
	}
	var err error
	m.command, err = splitCommand(command)
	return err
}

type model struct {
	*tagger.Header
	command []string // Nil in a decoded model until Allow is called.
	seed    uint64
	files   modelFiles
}

// withTemporaryFiles extracts m.files into a temporary directory, and calls callback with its path and
// with temporary paths for firstName and secondName. It removes all three afterwards.
func (m *model) withTemporaryFiles(
	firstName, secondName string,
	callback func(modelPath, firstPath, secondPath string) error,
) error {
	temporaryDirectory, release, err := atomicfile.MkdirTemp(os.TempDir(), 0o700)
	if err != nil {
		return err
	}
	defer release()
	if temporaryDirectory, err = filepath.Abs(temporaryDirectory); err != nil {
		return err
	}
	modelPath := filepath.Join(temporaryDirectory, "model")
	if err := m.files.writeTo(modelPath); err != nil {
		return err
	}
	firstPath := filepath.Join(temporaryDirectory, firstName)
	secondPath := filepath.Join(temporaryDirectory, secondName)
	return callback(modelPath, firstPath, secondPath)
}

func trainModel(ctx context.Context, t *tagger.Training) (tagger.Tagger, error) {
	command, err := splitCommand(commandOption.In(t.Settings))
	if err != nil {
		return nil, err
	}
	m := &model{Header: t.Header(), command: command, seed: t.Seed}
	return m, m.withTemporaryFiles("train.tsv", "dev.tsv", func(modelPath, trainPath, devPath string) error {
		if err := writeSentences(trainPath, expandSentences(t.Data)); err != nil {
			return err
		}
		if err := writeSentences(devPath, t.Dev); err != nil {
			return err
		}
		if _, err := m.runStep(ctx, t.Threads, "train", trainPath, devPath, modelPath); err != nil {
			return err
		}
		m.files, err = readModelFiles(modelPath)
		return err
	})
}

// expandSentences converts the word and tag IDs of data back to strings.
func expandSentences(data *dataset.Indexed) []dataset.Sentence {
	sentences := make([]dataset.Sentence, data.Len())
	for i := range sentences {
		s := &sentences[i]
		words, tags := data.Sentence(i)
		for j, word := range words {
			s.Words = append(s.Words, data.Words.Items[word])
			s.Tags = append(s.Tags, data.Tags.Items[tags[j]])
		}
	}
	return sentences
}

// Tag runs the program once for all of sentences.
func (m *model) Tag(ctx context.Context, sentences [][]string) ([][]string, error) {
	if m.command == nil {
		return nil, fmt.Errorf("%w; call Allow to permit %q", ErrNotAllowed, commandOption.In(m.Settings))
	}
	tags := make([][]string, len(sentences))
	if !slices.ContainsFunc(sentences, func(words []string) bool { return len(words) > 0 }) {
		return tags, ctx.Err()
	}
	untagged := make([]dataset.Sentence, len(sentences))
	for i, words := range sentences {
		untagged[i].Words = words
	}
	err := m.withTemporaryFiles("input.txt", "output.tsv", func(modelPath, inputPath, outputPath string) error {
		if err := writeSentences(inputPath, untagged); err != nil {
			return err
		}
		logTail, err := m.runStep(ctx, 1, "tag", modelPath, inputPath, outputPath)
		if err != nil {
			return err
		}
		output, err := os.ReadFile(outputPath)
		if errors.Is(err, os.ErrNotExist) {
			err = fmt.Errorf("OUTPUT file not found; expected it at %s, the last argument", outputPath)
		} else if err == nil {
			tags, err = parseOutput(string(output), sentences, m.Tags.Items)
		}
		if err != nil {
			return m.wrapStepError("tag", err, logTail)
		}
		return nil
	})
	return tags, err
}

func (m *model) Encode(e *tagger.Encoder) {
	e.Text(strconv.FormatUint(m.seed, 10))
	m.files.encode(e)
}

func decodeModel(d *tagger.Decoder, h *tagger.Header) (tagger.Tagger, error) {
	seed, err := strconv.ParseUint(d.Text(), 10, 64)
	d.Require(err == nil)
	m := &model{Header: h, seed: seed, files: decodeModelFiles(d)}
	return m, d.Err()
}
