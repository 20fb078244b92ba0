package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/corpus"
)

// corpusFlags are the flags of every command that reads a corpus.
type corpusFlags struct{ options corpus.Options }

// addFlags adds --tags and the flags of addFormatFlags to cmd.
func (f *corpusFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.options.Layer, "tags", "",
		"tag `LAYER`: upos, xpos, upos+feats (the default if present), upos+Case+Number, all or finest")
	f.addFormatFlags(cmd)
}

// addFormatFlags adds the flags that select the format, encoding, columns and sheet.
func (f *corpusFlags) addFormatFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.options.Format, "format", "",
		"file `FORMAT`: "+strings.Join(corpus.Formats(), ", ")+" (default: detected)")
	addEncodingFlag(cmd, &f.options.Encoding)
	columns := &f.options.Columns
	flags.StringVar(&columns.Word, "word-column", "", "`COLUMN` of the words, by number or name")
	flags.StringVar(&columns.Tag, "tag-column", "", "`COLUMN` of the tags")
	flags.StringVar(&columns.UPOS, "upos-column", "", "`COLUMN` of the coarse or universal tags")
	flags.StringVar(&columns.Feats, "feats-column", "", "`COLUMN` of the morphological features")
	flags.StringVar(&columns.Sentence, "sentence-column", "", "`COLUMN` whose value changes at each sentence boundary")
	flags.StringVar(&columns.Document, "document-column", "", "`COLUMN` whose value changes at each document boundary")
	flags.StringVar(&f.options.Sheet, "sheet", "", "`NAME` of the sheet to read in a workbook")
}

// getOptions returns the options that the flags specify, with log as their Log. An invalid value is a usageError.
func (f *corpusFlags) getOptions(log io.Writer) (corpus.Options, error) {
	options := f.options
	options.Log = log
	if err := options.Validate(); err != nil {
		return options, usageError{err}
	}
	return options, nil
}

func addEncodingFlag(cmd *cobra.Command, encoding *string) {
	cmd.Flags().StringVar(encoding, "encoding", "", "character `ENCODING`, such as latin1 (default: UTF-8)")
}

func addPredictedColumnFlag(cmd *cobra.Command, column *string) {
	cmd.Flags().StringVar(column, "predicted-column", "",
		"`COLUMN` of the predicted tags, by number or name (default: detected from the header)")
}
