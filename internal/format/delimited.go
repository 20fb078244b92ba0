package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// delimitedParser parses delimiter-separated rows: TSV, CSV, workbooks, CoNLL-2000, CoNLL-2003 and word lists.
type delimitedParser struct {
	*rowParser
	// headerLine is the line number of header, or 0. Earlier lines are a title.
	headerLine int
	header     string
	// extendedHeaderLines are the numbers of the lines that received the name of addedColumn.
	extendedHeaderLines []int
	// hasSentenceIDs is set if a named or selected column, not empty rows, delimits sentences.
	hasSentenceIDs bool
	isWordList     bool
	// hasFastPath is set if rows are only a word, or a word, a tab and a tag.
	hasFastPath bool

	lastSentenceID, lastDocumentID string
	lastPosition                   int
	// emptyNodeCount is the number of empty nodes since the word at lastPosition.
	emptyNodeCount int
}

// delimitedSyntax contains the parameters of a delimitedParser.
type delimitedSyntax struct {
	// separators are the candidate separators. With a space separator, no header is detected.
	separators string
	// isSpreadsheetGrid is copied to rowParser.
	isSpreadsheetGrid bool
}

// open implements lineSyntax.open.
func (s delimitedSyntax) open(r *Reader, head []string) (lineParser, error) {
	p := &delimitedParser{}
	dialect := table.Dialect{Separator: ' '}
	headerIndex := -1
	if s.separators != " " {
		dialect, headerIndex = table.DetectHeader(head, s.separators, r.config.Query)
	}
	hasHeader := headerIndex >= 0
	var layout table.Layout
	if hasHeader {
		p.headerLine = headerIndex + 1
		p.header = head[headerIndex]
		layout.Names = dialect.ParseRow(p.header)
	}
	data := slices.DeleteFunc(slices.Clone(head[headerIndex+1:]), func(line string) bool {
		return dialect.Separator != ' ' && isComment(line) || strings.HasPrefix(line, documentMarker)
	})
	isInferred := !hasHeader && r.config.Selectors == table.Selectors{}
	if isInferred && dialect.Separator == '\t' {
		collapsed := dialect
		collapsed.CollapsesTabs = true
		isPair := func(row []string) bool { return len(row) == 2 }
		dialect.CollapsesTabs = sliceutil.MeasureFraction(collapsed.ParseRows(data), isPair) > 0.9
	}
	layout.Rows = dialect.ParseRows(data)
	layout.Width = max(cmp.Or(len(layout.Names), table.FindModalWidth(layout.Rows)), 1)
	if r.config.Target != nil && (dialect.Separator == '\t' || s.isSpreadsheetGrid) {
		// Use the maximum row width, so that an added column does not overwrite a sparse column.
		layout.Width = max(layout.Width, table.FindMaxWidth(layout.Rows))
	}
	if !hasHeader && hasNumberedSentences(layout) {
		return nil, r.errorf(0, "the lines are numbered sentences, which are neither tagged nor tokenised")
	}
	var err error
	if p.rowParser, err = newRowParser(r, dialect, layout); err != nil {
		return nil, err
	}
	p.isSpreadsheetGrid = s.isSpreadsheetGrid
	if rows := layout.Rows; isInferred && len(rows) >= 8 && table.IsHeaderLike(rows[0], rows[1:], p.XPOS) {
		return nil, r.errorf(0, "the first row (%s, %s) may be a header; set %v and %v to its names if so, "+
			"and otherwise to column numbers", textfile.TruncateText(rows[0][min(p.Word, len(rows[0])-1)]),
			textfile.TruncateText(rows[0][p.XPOS]), table.WordOption, table.TagOption)
	}
	p.hasSentenceIDs = len(layout.ListValues(p.Sentence)) > 0
	layout.FindNumberingColumns(&p.Columns)
	p.hasFastPath = dialect.Separator == '\t' && !hasHeader && p.unverifiedColumn == table.Absent &&
		p.width == 2 && p.Columns == wordTagColumns
	return p, nil
}

// wordTagColumns are the columns of a table with only a word and a tag.
var wordTagColumns = table.Columns{
	Word: 0, XPOS: 1,
	UPOS: table.Absent, Feats: table.Absent, Sentence: table.Absent, Document: table.Absent, Position: table.Absent,
}

func hasNumberedSentences(layout table.Layout) bool {
	return layout.Width == 2 && len(layout.Rows) > 1 && layout.MatchesMostValues(0, table.IsNumeric) &&
		layout.MatchesMostValues(1, func(cell string) bool { return strings.Contains(cell, " ") })
}

func (p *delimitedParser) parseLine(lines *textfile.Lines) (bool, error) {
	line := lines.Text()
	if p.hasFastPath && p.otherColumns == nil {
		word, tag, _ := strings.Cut(line, "\t")
		if isLiteralCell(word) && (p.isWordList && len(word) == len(line) && !textfile.IsBlank(word) ||
			!p.isWordList && isLiteralCell(tag) && strings.IndexByte(tag, '\t') < 0 && !textfile.IsBlank(line)) {
			if err := p.checkWord(lines, word); err != nil {
				return false, err
			}
			return false, p.reader.addToken(word, newXPOSAnnotation(cmp.Or(tag, tagset.Blank)), lines.Number())
		}
	}
	// Concatenated files repeat the header.
	isHeader := p.headerLine > 0 && strings.EqualFold(line, p.header)
	if isHeader || lines.Number() <= p.headerLine {
		if isHeader && p.addedColumn != table.Absent {
			replaceInSource(lines, line, string(p.appendEditedLine(nil, line, []table.Edit{p.newHeaderEdit()})))
			p.extendedHeaderLines = append(p.extendedHeaderLines, lines.Number())
		}
		p.lastSentenceID = ""
		return true, nil
	}
	if textfile.IsBlank(line) {
		return !p.hasSentenceIDs, nil
	}
	if p.loadRow(line) {
		if err := p.loadMultilineRow(lines); err != nil {
			return false, err
		}
	}
	return p.parseLoadedRow(lines)
}

// newHeaderEdit returns the edit that writes the header name of addedColumn.
func (p *delimitedParser) newHeaderEdit() table.Edit {
	return table.Edit{Column: p.addedColumn, Text: p.chooseAddedName("tag")}
}

func (p *delimitedParser) parseLoadedRow(lines *textfile.Lines) (endsSentence bool, err error) {
	first := p.getCell(0)
	switch {
	case first == "" && p.countCells() == 0 && !p.isSeparatorWord():
		return !p.hasSentenceIDs, nil
	case p.isWordList:
		if p.countCells() > 1 {
			return false, lines.Errorf("unexpected tab in a word list; if the file has columns, use %v",
				suggestFormat(tsvName))
		}
	case first == documentMarker:
		return false, p.reader.startDocument()
	case strings.HasPrefix(first, "# ") && p.countCells() == 1 || isMetadataComment(first):
		if strings.HasPrefix(first, "# newdoc") {
			return false, p.reader.startDocument()
		}
		return false, nil
	case p.Separator == ' ' && len(p.cells) != p.width && (p.addedColumn == table.Absent || len(p.cells) != p.width-1):
		return false, p.newWidthError(lines, p.width)
	}
	if isWord, err := p.applyNumbering(); err != nil || !isWord {
		return false, err
	}
	if err := p.checkCells(lines); err != nil {
		return false, err
	}
	return false, p.addRow(lines)
}

// isMetadataComment matches a first cell such as "# text = a", regardless of the other cells.
func isMetadataComment(firstCell string) bool {
	return strings.HasPrefix(firstCell, "# ") && strings.Contains(firstCell, " = ")
}

// isLiteralCell reports whether cell cannot be padded, quoted, a comment or documentMarker.
func isLiteralCell(cell string) bool {
	return cell != "" && cell[0] > '#' && cell[0] != '-' && cell[len(cell)-1] != ' '
}

// isSeparatorWord reports whether the row is the word "," in a one-column CSV file, not an empty row.
func (p *delimitedParser) isSeparatorWord() bool {
	return p.IsCSV() && p.addedColumn != table.Absent && p.width == 2 && len(p.cells) == 2
}

// loadMultilineRow joins the lines of a row that has line breaks in a quoted cell.
func (p *delimitedParser) loadMultilineRow(lines *textfile.Lines) error {
	const maxLineCount = 100
	firstLine := lines.Number()
	prefix := lines.RawLine()
	for lines.Number() < firstLine+maxLineCount && lines.Next() && len(prefix)+len(lines.RawLine()) <= maxRecordBytes {
		if !p.loadRow(prefix + lines.Text()) {
			lines.SetRaw(prefix + lines.RawLine())
			return nil
		}
		prefix += lines.RawLine()
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return p.reader.errorf(firstLine, `unterminated quoted cell; escape quotes as in "say ""this"""`)
}

// checkCells rejects dates, tabs and line breaks in the word and tag cells of a spreadsheet.
func (p *delimitedParser) checkCells(lines *textfile.Lines) error {
	if !p.IsCSV() {
		return nil
	}
	for _, column := range []int{p.Word, p.UPOS, p.XPOS, p.Feats} {
		cell := p.getCell(column)
		if date, found := strings.CutPrefix(cell, dateMarker); found && p.isSpreadsheetGrid {
			return lines.Errorf("column %d contains the date or time %s, converted by the spreadsheet; "+
				"format the column as text and re-enter the value", column+1, date)
		}
		if strings.ContainsAny(cell, "\t\r\n") {
			return lines.Errorf("column %d contains a line break or tab (%q); remove it, "+
				"or escape a literal quote by doubling it", column+1, textfile.TruncateText(cell))
		}
	}
	return nil
}

// applyNumbering ends the sentence or document where the numbering columns change,
// and reports whether the row is a word rather than a range or an empty node.
func (p *delimitedParser) applyNumbering() (isWord bool, err error) {
	if p.Sentence == table.Absent && p.Document == table.Absent && p.Position == table.Absent {
		return true, nil
	}
	startsDocument := updateID(&p.lastDocumentID, p.getCell(p.Document))
	startsSentence := updateID(&p.lastSentenceID, p.getCell(p.Sentence))
	cell := strings.TrimSuffix(p.getCell(p.Position), ".0")
	if position, err := strconv.Atoi(cell); err == nil {
		startsSentence = startsSentence || position <= 1 && position <= p.lastPosition
		p.lastPosition = position
		p.emptyNodeCount = 0
	}
	if startsDocument {
		err = p.reader.startDocument()
	} else if startsSentence {
		err = p.reader.endSentence()
	}
	return !p.isRangeOrEmptyNode(cell), err
}

// updateID sets lastID to cell and reports whether it changed. An empty cell
// continues the last ID, and full-width digits equal ASCII digits.
func updateID(lastID *string, cell string) (changed bool) {
	if cell == "" || cell == *lastID || width.Fold.String(cell) == width.Fold.String(*lastID) {
		return false
	}
	*lastID = cell
	return true
}

// isRangeOrEmptyNode accepts only the IDs that CoNLL-U allows after lastPosition,
// so that a word with the number 2.5 or the timestamp 1.37 is not skipped.
func (p *delimitedParser) isRangeOrEmptyNode(cell string) bool {
	if first, last, found := strings.Cut(cell, "-"); found {
		return textfile.IsDigits(last) && last != first && (first == "1" || first == strconv.Itoa(p.lastPosition+1))
	}
	word, node, found := strings.Cut(cell, ".")
	if found && word == "0" && node == "1" {
		p.emptyNodeCount = 0
	}
	if !found || word != "0" && word != strconv.Itoa(p.lastPosition) || node != strconv.Itoa(p.emptyNodeCount+1) {
		return false
	}
	p.emptyNodeCount++
	return true
}
