package main

import (
	"context"
	"fmt"
	"io"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/resource"
	"github.com/tagbench/tagbench/wordvec"
)

func newVectorsCommand(global *globalFlags) *cobra.Command {
	const short = "Learn subword skip-gram vectors from unlabelled text"
	return newLearnCommand(global, "vectors --out FILE.vec TEXT...", short, textLearner{
		options:         wordvec.Options,
		resolveSettings: wordvec.ResolveSettings,
		headerPattern:   regexp.MustCompile(`^[0-9]+ [0-9]+\n`),
		learnResource:   learnVectors,
	})
}

func learnVectors(ctx context.Context, training resource.Training, w io.Writer) (summary string, err error) {
	vectors, err := wordvec.Train(
		ctx, training.Text, training.Settings, training.Seed, training.ThreadCount, training.Progress)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d vectors of dimension %d", vectors.Words.Len(), vectors.Dim), wordvec.Write(w, vectors)
}
