package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/internal/outputfile"
)

// convertCommand holds the flags of convert.
type convertCommand struct {
	*globalFlags
	corpus corpusFlags

	targetFormat, outputPath string
}

func newConvertCommand(global *globalFlags) *cobra.Command {
	c := &convertCommand{globalFlags: global}
	cmd := &cobra.Command{
		Use:   "convert {--to FORMAT | --out FILE} CORPUS",
		Short: "Write a corpus's words and tags in another file format",
		Long: `Write a corpus's words and tags in another file format, in UTF-8.

--to selects the format; the default is that of the extension of --out. A format
with several tag columns receives all of them, unless --tags selects a layer.
Lemmas and dependency trees are preserved from CoNLL-U to CoNLL-U, and a
spreadsheet's other columns if the format supports them. Nothing is written if
the format cannot represent one of the tokens.`,
		Args: cobra.ExactArgs(1),
		RunE: c.convertCorpus,
	}
	cmd.Flags().StringVar(&c.targetFormat, "to", "", "output `FORMAT`: "+strings.Join(corpus.Formats(), ", "))
	cmd.Flags().StringVar(&c.outputPath, "out", "", "output `FILE`, written atomically (default: standard output)")
	addForceFlag(cmd)
	c.corpus.addFlags(cmd)
	return cmd
}

func (c *convertCommand) convertCorpus(cmd *cobra.Command, args []string) error {
	options, err := c.corpus.getOptions(c.getLogWriter(cmd))
	if err != nil {
		return err
	}
	extensionFormats := corpus.ListFormatsForPath(c.outputPath)
	format, err := c.selectFormat(extensionFormats)
	if err != nil {
		return usageError{err}
	}
	options.KeepLines = format == "conllu" && options.Layer == "" && options.Columns == corpus.Columns{}
	options.KeepColumns = true
	data, err := corpus.Read(cmd.Context(), options, args[0])
	if err != nil {
		return err
	}
	printWarnings(cmd, data.Name, data.CheckTags()...)
	if c.outputPath != "" {
		if err := outputfile.CheckPath(c.outputPath, data.Paths()...); err != nil {
			return err
		}
	}
	if extensionFormats != nil && !slices.Contains(extensionFormats, format) {
		return usageError{fmt.Errorf(
			"--to is %s, but the extension of %s selects %s; change the extension, or omit --to",
			format, c.outputPath, extensionFormats[0])}
	}
	conversion := corpus.Conversion{
		Format:        format,
		AllTagColumns: options.Layer == "",
		// Other taggers expect exactly two columns from --to tsv and --to vertical.
		OtherColumns: c.targetFormat != "tsv" && c.targetFormat != "vertical",
	}
	return writeOutput(cmd, c.outputPath, func(w io.Writer) error {
		warnings, err := data.Convert(w, conversion)
		printWarnings(cmd, data.Name, warnings...)
		return err
	})
}

// selectFormat returns the value of --to or, by default, the first of extensionFormats.
func (c *convertCommand) selectFormat(extensionFormats []string) (string, error) {
	switch {
	case c.targetFormat == "" && extensionFormats == nil:
		return "", errors.New("missing output format; specify the format with --to, " +
			"or use an --out extension such as .conllu, .tsv, .csv, .xlsx, .vrt or .xml")
	case c.targetFormat == "":
		return extensionFormats[0], nil
	case !slices.Contains(corpus.Formats(), c.targetFormat):
		return "", fmt.Errorf("--to is %q, expected one of %s", c.targetFormat, strings.Join(corpus.Formats(), ", "))
	}
	return c.targetFormat, nil
}
