package format

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
)

const (
	// textNumberFormat is the ID of the built-in number format "@".
	textNumberFormat = 49
	// dateMarker, a Unicode non-character, prefixes a cell that the workbook stores as a date.
	dateMarker = "\uFFFF"
)

// xlsxFormat is one sheet of an Office Open XML workbook.
var xlsxFormat = &Format{
	Name:            "xlsx",
	IsSpreadsheet:   true,
	HasOtherColumns: true,
	extensions:      []string{".xlsx"},
	binary:          &binarySyntax{matchSignature: matchWorkbookSignature, open: openWorkbook},
	encoder: encoder{
		writeHeader: writeSpreadsheetHeader,
		writeToken:  writeWorkbookToken,
		newSink:     newWorkbookSink,
	},
	newEditor: newWorkbookEditor,
}

func removeDateMarker(cell string) string { return strings.TrimPrefix(cell, dateMarker) }

func matchWorkbookSignature(data *bufio.Reader) (bool, error) {
	// Peeking at two bytes first avoids blocking on a short line of interactive input.
	if prefix, _ := data.Peek(2); string(prefix) != "PK" && string(prefix) != "\xD0\xCF" {
		return false, nil
	}
	signature, _ := data.Peek(4)
	if string(signature) == "\xD0\xCF\x11\xE0" {
		return false, errors.New("unsupported legacy or encrypted Office file; " +
			"save it as .xlsx or CSV, without a password")
	}
	return string(signature) == "PK\x03\x04", nil
}

// workbook is an open .xlsx file.
type workbook struct {
	*excelize.File
	// sheetName is the sheet that is read.
	sheetName         string
	uncompressedBytes uint64
	// thaiFormats stores the original number format IDs that replaceThaiDateFormats overwrote.
	thaiFormats map[*int]int
	// iterators are closed with the file.
	iterators []*excelize.Rows
}

// workbookParser parses a sheet as CSV, in which line numbers equal row numbers.
type workbookParser struct {
	lineScanner
	workbook *workbook
}

func openWorkbook(r *Reader, data io.Reader) (parser, error) {
	book, err := loadWorkbook(data)
	if err != nil {
		return nil, textfile.WrapReadError(r.name, err)
	}
	r.release = book.close
	if err := book.selectSheet(r); err != nil {
		return nil, err
	}
	sheet, err := book.openSheet(book.sheetName)
	if err != nil {
		return nil, textfile.WrapReadError(r.name, err)
	}
	lines := textfile.NewDecodedLines(sheet, r.name)
	head, err := peekHead(lines, false)
	if err != nil {
		return nil, err
	}
	rows, err := delimitedSyntax{separators: ",", isSpreadsheetGrid: true}.open(r, head)
	return &workbookParser{lineScanner{reader: r, lines: lines, parser: rows}, book}, err
}

func loadWorkbook(source io.Reader) (*workbook, error) {
	// %v hides io.ErrUnexpectedEOF, which would be reported as truncated gzip data.
	const invalidMessage = "not an .xlsx workbook (%v); extract an archive, and save other spreadsheets as .xlsx or CSV"
	data, err := io.ReadAll(io.LimitReader(source, maxWorkbookBytes))
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf(invalidMessage, err.Error())
	}
	size, err := checkWorkbookSize(archive)
	if err != nil {
		return nil, fmt.Errorf("%v; copy the table into a new workbook, or save it as CSV", err.Error())
	}
	// Without a culture, excelize renders the East Asian built-in date formats as plain numbers.
	options := excelize.Options{UnzipSizeLimit: maxWorkbookBytes, CultureInfo: excelize.CultureNameZhCN}
	file, err := excelize.OpenReader(bytes.NewReader(data), options)
	if err != nil {
		return nil, fmt.Errorf(invalidMessage, err.Error())
	}
	book := &workbook{File: file, uncompressedBytes: size}
	book.replaceThaiDateFormats()
	return book, nil
}

// selectSheet sets sheetName to Config.Sheet, the only non-empty sheet, or the only sheet with a header.
func (b *workbook) selectSheet(r *Reader) error {
	var candidates, withHeader []string
	for _, name := range b.GetSheetList() {
		if r.config.Sheet != "" && !strings.EqualFold(name, r.config.Sheet) {
			continue
		}
		head, err := b.readHead(name)
		if err != nil {
			return textfile.WrapReadError(r.name, err)
		}
		if len(head) > 0 {
			candidates = append(candidates, name)
		}
		if table.FindFullHeader(head, table.Dialect{Separator: ','}, r.config.Selectors) >= 0 {
			withHeader = append(withHeader, name)
		}
	}
	if len(candidates) > 1 && len(withHeader) == 1 {
		r.addWarning("of the sheets in %s, only %q is read, because no other has a header with word and tag columns",
			r.name, withHeader[0])
		candidates = withHeader
	}
	switch {
	case len(candidates) == 0 && r.config.Sheet != "":
		return r.errorf(0, "sheet %q is missing or empty; expected one of %s",
			r.config.Sheet, strings.Join(b.GetSheetList(), ", "))
	case len(candidates) == 0:
		return r.errorf(0, "the workbook is empty")
	case len(candidates) > 1:
		return r.errorf(0, "workbook contains several sheets (%s); select one with %v",
			strings.Join(candidates, ", "), hint.Option{Name: "sheet"})
	}
	b.sheetName = candidates[0]
	return nil
}

// readHead returns the first non-empty rows of a sheet, as CSV lines.
func (b *workbook) readHead(sheetName string) ([]string, error) {
	const maxRowCount = 100
	sheet, err := b.openSheet(sheetName)
	if err != nil {
		return nil, err
	}
	var head []string
	for size := 0; len(head) < maxRowCount && size < textfile.MaxPeekBytes; sheet.pending.Reset() {
		if err := sheet.appendRow(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if line := strings.TrimSpace(sheet.pending.String()); line != "" {
			head = append(head, line)
			size += len(line)
		}
	}
	return head, nil
}

// close removes the temporary files of excelize. They contain no output, so errors are ignored.
func (b *workbook) close() {
	for _, rows := range b.iterators {
		_ = rows.Close()
	}
	_ = b.Close()
}

// sheetReader renders a sheet as CSV, row by row.
type sheetReader struct {
	name      string
	formatted *excelize.Rows
	// unformatted is a second iterator, which distinguishes dates from text. It is nil if no cell can be a date.
	unformatted *excelize.Rows
	pending     bytes.Buffer
}

func (b *workbook) openSheet(name string) (*sheetReader, error) {
	openRows := func() (*excelize.Rows, error) {
		rows, err := b.Rows(name)
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		b.iterators = append(b.iterators, rows)
		return rows, nil
	}
	r := &sheetReader{name: name}
	var err error
	r.formatted, err = openRows()
	if err == nil && b.hasNumberFormats() {
		r.unformatted, err = openRows()
	}
	return r, err
}

func (r *sheetReader) Read(buffer []byte) (int, error) {
	for r.pending.Len() < len(buffer) {
		if err := r.appendRow(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
	}
	return r.pending.Read(buffer)
}

// cellEscaper escapes quotes, and replaces line breaks so that each row is one line.
var cellEscaper = strings.NewReplacer("\r", " ", "\n", " ", `"`, `""`)

// appendRow appends the next row to pending, or returns io.EOF.
func (r *sheetReader) appendRow() error {
	formatted, unformatted, err := r.readRow()
	if err != nil {
		return fmt.Errorf("sheet %q: %w", r.name, err)
	}
	start := r.pending.Len()
	for i, cell := range formatted {
		if i < len(unformatted) && unformatted[i] != cell && isDateLike(cell) {
			cell = dateMarker + cell
		}
		if i > 0 {
			r.pending.WriteByte(',')
		}
		if cell != "" {
			r.pending.WriteString(`"` + cellEscaper.Replace(cell) + `"`)
		}
		// Cells can share one long string, so a row may be far larger than its XML.
		if r.pending.Len()-start > textfile.MaxLineBytes {
			return fmt.Errorf("sheet %q: row length exceeds the limit of %d MiB", r.name, textfile.MaxLineBytes>>20)
		}
	}
	return r.pending.WriteByte('\n')
}

func (r *sheetReader) readRow() (formatted, unformatted []string, err error) {
	if !r.formatted.Next() {
		return nil, nil, cmp.Or(r.formatted.Error(), io.EOF)
	}
	formatted, err = r.formatted.Columns()
	if err == nil && r.unformatted != nil && r.unformatted.Next() {
		unformatted, err = r.unformatted.Columns(excelize.Options{RawCellValue: true})
	}
	return formatted, unformatted, err
}

// replaceThaiDateFormats replaces the built-in Thai date and time formats, which excelize renders as plain numbers.
func (b *workbook) replaceThaiDateFormats() {
	const (
		firstThaiID = 71
		lastThaiID  = 81
		dateTimeID  = 22
	)
	b.thaiFormats = map[*int]int{}
	for i := 0; b.Styles.CellXfs != nil && i < len(b.Styles.CellXfs.Xf); i++ {
		if id := b.Styles.CellXfs.Xf[i].NumFmtID; id != nil && firstThaiID <= *id && *id <= lastThaiID {
			if style, err := b.GetStyle(i); err == nil && style.CustomNumFmt == nil {
				b.thaiFormats[id] = *id
				*id = dateTimeID
			}
		}
	}
}

// hasNumberFormats reports whether any style has a number format other than General and Text.
func (b *workbook) hasNumberFormats() bool {
	for i := 0; ; i++ {
		style, err := b.GetStyle(i)
		if err != nil { // The style index i is out of range.
			return false
		}
		if style.NumFmt != 0 && style.NumFmt != textNumberFormat ||
			style.CustomNumFmt != nil && !strings.EqualFold(*style.CustomNumFmt, "General") {
			return true
		}
	}
}

// isDateLike reports whether a formatted cell contains digits but is not a number, percentage or currency amount.
func isDateLike(cell string) bool {
	if !strings.ContainsAny(cell, "0123456789") {
		return false
	}
	_, err := strconv.ParseFloat(strings.ReplaceAll(strings.Trim(cell, "%$€£ "), ",", ""), 64)
	return err != nil
}
