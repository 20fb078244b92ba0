package bench

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/textfile"
)

// ImportPredictions stores the predictions in the exported folds under root as a system with the given
// name, and returns the number of folds. A dataset must have predictions for all of its folds
// or for none. If any file does not match its fold, nothing is stored.
//
// column is the number or header name of the predicted tags. If it is empty, they are
// in column 2 or, in a file of more than two columns, identified by the header.
func (p *Plan) ImportPredictions(name, root, column string) (int, error) {
	if strings.TrimSpace(name) == "" {
		return 0, errors.New("missing name for the imported tagger")
	}
	description := p.definition.Study.ToResults()
	if hasSystemName(description.Systems, name) {
		return 0, fmt.Errorf("duplicate tagger name %q; import under a name that the study does not use", name)
	}
	folds, err := p.listExportedFolds(root)
	if err != nil {
		return 0, err
	}
	hasPredictions := map[int]bool{}
	for _, f := range folds {
		if _, err := os.Stat(f.getPredictionPath()); !errors.Is(err, fs.ErrNotExist) {
			hasPredictions[f.datasetIndex] = true
		}
	}
	if len(hasPredictions) == 0 {
		return 0, fmt.Errorf("no predictions found; expected a prediction file for each fold, such as %s",
			folds[0].getPredictionPath())
	}
	folds = slices.DeleteFunc(folds, func(f exportedFold) bool { return !hasPredictions[f.datasetIndex] })
	tags := make([][]string, len(folds))
	for i, f := range folds {
		if tags[i], err = f.readPredictions(description.Datasets[f.datasetIndex].Layer, column); err != nil {
			return 0, err
		}
	}
	// Git and some archive formats omit the store's empty subdirectories.
	if err := p.records.Create(); err != nil {
		return 0, err
	}
	// An earlier import is removed first, so that an interruption cannot mix the two.
	for _, f := range folds {
		p.records.Remove(store.Predictions, record.ComputeImportKey(name, f.key))
	}
	for i, f := range folds {
		if err := record.PutPredictions(p.records, record.ComputeImportKey(name, f.key), tags[i:i+1]); err != nil {
			return 0, err
		}
	}
	return len(folds), record.PutJSON(p.records, store.HashParts(name), record.Import{Name: name})
}

// hasSystemName reports whether name equals the name or the grid name of an element of systems.
func hasSystemName(systems []eval.System, name string) bool {
	return slices.ContainsFunc(systems, func(s eval.System) bool { return s.Name == name || s.Grid == name })
}

func (f *exportedFold) getPredictionPath() string { return filepath.Join(f.directory, predictedFile) }

// readPredictions returns the predicted tag of each test token of the fold, in the given tag layer.
func (f *exportedFold) readPredictions(layer, column string) ([]string, error) {
	path := f.getPredictionPath()
	lines, err := textfile.Open(path, "")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("missing prediction file %s; expected one for every fold of the corpus", path)
	}
	if err != nil {
		return nil, err
	}
	defer lines.Close()
	if err := f.verifyKeyFile(); err != nil {
		return nil, err
	}
	words := slices.Concat(dataset.ListWords(dataset.SelectSentences(f.sentences, f.Test))...)
	trainTags := countTags(dataset.SelectSentences(f.sentences, f.Train))
	var tags []string
	for lines.Next() {
		line := strings.Trim(nfc.NormaliseString(lines.Text()), " \t")
		if line == "" {
			continue
		}
		word, tag, _ := strings.Cut(line, "\t")
		word = strings.Trim(word, " ")
		tag = strings.Trim(tag, " ")
		if tags == nil && (column != "" || strings.Contains(tag, "\t")) {
			if tags, err = readPredictedColumn(path, column, words, layer, trainTags.Items); err != nil {
				return nil, err
			}
			break
		}
		switch {
		case tag == "" || strings.Contains(tag, "\t"):
			return nil, lines.Errorf("invalid tag field %q for word %q, expected WORD<tab>TAG", tag, word)
		case len(tags) == len(words):
			return nil, lines.Errorf("got extra word %q, expected %d words; tag the fold's %s unmodified",
				word, len(words), testFile)
		case word != strings.Trim(words[len(tags)], " "):
			return nil, lines.Errorf("got word %q, expected %q; tag the fold's %s unmodified",
				word, words[len(tags)], testFile)
		}
		tags = append(tags, tag)
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if len(tags) < len(words) {
		return nil, fmt.Errorf("%s: got %d tagged words, expected %d", path, len(tags), len(words))
	}
	isTrainTag := func(tag string) bool {
		_, found := trainTags.ID(tag)
		return found
	}
	if !slices.ContainsFunc(tags, isTrainTag) {
		return nil, fmt.Errorf("%s: no predicted tag occurs in the fold's %s; predict the exported tag layer",
			path, trainFile)
	}
	return tags, nil
}

// readPredictedColumn returns the predicted tags of a table, whose words must be a prefix of words.
func readPredictedColumn(path, column string, words []string, layer string, trainTags []string) ([]string, error) {
	table, err := corpus.Read(context.Background(), corpus.Options{}.PredictionOptions(column), path)
	if err != nil {
		return nil, err
	}
	if table, err = table.WithCompatibleLayer(layer, trainTags); err != nil {
		return nil, err
	}
	var tags []string
	for i, sentence := range table.Sentences {
		for j, word := range sentence.Words {
			if len(tags) == len(words) || word != words[len(tags)] {
				return nil, fmt.Errorf("%s: word %q does not match word %d of %s; tag that file unmodified",
					table.Position(i, j), word, len(tags)+1, testFile)
			}
			tags = append(tags, sentence.Tags[j])
		}
	}
	return tags, nil
}

// addImportedSystems adds each imported system that has predictions for a dataset of results.
func addImportedSystems(results *eval.Results, records *store.Store) error {
	names, err := listImportNames(records)
	if err != nil || len(names) == 0 {
		return err
	}
	datasetCount := len(results.Datasets)
	foldKeys := make([][]store.Key, datasetCount)
	tokenCounts := make([][]int, datasetCount)
	for i, d := range results.Datasets {
		sample := record.Sample{Sentences: d.Sentences, Folds: d.Folds}
		foldKeys[i] = sample.ComputeKeys().Folds
		tokenCounts[i] = sample.CountTestTokens()
	}
	for _, name := range names {
		runs := make([][]eval.Run, datasetCount)
		errs := make([]error, datasetCount)
		hasRecords := false
		for i := range datasetCount {
			runs[i], errs[i] = loadImportedRuns(records, name, foldKeys[i], tokenCounts[i])
			hasRecords = hasRecords || !errors.Is(errs[i], fs.ErrNotExist)
		}
		if !hasRecords || hasSystemName(results.Systems, name) {
			continue
		}
		results.Systems = append(results.Systems, eval.System{Name: name, Tagger: eval.ImportedTagger})
		for i, err := range errs {
			d := &results.Datasets[i]
			switch {
			case err == nil:
				d.Runs = append(d.Runs, runs[i]...)
			case errors.Is(err, fs.ErrNotExist):
				d.MissingReasons[name] = "no predictions were imported for these folds"
			default:
				d.MissingReasons[name] = "the stored predictions are corrupt; import them again"
			}
		}
	}
	return nil
}

// listImportNames returns the sorted names of the imported systems.
func listImportNames(records *store.Store) ([]string, error) {
	keys, err := records.ListKeys(store.Imports)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, key := range keys {
		imported, err := record.GetJSON[record.Import](records, key)
		if err != nil {
			return nil, fmt.Errorf("%w; repeat the import of the predictions", err)
		}
		names = append(names, imported.Name)
	}
	slices.Sort(names)
	return names, nil
}

// loadImportedRuns returns one run for each fold, or an error if any fold's
// predictions are missing or invalid. foldKeys and tokenCounts are parallel.
func loadImportedRuns(records *store.Store, name string, foldKeys []store.Key, tokenCounts []int) ([]eval.Run, error) {
	var runs []eval.Run
	for foldIndex, foldKey := range foldKeys {
		predicted, err := record.GetPredictions(records, record.ComputeImportKey(name, foldKey), tokenCounts[foldIndex])
		if err != nil {
			return nil, err
		}
		runs = append(runs, eval.Run{System: name, Fold: foldIndex, Predicted: predicted})
	}
	return runs, nil
}
