package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/internal/escape"
	"github.com/tagbench/tagbench/internal/outputfile"
	"github.com/tagbench/tagbench/tagger"
)

const maxRunnerUpCount = 100

// confidenceFlags are the flags of tag that request a table of each token's most probable tags.
type confidenceFlags struct {
	path          string
	runnerUpCount int
}

func (f *confidenceFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.path, "confidence", "",
		"also write each token's line number, top tags and their probabilities to this CSV or TSV `FILE`")
	flags.IntVar(&f.runnerUpCount, "runners-up", 2, "list `N` alternative tags for each token in --confidence")
}

// validateFlags checks the flags against the path of the tagged output and the command's inputPaths.
func (f *confidenceFlags) validateFlags(cmd *cobra.Command, outputPath string, inputPaths []string) error {
	if f.path == "" {
		if cmd.Flags().Changed("runners-up") {
			return usageError{errors.New("--runners-up requires --confidence FILE")}
		}
		return nil
	}
	if f.runnerUpCount < 0 || f.runnerUpCount > maxRunnerUpCount {
		return usageError{fmt.Errorf("--runners-up is %d, expected 0 to %d", f.runnerUpCount, maxRunnerUpCount)}
	}
	if outputfile.IsSameOutput(f.path, cmp.Or(outputPath, os.Stdout.Name())) {
		return usageError{fmt.Errorf("--confidence %s and the tagged output are the same file", f.path)}
	}
	return outputfile.CheckTextPath(f.path, "CSV or TSV", inputPaths...)
}

// confidenceTable writes the table of --confidence, one batch of sentences at a time.
type confidenceTable struct {
	writer      *csv.Writer
	columnCount int
	// candidates lists the ranked tags of each token of the current batch.
	candidates [][]tagger.Candidate
}

// startTable writes the header row to w.
func (f *confidenceFlags) startTable(w io.Writer) (*confidenceTable, error) {
	writer := csv.NewWriter(w)
	if outputfile.GetFormatExtension(f.path) == ".tsv" {
		writer.Comma = '\t'
	}
	header := []string{"line", "word", "tag", "confidence"}
	for rank := 2; rank < 2+f.runnerUpCount; rank++ {
		header = append(header, fmt.Sprint("tag_", rank), fmt.Sprint("confidence_", rank))
	}
	return &confidenceTable{writer: writer, columnCount: len(header)}, writer.WriteAll([][]string{header})
}

// writeBatch writes one row for each token of sentences. It implements corpus.Tagging.OnTagged.
func (t *confidenceTable) writeBatch(sentences, _ [][]string, lineNumbers []int) error {
	rows := make([][]string, len(t.candidates))
	for i, word := range slices.Concat(sentences...) {
		row := append(make([]string, 0, t.columnCount), strconv.Itoa(lineNumbers[i]), escape.SanitiseCSVCell(word))
		for _, candidate := range t.candidates[i] {
			probability := strconv.FormatFloat(float64(candidate.Probability), 'f', 4, 32)
			row = append(row, escape.SanitiseCSVCell(candidate.Tag), probability)
		}
		rows[i] = row[:t.columnCount]
	}
	return t.writer.WriteAll(rows)
}
