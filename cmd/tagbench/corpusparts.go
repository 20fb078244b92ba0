package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
)

// selectPart calls corpus.SelectPart and reports the files that it omits.
func (g *globalFlags) selectPart(
	cmd *cobra.Command, options corpus.Options, source string, part corpus.Part,
) (corpus.Selection, error) {
	selection, err := corpus.SelectPart(cmd.Context(), options, source, part)
	if err != nil {
		return selection, err
	}
	printWarnings(cmd, selection.Name, selection.Warnings...)
	if selection.Official {
		fmt.Fprintf(g.getLogWriter(cmd), "%s has an official split: reading its %s part\n", selection.Name, part)
	} else if omitted := selection.Omitted; omitted != nil {
		printWarnings(cmd, selection.Name, fmt.Errorf(
			"omitted %d of %d files whose names do not indicate %s data, such as %s; to include them, list the files",
			len(omitted), len(omitted)+len(selection.Sources), part, omitted[0].Path))
	}
	return selection, nil
}

// checkOverlap returns a warning if any of sentences, the content of the given corpus part, also occurs in train.
func checkOverlap(train, sentences []dataset.Sentence, part corpus.Part) (warnings []error) {
	overlapCount := len(dataset.FindOverlap(train, sentences))
	if overlapCount == 0 {
		return nil
	}
	return []error{fmt.Errorf("%s and train overlap: %d of %d %[1]s sentences also occur in train",
		part, overlapCount, len(sentences))}
}

// checkTestFiles returns a warning if train combines a file whose name indicates test data with other files.
func checkTestFiles(train *corpus.Corpus) (warnings []error) {
	index := slices.IndexFunc(train.Files, func(file corpus.File) bool { return file.Part == corpus.Test })
	hasOtherFiles := slices.ContainsFunc(train.Files, func(file corpus.File) bool { return file.Part != corpus.Test })
	if index < 0 || !hasOtherFiles {
		return nil
	}
	return []error{fmt.Errorf(
		"%s is used for training, although its name indicates test data; to exclude it, list only the other files",
		train.Files[index].Path)}
}
