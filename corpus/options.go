package corpus

import (
	"io"
	"strings"

	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// Options specify how to read a corpus. With the zero value, format, columns and layer are detected.
type Options struct {
	// Format is one of Formats, or empty for detection from each file's name and content.
	Format string
	// Encoding is the character encoding. Empty means UTF-8.
	Encoding string
	// Layer selects the tags. The default is the first available of
	// upos+feats, upos and xpos, or a file's only tag column.
	Layer   string
	Columns Columns
	// Sheet selects the sheet of a workbook that has several.
	Sheet string
	// Predicted reads the columns that the format or header reserves for a tagger's
	// output, if there are any, in preference to those in Columns. See PredictionOptions.
	Predicted bool
	// IndexOnly leaves Corpus.Sentences nil, which saves most of the memory if
	// only Corpus.Index and Corpus.CheckTags are called.
	IndexOnly bool
	// KeepLines keeps the lines of CoNLL-U, for Corpus.Write.
	KeepLines bool
	// KeepColumns keeps a table's columns other than words and tags, for Corpus.Convert.
	KeepColumns bool
	// Log, if set, receives the progress and licences of downloads.
	Log io.Writer
}

// Columns select columns by 1-based number or header name, and XML attributes
// by name. An empty field is inferred from the file.
type Columns struct {
	Word, Tag, UPOS, Feats, Sentence, Document string
}

// Validate rejects an unknown format, encoding or layer.
func (o Options) Validate() error {
	if _, err := textfile.FindEncoding(o.Encoding); err != nil {
		return err
	}
	if o.Format != "" {
		if _, err := format.Lookup(o.Format); err != nil {
			return err
		}
	}
	if o.Layer == "" || strings.EqualFold(o.Layer, tagset.LayerFinest) {
		return nil
	}
	_, err := tagset.ParseLayer(o.Layer)
	return err
}

// newParserConfig returns the parser configuration for reading tagged text.
func (o Options) newParserConfig() format.Config {
	return format.Config{
		Format:      o.Format,
		Encoding:    o.Encoding,
		Sheet:       o.Sheet,
		Selectors:   table.Selectors(o.Columns),
		Predicted:   o.Predicted,
		RequireTags: true,
	}
}

// Formats returns the names of the file formats. "words" and "text" have no tags.
func Formats() []string { return format.ListNames() }

// ListFormatsForPath returns the formats that are valid for the extension of path,
// ignoring ".gz". The first is the default. It returns nil for an unknown extension.
func ListFormatsForPath(path string) []string {
	var names []string
	for _, f := range format.ListForPath(path) {
		names = append(names, f.Name)
	}
	return names
}
