package format

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// rowParser is the common part of the formats with one token per row.
type rowParser struct {
	reader *Reader
	table.Dialect
	table.Columns
	// width is the number of columns, including addedColumn.
	width  int
	layout table.Layout
	// addedColumn is the new column that receives tags, or table.Absent.
	addedColumn int
	// unverifiedColumn receives tags only because it is blank in the sample. It may be table.Absent.
	unverifiedColumn int
	// otherColumns are copied to Token.OtherCells.
	otherColumns []int
	// hasIDColumn is set if column 0 is a token ID.
	hasIDColumn bool
	// hasFixedColumns is set if the format defines all columns.
	hasFixedColumns bool
	// isSpreadsheetGrid is set if cell boundaries do not depend on quoting.
	isSpreadsheetGrid bool
	// guard is nil if words are not checked.
	guard *wordGuard

	line  string
	cells []table.Span
	// editedCells is the buffer of appendEditedLine, which may run while a row is loaded.
	editedCells []table.Span
}

// newRowParser resolves the columns of layout, and registers the result in r.
func newRowParser(r *Reader, dialect table.Dialect, layout table.Layout) (*rowParser, error) {
	columns, err := layout.ResolveColumns(r.config.Query)
	if err != nil {
		return nil, r.wrapError(0, err)
	}
	p := &rowParser{
		reader:           r,
		Dialect:          dialect,
		Columns:          columns,
		width:            layout.Width,
		layout:           layout,
		addedColumn:      table.Absent,
		unverifiedColumn: table.Absent,
		guard:            newWordGuard(r.config, layout, columns),
	}
	if last := max(p.UPOS, p.XPOS); last >= layout.Width {
		p.addedColumn = last
		p.width = last + 1
	}
	switch {
	case r.config.Target == nil || r.config.Selectors.Tag != "":
	case p.addedColumn != table.Absent:
		p.unverifiedColumn = p.addedColumn
	case layout.Names == nil && p.XPOS != table.Absent && len(layout.ListInformativeCells(p.XPOS, p.Word)) == 0:
		p.unverifiedColumn = p.XPOS
	}
	r.rows = p
	return p, nil
}

// loadRow makes line the current row, and reports whether a quoted cell is unterminated.
func (p *rowParser) loadRow(line string) (isUnterminated bool) {
	p.line = line
	p.cells, isUnterminated = p.SplitLine(p.cells[:0], line)
	return isUnterminated
}

// getCell returns the value of column in the current row, or "".
func (p *rowParser) getCell(column int) string {
	if column == table.Absent || column >= len(p.cells) {
		return ""
	}
	return p.DecodeCell(p.line[p.cells[column].Start:p.cells[column].End])
}

// countCells returns the number of cells in the current row, without trailing empty ones.
func (p *rowParser) countCells() int {
	count := len(p.cells)
	for count > 0 && p.getCell(count-1) == "" {
		count--
	}
	return count
}

func (p *rowParser) newWidthError(lines *textfile.Lines, expected int) error {
	count := p.countCells()
	message := fmt.Sprintf("got %s, expected %d", p.FormatFieldCount(count), expected)
	switch {
	case p.Separator == '\t' && count < expected && len(textfile.SplitFields(p.line)) >= expected:
		return lines.Errorf("%s; the columns are separated by spaces, so replace them with tabs", message)
	case count > expected && p.hasFixedColumns:
		return lines.Errorf("%s; to read a table with other columns, use %v with %v and %v",
			message, suggestFormat(tsvName), table.WordOption, table.TagOption)
	case count > expected && p.IsCSV():
		return lines.Errorf("%s; quote each cell that contains %q", message, p.Separator)
	}
	return lines.Errorf("%s", message)
}

// addRow adds the token of the current row.
func (p *rowParser) addRow(lines *textfile.Lines) error {
	word := p.getCell(p.Word)
	upos := p.getCell(p.UPOS)
	xpos := p.getCell(p.XPOS)
	isTagMissing := upos == "" && xpos == "" && p.reader.config.RequireTags
	switch {
	case len(p.cells) > p.width && p.countCells() > p.width,
		isTagMissing && p.Separator == '\t' && p.countCells() == 1 && strings.Contains(word, " "):
		return p.newWidthError(lines, max(p.width, 2))
	case word == "":
		return lines.Errorf("missing word in column %d", p.Word+1)
	case isTagMissing:
		return lines.Errorf("%q has no tag in column %d", textfile.TruncateText(word), max(p.UPOS, p.XPOS)+1)
	}
	if err := cmp.Or(p.checkWord(lines, word), p.checkOverwrite(lines)); err != nil {
		return err
	}
	annotation := tagset.Annotation{
		UPOS:  cmp.Or(upos, tagset.Blank),
		XPOS:  cmp.Or(xpos, tagset.Blank),
		Feats: cmp.Or(p.getCell(p.Feats), tagset.Blank),
	}
	err := p.reader.addToken(word, annotation, lines.Number())
	if err == nil && p.otherColumns != nil {
		p.copyOtherCells()
	}
	return err
}

// checkOverwrite fails if the current row has a value other than a tag in unverifiedColumn.
func (p *rowParser) checkOverwrite(lines *textfile.Lines) error {
	if p.unverifiedColumn == table.Absent {
		return nil
	}
	cell := p.getCell(p.unverifiedColumn)
	isAdded := p.unverifiedColumn == p.addedColumn
	if table.IsBlankCell(cell) || !isAdded && p.reader.config.Target.IsKnownTag(cell) {
		return nil
	}
	if isAdded && p.IsCSV() && !p.isSpreadsheetGrid {
		return p.newWidthError(lines, p.width-1) // An unquoted separator is the more probable cause.
	}
	return lines.Errorf("the tag would overwrite %q in column %d, which is blank in earlier rows; "+
		"to add a column instead, use %v", textfile.TruncateText(cell), p.unverifiedColumn+1,
		hint.Option{Name: table.TagOption.Name, Value: strconv.Itoa(max(p.countCells(), p.width) + 1)})
}

// chooseAddedName returns the header name for addedColumn: "upos" for a UPOS column,
// and otherwise preferred unless that name is in use.
func (p *rowParser) chooseAddedName(preferred string) string {
	if p.UPOS == p.addedColumn {
		return "upos"
	}
	return p.layout.ChooseTagName(preferred)
}

// replaceInSource replaces the first occurrence of old in the source text of the current line.
func replaceInSource(lines *textfile.Lines, old, replacement string) {
	lines.SetRaw(strings.Replace(lines.RawLine(), old, replacement, 1))
}

// splitTag returns the edits that write a tag of the target layer.
func (p *rowParser) splitTag(tag string) []table.Edit {
	return p.SplitTag(p.reader.config.Target.Layer, tag)
}

func (p *rowParser) newTagReplacer(tags []string) (tagReplacer, error) {
	editsByTag := make(map[string][]table.Edit, len(tags))
	for _, tag := range tags {
		edits := p.splitTag(tag)
		for i := range edits {
			cell, ok := p.EncodeCell(edits[i].Text)
			if !ok {
				return nil, p.reader.newUnrepresentableTagError(tag)
			}
			edits[i].Text = cell
		}
		editsByTag[tag] = edits
	}
	return func(out []byte, line string, tags []string) []byte {
		return p.appendEditedLine(out, line, editsByTag[tags[0]])
	}, nil
}

// appendEditedLine appends line with edits applied, adding any missing cells.
func (p *rowParser) appendEditedLine(out []byte, line string, edits []table.Edit) []byte {
	p.editedCells, _ = p.SplitLine(p.editedCells[:0], line)
	cells := p.editedCells
	offset := 0
	width := len(cells)
	for _, edit := range edits {
		cell := cells[min(edit.Column, len(cells)-1)]
		if edit.Column >= len(cells) {
			cell.Start = cell.End
		}
		out = append(out, line[offset:cell.Start]...)
		offset = cell.End
		for ; width <= edit.Column; width++ {
			out = append(out, p.Separator)
		}
		out = append(out, edit.Text...)
	}
	return append(out, line[offset:]...)
}
