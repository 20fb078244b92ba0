package corpus

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/tagset"
)

// Conversion specifies the output of Corpus.Convert.
type Conversion struct {
	// Format is one of Formats.
	Format string
	// AllTagColumns writes all tag columns that were read, not only those of
	// the corpus's layer, if the format has several.
	AllTagColumns bool
	// OtherColumns adds the other columns of tsv, csv and xlsx files that were
	// read with Options.KeepColumns, if the format can represent them.
	OtherColumns bool
}

// Write calls Convert to write only words and tags. allTagColumns sets Conversion.AllTagColumns.
func (c *Corpus) Write(w io.Writer, formatName string, allTagColumns bool) error {
	_, err := c.Convert(w, Conversion{Format: formatName, AllTagColumns: allTagColumns})
	return err
}

// Convert writes the corpus in UTF-8, with each word in its original normalisation.
// CoNLL-U that was read with Options.KeepLines is written unchanged. If the corpus
// was read with Options.KeepColumns, a warning names the columns that the output omits.
//
// Nothing is written if the format cannot represent one of the tokens.
func (c *Corpus) Convert(w io.Writer, conversion Conversion) (warnings []error, err error) {
	f, err := format.Lookup(conversion.Format)
	if err != nil {
		return nil, err
	}
	hasOutputFormat := func(file File) bool { return file.format == f }
	if conversion.AllTagColumns && c.sourceText != nil && c.allFilesSatisfy(hasOutputFormat) {
		_, err := w.Write(c.sourceText)
		return nil, err
	}
	writer, err := format.NewWriter(w, f)
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	layer, _ := tagset.ParseLayer(tagset.InferColumnLayer(c.Layer, c.Tags()))
	merger := c.newColumnMerger(conversion.AllTagColumns && f.HasOtherColumns && !f.HasLayerColumns)
	keepsOtherColumns := conversion.OtherColumns && f.HasOtherColumns
	if keepsOtherColumns {
		writer.WriteHeader(merger.names.Items)
	} else {
		writer.WriteHeader(nil)
	}
	keepsAnnotations := conversion.AllTagColumns && !c.hasSingleTag()
	dropped := c.droppedColumns.Clone()
	tokenIndex := 0
	for i, sentence := range c.Sentences {
		hasDocuments := c.Sentences[0].Document != c.Sentences[len(c.Sentences)-1].Document
		writer.StartSentence(hasDocuments && (i == 0 || sentence.Document != c.Sentences[i-1].Document))
		for j, word := range sentence.Words {
			tag := sentence.Tags[j]
			token := format.Token{
				Word:       cmp.Or(c.originalWords[tokenIndex], word),
				Annotation: c.annotations[c.annotationIDs[tokenIndex]],
				OtherCells: merger.getCells(tokenIndex),
			}
			if !keepsAnnotations {
				token.Annotation = layer.ParseTag(tag)
			}
			if !keepsOtherColumns {
				dropped.AddCells(merger.names.Items, token.OtherCells)
			}
			if err := writer.WriteToken(token, tag, j == len(sentence.Words)-1); err != nil {
				return nil, fmt.Errorf("%s: %w", c.Position(i, j), err)
			}
			tokenIndex++
		}
	}
	return dropped.ListWarnings(), writer.Finish()
}

// columnMerger aligns the other columns of a corpus's files by name.
type columnMerger struct {
	corpus *Corpus
	names  dataset.Vocabulary
	// xposIndex is the index in names of an XPOS column that the tag omits, or table.Absent.
	xposIndex int
	fileIndex int
}

// newColumnMerger adds a column for the XPOS of spreadsheets if includeXPOS is set and the layer omits it.
func (c *Corpus) newColumnMerger(includeXPOS bool) *columnMerger {
	m := &columnMerger{corpus: c, xposIndex: table.Absent}
	for _, file := range c.Files {
		for _, name := range c.otherNames[file.Path] {
			m.names.Add(name)
		}
	}
	layer, _ := tagset.ParseLayer(c.Layer)
	isSpreadsheet := c.allFilesSatisfy(func(file File) bool { return file.format.IsSpreadsheet })
	hasDistinctXPOS := slices.ContainsFunc(c.annotations, func(a tagset.Annotation) bool {
		return a.XPOS != tagset.Blank && a.XPOS != a.UPOS
	})
	if includeXPOS && isSpreadsheet && !c.hasSingleTag() && !layer.XPOS && hasDistinctXPOS {
		m.xposIndex = int(m.names.Add("xpos"))
	}
	return m
}

// getCells returns a cell for each of names. tokenIndex must not decrease between calls.
func (m *columnMerger) getCells(tokenIndex int) []string {
	if m.names.Len() == 0 {
		return nil
	}
	c := m.corpus
	for tokenIndex >= int(c.sentenceStarts[c.Files[m.fileIndex].To]) {
		m.fileIndex++
	}
	cells := make([]string, m.names.Len())
	for i, cell := range c.otherCells[tokenIndex] {
		column, _ := m.names.ID(c.otherNames[c.Files[m.fileIndex].Path][i])
		cells[column] = cell
	}
	if m.xposIndex != table.Absent {
		cells[m.xposIndex] = c.annotations[c.annotationIDs[tokenIndex]].XPOS
	}
	return cells
}
