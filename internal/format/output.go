package format

import (
	"cmp"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/columns"
	"github.com/tagbench/tagbench/internal/hint"
)

// Output writes the sentences of a Reader with new tags.
type Output interface {
	WriteBatch(b *Batch) error
	// Finish completes the output after the last batch.
	Finish() error
	// Close frees the resources of the output, whether or not Finish was called.
	Close()
}

// NewOutput returns the Output that writes to w in the format that the extension of
// outputName selects. It adds the columns that it omits to dropped. Config.Target
// must be set, and Scan must not have been called.
func (r *Reader) NewOutput(w io.Writer, outputName string, dropped *DroppedColumns) (Output, error) {
	r.KeepLines()
	f := r.chooseOutputFormat(outputName)
	switch {
	case r.format.IsUntagged && (f == nil || f == tsvFormat), f == nil && r.format.lines == nil:
		r.keepUneditedColumns()
		return &wordTagOutput{w: w, reader: r, dropped: dropped}, nil
	case (f == nil || f == r.format) && r.format.newEditor != nil:
		return r.format.newEditor(w, r)
	}
	writer, err := NewWriter(w, cmp.Or(f, r.format))
	if err != nil {
		return nil, err
	}
	if writer.format.IsSpreadsheet && r.format.IsSpreadsheet {
		return &rowOutput{Writer: writer, reader: r}, nil
	}
	r.keepUneditedColumns()
	writer.isPredicted = true
	writer.WriteHeader(r.otherNames)
	return &tokenOutput{Writer: writer, reader: r, dropped: dropped}, nil
}

// addBatch adds the other columns of b, which are named by names.
func (d *DroppedColumns) addBatch(names []string, b *Batch) {
	for _, cells := range b.otherCells {
		d.AddCells(names, cells)
	}
}

// wordTagOutput writes word, tab and tag. It keeps the line numbers of a word
// list, and otherwise writes a blank line after each sentence.
type wordTagOutput struct {
	w       io.Writer
	reader  *Reader
	dropped *DroppedColumns
	buffer  []byte
}

func (o *wordTagOutput) WriteBatch(b *Batch) error {
	o.buffer = o.buffer[:0]
	o.dropped.addBatch(o.reader.otherNames, b)
	index := 0
	if b.Format == wordsFormat {
		for _, line := range b.Source {
			if line.tokenCount == 0 {
				o.buffer = append(o.buffer, '\n')
				continue
			}
			o.buffer = columns.AppendTaggedWord(o.buffer, b.Words[index], b.Tags[index])
			index++
		}
	} else {
		for _, end := range b.SentenceEnds {
			o.buffer = columns.AppendSentence(o.buffer, b.Words[index:end], b.Tags[index:end])
			index = end
		}
	}
	_, err := o.w.Write(o.buffer)
	return err
}

func (o *wordTagOutput) Finish() error { return nil }
func (o *wordTagOutput) Close()        {}

// tagReplacer appends text, a segment without its line terminator, with tags on its tokens.
type tagReplacer func(out []byte, text string, tags []string) []byte

// sourceEditor writes the source text of the input with only the tags replaced.
type sourceEditor struct {
	w           io.Writer
	newReplacer func(tags []string) (tagReplacer, error)
	// tags is the tagset for which replaceTags was built.
	tags        *dataset.Vocabulary
	replaceTags tagReplacer
	buffer      []byte
}

func newSourceEditor(w io.Writer, r *Reader, newReplacer func(tags []string) (tagReplacer, error)) (Output, error) {
	e := &sourceEditor{w: w, newReplacer: newReplacer, tags: dataset.NewVocabulary(r.config.Target.Tags)}
	var err error
	if e.replaceTags, err = newReplacer(e.tags.Items); err != nil {
		return nil, err
	}
	if r.encoding == encoding.Nop {
		return e, nil
	}
	for _, tag := range e.tags.Items {
		if _, err := r.encoding.NewEncoder().String(tag); err != nil {
			return nil, fmt.Errorf("the encoding of %s cannot represent the model's tag %q; save the file as UTF-8",
				r.name, tag)
		}
	}
	e.w = transform.NewWriter(w, r.encoding.NewEncoder())
	return e, nil
}

func (r *Reader) newUnrepresentableTagError(tag string) error {
	return hint.Errorf("format %s cannot represent the model's tag %q; run 'tagbench convert %v' on the input first",
		r.format.Name, tag, suggestConversion(tsvName))
}

// extendTagset rebuilds replaceTags for tags outside the model's tagset, which an external tagger may return.
func (e *sourceEditor) extendTagset(tags []string) (err error) {
	knownCount := e.tags.Len()
	for _, tag := range tags {
		e.tags.Add(tag)
	}
	if e.tags.Len() > knownCount {
		e.replaceTags, err = e.newReplacer(e.tags.Items)
	}
	return err
}

func (e *sourceEditor) WriteBatch(b *Batch) error {
	if err := e.extendTagset(b.Tags); err != nil {
		return err
	}
	e.buffer = e.buffer[:0]
	tags := b.Tags
	for _, segment := range b.Source {
		if segment.tokenCount == 0 {
			e.buffer = append(e.buffer, segment.Text...)
			continue
		}
		mark, content, terminator := segment.splitLine()
		e.buffer = append(e.buffer, mark...)
		e.buffer = e.replaceTags(e.buffer, content, tags[:segment.tokenCount])
		e.buffer = append(e.buffer, terminator...)
		tags = tags[segment.tokenCount:]
	}
	_, err := e.w.Write(e.buffer)
	return err
}

func (e *sourceEditor) Finish() error { return nil }
func (e *sourceEditor) Close()        {}

// rowOutput writes every row of a spreadsheet in another spreadsheet format.
type rowOutput struct {
	*Writer
	reader *Reader
}

func (o *rowOutput) WriteBatch(b *Batch) error {
	rows := o.reader.rows
	tags := b.Tags
	for _, segment := range b.Source {
		_, content, _ := segment.splitLine()
		row := rows.ParseRow(content)
		for i := range row {
			row[i] = removeDateMarker(row[i])
		}
		// Pad every data row to the width of the header.
		if len(row) > 0 {
			row = append(row, make([]string, max(rows.width-len(row), 0))...)
		}
		if segment.tokenCount > 0 {
			for _, edit := range rows.splitTag(tags[0]) {
				row[edit.Column] = edit.Text
			}
			tags = tags[1:]
		}
		o.writeRow(row)
		if o.rejection != "" {
			return o.reader.errorf(segment.line, "format %s cannot represent this row: %s; "+
				"select another output extension", o.format.Name, o.rejection)
		}
	}
	return o.Flush()
}

// tokenOutput writes the tokens in another format.
type tokenOutput struct {
	*Writer
	reader  *Reader
	dropped *DroppedColumns
}

func (o *tokenOutput) WriteBatch(b *Batch) error {
	if !o.format.HasOtherColumns {
		o.dropped.addBatch(o.reader.otherNames, b)
	}
	layer := o.reader.config.Target.Layer
	index := 0
	for i, end := range b.SentenceEnds {
		o.StartSentence(b.startsDocument[i])
		for ; index < end; index++ {
			tag := b.Tags[index]
			token := Token{Word: b.Words[index], Annotation: layer.ParseTag(tag)}
			if b.otherCells != nil {
				token.OtherCells = b.otherCells[index]
			}
			if err := o.WriteToken(token, tag, index == end-1); err != nil {
				return o.reader.wrapError(b.Lines[index], err)
			}
		}
	}
	return o.Flush()
}
