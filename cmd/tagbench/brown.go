package main

import (
	"context"
	"fmt"
	"io"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/brown"
	"github.com/tagbench/tagbench/resource"
)

func newBrownCommand(global *globalFlags) *cobra.Command {
	return newLearnCommand(global, "brown --out FILE TEXT...", "Learn Brown clusters from unlabelled text", textLearner{
		options:         brown.Options,
		resolveSettings: brown.ResolveSettings,
		headerPattern:   regexp.MustCompile(`^[01]*\t`),
		learnResource:   learnClusters,
	})
}

func learnClusters(ctx context.Context, training resource.Training, w io.Writer) (summary string, err error) {
	entries, err := brown.Train(ctx, training.Text, training.Settings, training.ThreadCount, training.Progress)
	if err != nil {
		return "", err
	}
	clusterPaths := map[string]bool{}
	for _, entry := range entries {
		clusterPaths[entry.Path] = true
	}
	return fmt.Sprintf("%d words in %d clusters", len(entries), len(clusterPaths)), brown.Write(w, entries)
}
