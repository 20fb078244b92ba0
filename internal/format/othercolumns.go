package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/tagset"
)

// KeepOtherColumns makes Scan fill Token.OtherCells with the columns other than
// words, tags and numbering, such as lemmas and glosses.
func (r *Reader) KeepOtherColumns() {
	if p := r.rows; p != nil {
		p.selectOtherColumns(p.UPOS, p.XPOS, p.Feats)
	}
}

// keepUneditedColumns is like KeepOtherColumns, but includes the tag
// columns that the target layer does not replace.
func (r *Reader) keepUneditedColumns() {
	if r.rows == nil {
		return
	}
	var tagColumns []int
	for _, edit := range r.rows.splitTag(tagset.Blank) {
		tagColumns = append(tagColumns, edit.Column)
	}
	r.rows.selectOtherColumns(tagColumns...)
}

// OtherNames returns the column names of Token.OtherCells.
func (r *Reader) OtherNames() []string { return r.otherNames }

// selectOtherColumns sets otherColumns to all columns except the words, the numbering and tagColumns.
func (p *rowParser) selectOtherColumns(tagColumns ...int) {
	for column := range p.layout.Width {
		isNumbering := column == p.Position || column == 0 && p.hasIDColumn ||
			(column == p.Sentence || column == p.Document) && p.layout.MatchesMostValues(column, table.IsNumeric)
		if column == p.Word || isNumbering || slices.Contains(tagColumns, column) {
			continue
		}
		name := cmp.Or(p.layout.GetName(column), fmt.Sprint("column", column+1))
		for slices.Contains(p.reader.otherNames, name) {
			name += fmt.Sprint("_", column+1)
		}
		p.otherColumns = append(p.otherColumns, column)
		p.reader.otherNames = append(p.reader.otherNames, name)
	}
}

// copyOtherCells sets OtherCells of the last token from the current row.
func (p *rowParser) copyOtherCells() {
	cells := make([]string, len(p.otherColumns))
	for i, column := range p.otherColumns {
		cells[i] = removeDateMarker(p.getCell(column))
	}
	tokens := p.reader.sentence.Tokens
	tokens[len(tokens)-1].OtherCells = cells
}

// prefixReservedNames prefixes the names that would be read as the word, a tag or the numbering.
func prefixReservedNames(names []string) []string {
	renamed := slices.Clone(names)
	for i, name := range names {
		if table.IsReservedName(name) {
			renamed[i] = "original_" + name
		}
	}
	return renamed
}

// DroppedColumns is the set of non-blank input columns that an output omits.
type DroppedColumns struct{ names dataset.Vocabulary }

// AddCells adds the name of each non-blank cell.
func (d *DroppedColumns) AddCells(names, cells []string) {
	for i, cell := range cells {
		if !table.IsBlankCell(cell) {
			d.names.Add(names[i])
		}
	}
}

// Clone returns an independent copy of d.
func (d *DroppedColumns) Clone() *DroppedColumns {
	return &DroppedColumns{*dataset.NewVocabulary(slices.Clone(d.names.Items))}
}

// ListWarnings returns a warning that names the columns, if there are any.
func (d *DroppedColumns) ListWarnings() []error {
	if d.names.Len() == 0 {
		return nil
	}
	return []error{fmt.Errorf("the output contains only words and tags; omitted input columns: %s",
		strings.Join(d.names.Items, ", "))}
}
