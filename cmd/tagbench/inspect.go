package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagset"
)

// inspectCommand holds the flags of inspect.
type inspectCommand struct {
	*globalFlags
	corpus corpusFlags
	isJSON bool
}

func newInspectCommand(global *globalFlags) *cobra.Command {
	c := &inspectCommand{globalFlags: global}
	cmd := &cobra.Command{
		Use:   "inspect CORPUS...",
		Short: "Count a corpus's sentences, tokens and tags, and check it for errors",
		Args:  cobra.MinimumNArgs(1),
		RunE:  c.inspectCorpora,
	}
	cmd.Flags().BoolVar(&c.isJSON, "json", false, "print one JSON object per line")
	c.corpus.addFlags(cmd)
	return cmd
}

func (c *inspectCommand) inspectCorpora(cmd *cobra.Command, sources []string) error {
	options, err := c.corpus.getOptions(c.getLogWriter(cmd))
	if err != nil {
		return err
	}
	stdout := cmd.OutOrStdout()
	var readErrors []error // An unreadable corpus does not prevent inspecting the others.
	var train []dataset.Sentence
	for i, source := range sources {
		data, err := corpus.Read(cmd.Context(), options, source)
		if err != nil {
			readErrors = append(readErrors, err)
			if cmd.Context().Err() != nil {
				break
			}
			continue
		}
		warnings := data.Check()
		// A dev or test file is checked for overlap with the last training file that precedes it in sources.
		if len(data.Files) == 1 {
			if part := data.Files[0].Part; part == corpus.Train {
				train = data.Sentences
			} else if part != "" && train != nil {
				warnings = append(warnings, checkOverlap(train, data.Sentences, part)...)
			}
		}
		summary := summariseCorpus(data)
		for _, warning := range warnings {
			summary.Warnings = append(summary.Warnings, formatError(cmd, warning))
		}
		if c.isJSON {
			err = json.NewEncoder(stdout).Encode(summary)
		} else {
			if i > len(readErrors) {
				fmt.Fprintln(stdout)
			}
			err = summary.printText(stdout)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(readErrors...)
}

// corpusSummary is the output of inspect for one corpus.
type corpusSummary struct {
	Corpus string `json:"corpus"`
	Format string `json:"format"`
	Layer  string `json:"layer"`
	dataset.Counts
	// TagCounts maps each layer to its number of distinct tags, or to nil for a blank layer.
	TagCounts map[string]*int                `json:"layers,omitempty"`
	Features  []string                       `json:"features,omitempty"`
	Parts     map[corpus.Part]dataset.Counts `json:"parts,omitempty"`
	Files     []string                       `json:"files"`
	Warnings  []string                       `json:"warnings"`
}

var officialParts = []corpus.Part{corpus.Train, corpus.Dev, corpus.Test}

func summariseCorpus(c *corpus.Corpus) corpusSummary {
	var formats dataset.Vocabulary
	for _, file := range c.Files {
		formats.Add(file.Format)
	}
	summary := corpusSummary{
		Corpus:    c.Name,
		Format:    strings.Join(formats.Items, ", "),
		Layer:     c.Layer,
		Counts:    dataset.MeasureSentences(c.Sentences),
		TagCounts: map[string]*int{},
		Features:  c.FeatureNames(),
		Parts:     map[corpus.Part]dataset.Counts{},
		Files:     c.Paths(),
		Warnings:  []string{}, // Encoded as [], not null.
	}
	for layer, tagCount := range c.CountTagsByLayer() {
		summary.TagCounts[layer] = nil
		if tagCount > 0 {
			summary.TagCounts[layer] = &tagCount
		}
	}
	for _, part := range officialParts {
		if indices := c.PartIndices(part); len(indices) > 0 && len(indices) < len(c.Sentences) {
			summary.Parts[part] = dataset.MeasureSentences(dataset.SelectSentences(c.Sentences, indices))
		}
	}
	return summary
}

func (s corpusSummary) printText(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s, layer %s)\n", s.Corpus, s.Format, s.Layer)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\tsentences\ttokens\ttypes\ttags\tdocuments\tlongest\t")
	printRow := func(name string, c dataset.Counts) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t\n",
			name, c.Sentences, c.Tokens, c.Types, c.Tags, c.Documents, c.MaxSentenceLength)
	}
	printRow("all", s.Counts)
	for _, part := range officialParts {
		if counts, found := s.Parts[part]; found {
			printRow(string(part), counts)
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	var layers []string
	for _, layer := range []string{tagset.LayerUPOS, tagset.LayerXPOS, tagset.LayerFeats} {
		if tagCount, found := s.TagCounts[layer]; tagCount != nil {
			layers = append(layers, fmt.Sprintf("%s %d", layer, *tagCount))
		} else if found {
			layers = append(layers, layer+" n/a (blank)")
		}
	}
	if layers != nil {
		fmt.Fprintf(&text, "  tags by layer: %s\n", strings.Join(layers, ", "))
	}
	if s.Features != nil {
		fmt.Fprintf(&text, "  features: %s\n", strings.Join(s.Features, " "))
	}
	for _, warning := range s.Warnings {
		fmt.Fprintf(&text, "  warning: %s\n", warning)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
