package format

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// encoder defines how a format is written. Only writeToken is required.
type encoder struct {
	// prologue and epilogue enclose the file, and documentEnd follows each document.
	prologue, documentEnd, epilogue string
	// writeHeader follows prologue. otherNames are the names of Token.OtherCells.
	writeHeader func(w *Writer, otherNames []string)
	// writeToken writes w.token, or calls w.rejectOutputIf.
	writeToken func(w *Writer)
	// writeRow writes arbitrary cells. A spreadsheet format sets it or newSink.
	writeRow func(w *Writer, row []string)
	// newSink returns the destination of the rows of a binary format.
	newSink func() (rowSink, error)
}

// rowSink builds a binary file from rows.
type rowSink interface {
	// addRow returns an error if the format cannot represent row.
	addRow(row []string) error
	saveFile(out io.Writer) error
	// close removes any temporary files.
	close()
}

// Writer writes tokens in one format. It writes to its destination only in Flush and Finish.
type Writer struct {
	out    io.Writer
	format *Format
	buffer bytes.Buffer
	// sink, if set, replaces buffer.
	sink rowSink
	// rejection is the first reason why the format cannot represent the output, or "".
	rejection string
	// isPredicted selects the columns that a format reserves for predictions.
	isPredicted bool
	// otherNames are the column names of Token.OtherCells. They are nil unless the format has other columns.
	otherNames []string

	// The remaining fields describe the current token. Numbers are 1-based.
	documentNumber, sentenceNumber, position int
	startsDocument, endsSentence             bool
	token                                    Token
	tag                                      string
}

// NewWriter returns a Writer of f. The caller must close it.
func NewWriter(out io.Writer, f *Format) (*Writer, error) {
	w := &Writer{out: out, format: f}
	if f.encoder.newSink != nil {
		var err error
		if w.sink, err = f.encoder.newSink(); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// WriteHeader writes the text before the first sentence. otherNames are the column names of Token.OtherCells.
func (w *Writer) WriteHeader(otherNames []string) {
	if w.format.HasOtherColumns {
		w.otherNames = otherNames
	}
	w.buffer.WriteString(w.format.encoder.prologue)
	if writeHeader := w.format.encoder.writeHeader; writeHeader != nil {
		writeHeader(w, prefixReservedNames(w.otherNames))
	}
}

// StartSentence must precede the tokens of each sentence.
func (w *Writer) StartSentence(startsDocument bool) {
	w.sentenceNumber++
	w.position = 0
	w.startsDocument = startsDocument
	if startsDocument || w.sentenceNumber == 1 {
		w.documentNumber++
	}
}

// WriteToken writes the next token of the sentence, or fails if the format cannot represent it.
// A format with one tag field writes tag, and any other writes token.Annotation.
func (w *Writer) WriteToken(token Token, tag string, endsSentence bool) error {
	w.position++
	w.token = token
	w.tag = tag
	w.endsSentence = endsSentence
	if w.otherNames == nil {
		w.token.OtherCells = nil
	}
	w.format.encoder.writeToken(w)
	if w.rejection != "" {
		return fmt.Errorf("format %s cannot represent %q with the tag %q: %s; select another format",
			w.format.Name, token.Word, tag, w.rejection)
	}
	return nil
}

// Flush writes the buffered text. It writes nothing for a binary format.
func (w *Writer) Flush() error {
	_, err := w.buffer.WriteTo(w.out)
	return err
}

// Finish writes the text after the last sentence, and all pending output.
func (w *Writer) Finish() error {
	if w.sink != nil {
		return w.sink.saveFile(w.out)
	}
	if w.sentenceNumber > 0 {
		w.buffer.WriteString(w.format.encoder.documentEnd)
	}
	w.buffer.WriteString(w.format.encoder.epilogue)
	return w.Flush()
}

// Close removes any temporary files.
func (w *Writer) Close() {
	if w.sink != nil {
		w.sink.close()
	}
}

// rejectOutputIf records reason if condition is true and there is no earlier rejection.
func (w *Writer) rejectOutputIf(condition bool, reason string) {
	if condition {
		w.rejection = cmp.Or(w.rejection, reason)
	}
}

// getCoarsePOS returns UPOS, or XPOS if that is blank.
func (w *Writer) getCoarsePOS() string {
	if w.token.UPOS == tagset.Blank {
		return w.token.XPOS
	}
	return w.token.UPOS
}

// getFinePOS returns XPOS, or UPOS if that is blank.
func (w *Writer) getFinePOS() string {
	if w.token.XPOS == tagset.Blank {
		return w.token.UPOS
	}
	return w.token.XPOS
}

// listCells returns the word, tag and other cells of the token, with "_" for an empty cell.
func (w *Writer) listCells() []string {
	cells := append(make([]string, 0, 2+len(w.token.OtherCells)), w.token.Word, w.tag)
	for _, cell := range w.token.OtherCells {
		cells = append(cells, table.NormaliseBlank(cell))
	}
	return cells
}

// writeCells writes one line, and rejects values that dialect cannot represent.
func (w *Writer) writeCells(dialect table.Dialect, values ...string) {
	for i, value := range values {
		cell, ok := dialect.EncodeCell(value)
		w.rejectOutputIf(!ok && dialect.Separator == ' ', "spaces separate its columns")
		w.rejectOutputIf(!ok, "it would be parsed as a different value")
		if i > 0 {
			w.buffer.WriteByte(dialect.Separator)
		}
		w.buffer.WriteString(cell)
	}
	w.buffer.WriteByte('\n')
}

// writeTokenRow writes the line of a token, and a blank line after a sentence.
func (w *Writer) writeTokenRow(separator byte, values ...string) {
	w.rejectOutputIf(values[0] == documentMarker && len(values) > 1, "that word is the document marker")
	w.rejectOutputIf(isMetadataComment(values[0]) && len(values) > 1, "it would be read as a comment")
	w.rejectOutputIf(len(values) == 1 && textfile.IsBlank(w.token.Word), "a blank line ends a sentence")
	w.writeCells(table.Dialect{Separator: separator}, values...)
	if w.endsSentence {
		w.buffer.WriteByte('\n')
	}
}

// writeRow writes a row of a spreadsheet format. Its cells may be empty.
func (w *Writer) writeRow(row []string) {
	if w.sink == nil {
		w.format.encoder.writeRow(w, row)
	} else if err := w.sink.addRow(row); err != nil {
		w.rejectOutputIf(true, err.Error())
	}
}

// writeQuotedRow writes one line, and quotes the cells that would otherwise be parsed as different values.
func (w *Writer) writeQuotedRow(separator byte, row []string) {
	for i, text := range row {
		if i > 0 {
			w.buffer.WriteByte(separator)
		}
		cell, ok := table.Dialect{Separator: separator}.EncodeCell(text)
		if !ok && text != "" {
			cell = table.QuoteCell(text)
		}
		w.buffer.WriteString(cell)
	}
	w.buffer.WriteByte('\n')
}

// writeStartTags writes the markup before the first token of a document or sentence.
func (w *Writer) writeStartTags(documentStart, sentenceStart string) {
	if w.position > 1 {
		return
	}
	if w.startsDocument && w.sentenceNumber > 1 {
		w.buffer.WriteString(w.format.encoder.documentEnd)
	}
	if w.startsDocument || w.sentenceNumber == 1 {
		w.buffer.WriteString(documentStart)
	}
	w.buffer.WriteString(sentenceStart)
}

// formatIdentifier replaces the characters of a column name that are invalid in a list of names or name=value pairs.
func formatIdentifier(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("=|<>", r) {
			return '_'
		}
		return r
	}, name)
}
