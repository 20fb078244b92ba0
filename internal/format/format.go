// Package format detects, parses, writes and edits the file formats of tagged text.
//
// Each format is one Format value, declared in its own file and listed in formats.
// A Reader yields sentences with their tokens and source text; reading,
// converting and retagging are consumers of those sentences.
package format

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/hint"
)

// formats lists every format. The order breaks ties in detection.
var formats = []*Format{
	CoNLLU,
	tsvFormat,
	slashFormat,
	underscoreFormat,
	verticalFormat,
	csvFormat,
	xlsxFormat,
	conllxFormat,
	conll2000Format,
	conll2003Format,
	conll2009Format,
	teiFormat,
	tigerFormat,
	wordsFormat,
	textFormat,
}

// Format declares one file format. It sets exactly one of binary, stream and lines.
type Format struct {
	Name string
	// IsUntagged is set if the format has only words.
	IsUntagged bool
	// IsSpreadsheet is set if the format is a table with arbitrary columns.
	IsSpreadsheet bool
	// HasOtherColumns is set if the encoder writes Token.OtherCells.
	HasOtherColumns bool
	// HasLayerColumns is set if UPOS, XPOS and FEATS are written as separate fields.
	HasLayerColumns bool

	// extensions select the format for output and, unless hasAmbiguousExtensions is set, for input.
	extensions             []string
	hasAmbiguousExtensions bool
	// genericExtensions name a family of formats, and select this one for output.
	genericExtensions []string
	// compatibleExtensions select another format, but are also valid for this one.
	compatibleExtensions []string

	binary *binarySyntax
	stream *streamSyntax
	lines  *lineSyntax

	encoder encoder
	// newEditor returns the Output that copies the input of r with only its tags replaced. It may be nil.
	newEditor func(w io.Writer, r *Reader) (Output, error)
}

// binarySyntax detects and parses a format from decompressed bytes.
type binarySyntax struct {
	// matchSignature peeks at data. A match overrides Config.Format.
	matchSignature func(data *bufio.Reader) (bool, error)
	open           func(r *Reader, data io.Reader) (parser, error)
}

// streamSyntax detects and parses a format from decoded text.
type streamSyntax struct {
	matchPrefix func(prefix []byte) bool
	open        func(r *Reader, text *bufio.Reader) (parser, error)
}

// lineSyntax detects and parses a format line by line.
type lineSyntax struct {
	rules detectionRules
	// open receives the first lines in head, unless ignoresHead is set. They are not consumed.
	open        func(r *Reader, head []string) (lineParser, error)
	ignoresHead bool
}

// ListNames returns the names of all formats.
func ListNames() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	return names
}

// Lookup returns the format with the given name.
func Lookup(name string) (*Format, error) {
	if f := findFormat(func(f *Format) bool { return f.Name == name }); f != nil {
		return f, nil
	}
	return nil, fmt.Errorf("unknown format %q; expected one of %s", name, strings.Join(ListNames(), ", "))
}

// findFormat returns the first format that satisfies predicate, or nil.
func findFormat(predicate func(*Format) bool) *Format {
	if index := slices.IndexFunc(formats, predicate); index >= 0 {
		return formats[index]
	}
	return nil
}

// suggestFormat returns the option that selects the named format. If name is empty, the option has no value.
func suggestFormat(name string) hint.Option { return hint.Option{Name: "format", Value: name} }

// suggestConversion returns the option of the convert command that selects the named format.
func suggestConversion(name string) hint.Option { return hint.Option{Name: "to", Value: name} }
