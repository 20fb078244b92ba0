package corpus

import (
	"os"
	"slices"

	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
)

// PredictionOptions returns the options for reading predictions for a gold file
// that is read with o. column, if not empty, selects the predicted tags by number
// or name; otherwise the header determines them, and an ambiguous table is an error.
func (o Options) PredictionOptions(column string) Options {
	o.Layer = "" // The predictions may lack the gold layer.
	o.Predicted = column == ""
	if column != "" {
		o.Columns.Tag = column
		o.Columns.UPOS = ""
		o.Columns.Feats = ""
	}
	return o
}

// CheckDistinct fails if gold and predicted, read with the given options, take
// their tags from the same column of the same file.
func CheckDistinct(gold, predicted *Corpus, goldOptions, predictedOptions Options) error {
	for _, file := range predicted.Files {
		if !slices.ContainsFunc(gold.Files, func(other File) bool { return isSameFile(file.Path, other.Path) }) {
			continue
		}
		goldColumns, err := readTagColumns(file.Path, goldOptions)
		if err != nil {
			return err
		}
		predictedColumns, err := readTagColumns(file.Path, predictedOptions)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(predictedColumns, func(column string) bool {
			return slices.Contains(goldColumns, column)
		}) {
			return textfile.Errorf(file.Path, 0, "gold and predicted tags are read from the same column; "+
				"set %v to the tagger's output, or %v to its column",
				hint.Option{Name: "predicted"}, table.PredictedOption)
		}
	}
	return nil
}

func isSameFile(path, otherPath string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	other, err := os.Stat(otherPath)
	return err == nil && os.SameFile(info, other)
}

// readTagColumns identifies the columns, or XML attributes, that options select for the part of speech.
func readTagColumns(path string, options Options) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := format.NewReader(file, path, options.newParserConfig())
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return reader.ListTagColumns(), nil
}
