package format

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
)

func writeWorkbookToken(w *Writer) {
	w.checkXMLValues(w.token.Word, w.tag)
	writeSpreadsheetToken(w)
}

// workbookSink builds a new workbook. Every cell is text, so that no word becomes a formula or a date.
type workbookSink struct {
	file     *excelize.File
	stream   *excelize.StreamWriter
	styleID  int
	rowCount int
}

func newWorkbookSink() (rowSink, error) {
	s := &workbookSink{file: excelize.NewFile()}
	var err error
	if s.styleID, err = s.file.NewStyle(&excelize.Style{NumFmt: textNumberFormat}); err != nil {
		return nil, err
	}
	s.stream, err = s.file.NewStreamWriter(s.file.GetSheetName(0))
	return s, err
}

func (s *workbookSink) addRow(row []string) error {
	if s.rowCount == excelize.TotalRows {
		return fmt.Errorf("sheet exceeds the limit of %d rows", excelize.TotalRows)
	}
	isInvalid := func(r rune) bool { return isXMLControl(r) && !strings.ContainsRune("\t\r\n", r) }
	cells := make([]any, len(row))
	for i, text := range row {
		switch {
		case strings.ContainsFunc(text, isInvalid):
			return errXMLControl
		case utf8.RuneCountInString(text) > excelize.TotalCellChars:
			return fmt.Errorf("cell in row %d, column %d exceeds the limit of %d characters",
				s.rowCount+1, i+1, excelize.TotalCellChars)
		case text != "":
			cells[i] = excelize.Cell{StyleID: s.styleID, Value: text}
		}
	}
	s.rowCount++
	return s.stream.SetRow("A"+strconv.Itoa(s.rowCount), cells)
}

func (s *workbookSink) saveFile(out io.Writer) error {
	if err := s.stream.Flush(); err != nil {
		return err
	}
	return s.file.Write(out)
}

func (s *workbookSink) close() { _ = s.file.Close() }

// workbookEditor writes the input workbook with only its tag cells replaced.
type workbookEditor struct {
	w      io.Writer
	book   *workbook
	parser *delimitedParser
	// rowNumbers and tags are applied in Finish, because the sheet is still being read.
	rowNumbers []int
	tags       []string
}

func newWorkbookEditor(w io.Writer, r *Reader) (Output, error) {
	p := r.parser.(*workbookParser)
	if p.workbook.uncompressedBytes > maxEditedWorkbookBytes {
		return nil, r.errorf(0, "uncompressed workbook size exceeds the limit of %d MiB for editing; "+
			"use the output extension .csv or .tsv", maxEditedWorkbookBytes>>20)
	}
	return &workbookEditor{w: w, book: p.workbook, parser: p.parser.(*delimitedParser)}, nil
}

func (e *workbookEditor) WriteBatch(b *Batch) error {
	e.rowNumbers = append(e.rowNumbers, b.Lines...)
	e.tags = append(e.tags, b.Tags...)
	return nil
}

// Close does nothing, because Reader.Close closes the workbook.
func (e *workbookEditor) Close() {}

func (e *workbookEditor) Finish() error {
	mergedRanges, err := e.findMergedRanges()
	if err != nil {
		return textfile.WrapReadError(e.parser.reader.name, err)
	}
	for _, row := range e.parser.extendedHeaderLines {
		if err := e.setCell(row, e.parser.newHeaderEdit(), mergedRanges); err != nil {
			return err
		}
	}
	for i, row := range e.rowNumbers {
		for _, edit := range e.parser.splitTag(e.tags[i]) {
			if err := e.setCell(row, edit, mergedRanges); err != nil {
				return err
			}
		}
	}
	for id, original := range e.book.thaiFormats {
		*id = original
	}
	return e.book.Write(e.w)
}

// setCell applies edit to row, or fails if its cell is in one of mergedRanges.
func (e *workbookEditor) setCell(row int, edit table.Edit, mergedRanges []cellRange) error {
	name, err := excelize.CoordinatesToCellName(edit.Column+1, row)
	if err != nil {
		return e.parser.reader.wrapError(row, err)
	}
	// excelize would write to the first cell of the merged range instead.
	if slices.ContainsFunc(mergedRanges, func(r cellRange) bool { return r.containsCell(edit.Column+1, row) }) {
		return e.parser.reader.errorf(row, "cell %s is merged, so it cannot receive a tag; "+
			"unmerge it, or select another column with %v", name, table.TagOption)
	}
	return e.book.SetCellStr(e.book.sheetName, name, edit.Text)
}

// cellRange is a rectangle of cells. Its bounds are inclusive and 1-based.
type cellRange struct{ left, top, right, bottom int }

func (r cellRange) containsCell(column, row int) bool {
	return r.left <= column && column <= r.right && r.top <= row && row <= r.bottom
}

// findMergedRanges returns the merged ranges that intersect the tag columns.
func (e *workbookEditor) findMergedRanges() ([]cellRange, error) {
	merged, err := e.book.GetMergeCells(e.book.sheetName, true)
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", e.book.sheetName, err)
	}
	tagColumns := []int{e.parser.UPOS, e.parser.XPOS, e.parser.Feats}
	var ranges []cellRange
	for _, cells := range merged {
		var r cellRange
		if r.left, r.top, err = excelize.CellNameToCoordinates(cells.GetStartAxis()); err != nil {
			return nil, err
		}
		if r.right, r.bottom, err = excelize.CellNameToCoordinates(cells.GetEndAxis()); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(tagColumns, func(column int) bool { return r.containsCell(column+1, r.top) }) {
			ranges = append(ranges, r)
		}
	}
	return ranges, nil
}
