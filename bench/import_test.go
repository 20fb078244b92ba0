package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/dataset"
)

func TestExportAndImport(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	study.Corpora[0].Name = "../a b"
	study.Protocol.Seeds = 2
	d := f.runStudy(study, "probe:6").Datasets[0]
	root := filepath.Join(f.directory, "folds")
	_, err := f.openPlan().ExportFolds(root)
	f.requireNoError(err)
	readExported := func(name string) string {
		text, err := os.ReadFile(filepath.Join(root, name))
		f.requireNoError(err)
		return string(text)
	}
	if readExported("a-b/fold-2/train.tsv") != formatColumns(dataset.SelectSentences(d.Sentences, d.Folds[1].Train)) ||
		strings.Contains(readExported("a-b/fold-2/test.txt"), "\t") {
		t.Error("the exported fold is not the study's, or has test tags")
	}
	tryImport := func(name string) error {
		_, err := f.openPlan().ImportPredictions(name, root, "")
		return err
	}
	f.expectError(tryImport("mine"), "no predictions found")

	var gold, foldTexts []string
	writePredictions := func(foldIndex int, text string) {
		f.writeFile(fmt.Sprintf("folds/a-b/fold-%d/predicted.tsv", foldIndex+1), text)
	}
	for i, fold := range d.Folds {
		test := dataset.SelectSentences(d.Sentences, fold.Test)
		for _, sentence := range test {
			gold = append(gold, sentence.Tags...)
		}
		foldTexts = append(foldTexts, formatColumns(test))
		if i < 2 {
			writePredictions(i, foldTexts[i])
		}
	}
	f.expectError(tryImport("mine"), "missing prediction file", "predicted.tsv; expected one for every fold")
	for expectedError, text := range map[string]string{
		"predicted.tsv: line 1: got word":    foldTexts[0],
		"predicted.tsv: line 1: invalid tag": strings.ReplaceAll(foldTexts[2], "\t", " "),
		"no predicted tag occurs in":         strings.ReplaceAll(foldTexts[2], "\t", "\tother-"),
		"got 1 tagged words, expected":       foldTexts[2][:strings.Index(foldTexts[2], "\n")],
		`got extra word "extra"`:             foldTexts[2] + "extra\tX\n",
	} {
		writePredictions(2, text)
		f.expectError(tryImport("mine"), expectedError)
	}
	if results, _ := f.loadResults(); len(results.Systems) != 1 || len(f.listRecords("predictions")) != 6 {
		t.Error("a rejected import stored records")
	}

	writePredictions(2, "\ufeff"+strings.ReplaceAll(foldTexts[2], "\n", "\t\r\n"))
	f.expectError(tryImport("probe"), "duplicate tagger name")
	f.requireNoError(os.Remove(filepath.Join(f.directory, "store", "imports"))) // Git omits empty directories.
	f.requireNoError(tryImport("mine"))
	foldKey := store.Key(strings.TrimSpace(readExported("a-b/fold-2/fold.id")))
	f.writeFile("store/predictions/"+string(record.ComputeImportKey("mine", foldKey)), "truncated")
	if results, _ := f.loadResults(); !strings.Contains(results.Datasets[0].MissingReasons["mine"], "corrupt") {
		t.Errorf("corrupt import: got systems %v, expected a reason for the missing runs", results.Systems)
	}
	f.requireNoError(tryImport("mine"))
	results := f.runStudy(study, "")
	if all := listPredictions(results); results.Systems[1].Name != "mine" || !slices.Equal(all[2*len(gold):], gold) {
		t.Error("the imported predictions are not in the results")
	}

	// The words are the same, but the imported tagger was trained on other tags.
	study.Corpora[0].Sentences = overwriteTags(d.Sentences, []int{0}, "NEW")
	results = f.runStudy(study, "probe:4")
	if len(results.Systems) != 1 {
		t.Error("the results contain stale imported predictions")
	}
	f.expectError(tryImport("mine"), "fold key mismatch")
	_, err = f.openPlan().ExportFolds(root)
	f.expectError(err, "contains files of another fold")
}

func TestImportSelectsPredictedColumn(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	study.Protocol.RunFolds = 1
	study.Protocol.Seeds = 1
	d := f.runStudy(study, "probe:1").Datasets[0]
	root := filepath.Join(f.directory, "folds")
	_, err := f.openPlan().ExportFolds(root)
	f.requireNoError(err)
	var rows string
	var expected []string
	for _, sentence := range dataset.SelectSentences(d.Sentences, d.Folds[0].Test) {
		for i, word := range sentence.Words {
			rows += word + "\t" + sentence.Tags[i] + "\t" + sentence.Tags[0] + "\n"
			expected = append(expected, sentence.Tags[0])
		}
	}
	importTable := func(text, column string) error {
		f.writeFile("folds/"+sanitiseFileName(d.Name)+"/fold-1/predicted.tsv", text)
		_, err := f.openPlan().ImportPredictions("mine", root, column)
		return err
	}
	f.expectError(importTable(rows, ""), "option predicted-column")
	f.expectError(importTable(rows+rows, "3"), "does not match word")
	for text, column := range map[string]string{"word\ttag\tpredicted\n" + rows: "", rows: "3"} {
		f.requireNoError(importTable(text, column))
		if results, _ := f.loadResults(); !slices.Equal(listPredictions(results)[len(expected):], expected) {
			t.Errorf("column %q: the imported tags are not those of column 3", column)
		}
	}
}
