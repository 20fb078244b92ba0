package corpus

import (
	"context"
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/internal/ud"
)

// Selection is the subset of a source's files that serves as one part of a split.
type Selection struct {
	// Name is the corpus name of the source.
	Name string
	// Sources are the arguments for Read: the selected files, or the source itself if none is omitted.
	Sources []string
	// Omitted are the source's other files.
	Omitted []File
	// Dev are the omitted files that serve as the dev set of a selected train part.
	Dev []string
	// Official reports that the source has an official split.
	Official bool
	// Collection reports that the source is a directory or treebank, not a file.
	Collection bool
	// Warnings are the directory-listing warnings that Read does not report again for Sources.
	Warnings []error
}

// SelectPart selects the files of source to use as part, by their names, so
// that the Train and Test selections are disjoint wherever the names allow it:
//
//   - Train omits test files, and dev files if there is a train file.
//   - Dev and Test select the files named for that part or, if there are none, omit
//     the train and test files.
//
// A single file, a treebank with explicit parts, and a source whose selection
// would be empty are selected in full.
func SelectPart(ctx context.Context, options Options, source string, part Part) (Selection, error) {
	files, warnings, err := listSourceFiles(ctx, source, options)
	if err != nil {
		return Selection{}, err
	}
	selection := Selection{Name: GetSourceName(source), Sources: []string{source}, Collection: files[0].isListed}
	if treebank, _ := ud.ParseSource(source); treebank.Parts != nil {
		return selection, nil
	}
	hasPart := func(part Part) bool { return containsPart(files, part) }
	selection.Official = hasPart(Train) && hasPart(Test) && !hasPart("")
	var parts []Part
	switch {
	case part == Train && hasPart(Train):
		parts = []Part{Train, ""}
	case part == Train:
		parts = []Part{Dev, ""}
	case hasPart(part):
		parts = []Part{part}
	case selection.Official:
		return Selection{}, fmt.Errorf("the official split of %s has no %s part; specify a file instead",
			source, part)
	default:
		parts = []Part{Dev, ""}
	}
	var paths []string
	var omitted []File
	for _, file := range files {
		if slices.Contains(parts, file.Part) {
			paths = append(paths, file.Path)
		} else {
			omitted = append(omitted, file)
		}
	}
	if paths == nil || omitted == nil {
		return selection, nil
	}
	selection.Sources = paths
	selection.Omitted = omitted
	selection.Warnings = warnings
	for _, file := range omitted {
		if part == Train && file.Part == Dev {
			selection.Dev = append(selection.Dev, file.Path)
		}
	}
	return selection, nil
}
