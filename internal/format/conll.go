package format

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

const (
	conllExtension = ".conll"
	// globalColumnsPrefix starts the comment that names the columns of CoNLL-U Plus.
	globalColumnsPrefix = "# global.columns"
	sentenceIDPrefix    = "# sent_id"
	// minCoNLLWidth is the minimum column count of a row; many programs omit the remaining columns.
	minCoNLLWidth = 8
)

// conllSchema defines a format whose rows start with a token ID: CoNLL-U, CoNLL-X or CoNLL-2009.
type conllSchema struct {
	names []string
	// requiresAllCells makes len(names), not minCoNLLWidth, the minimum row width.
	requiresAllCells   bool
	allowsExtraColumns bool
	// allowsIDPrefix accepts IDs such as "12_3", in which the TIGER corpus puts the sentence number first.
	allowsIDPrefix bool
}

// newRow returns a row with the ID and word of the current token, and otherwise blank cells.
func (s conllSchema) newRow(w *Writer) []string {
	row := slices.Repeat([]string{tagset.Blank}, len(s.names))
	row[0] = strconv.Itoa(w.position)
	row[1] = w.token.Word
	return row
}

// conllParser parses the format of a conllSchema.
type conllParser struct {
	*rowParser
	allowsIDPrefix bool
	minWidth       int
	// lastID is the ID of the last word of the current sentence, or 0.
	lastID int
	// The multiword token on line rangeLine covers the words up to the ID rangeEnd.
	rangeEnd, rangeLine int
}

// open implements lineSyntax.open.
func (s conllSchema) open(r *Reader, head []string) (lineParser, error) {
	dialect := table.Dialect{Separator: '\t'}
	layout := table.Layout{Names: s.names}
	if hasGlobalColumns(head) {
		_, names, _ := strings.Cut(head[0], "=")
		layout.Names = strings.Fields(names)
		if len(layout.Names) < 2 || layout.Names[0] != "ID" {
			return nil, r.errorf(1, "global.columns must start with ID and FORM")
		}
		// The sampled cell values determine whether a user-defined column may be overwritten.
		if r.config.Target != nil {
			layout.Rows = dialect.ParseRows(slices.DeleteFunc(slices.Clone(head), isComment))
		}
	}
	layout.Width = len(layout.Names)
	rows, err := newRowParser(r, dialect, layout)
	if err != nil {
		return nil, err
	}
	rows.guard = nil // A row with a token ID is one word.
	rows.hasIDColumn = true
	rows.hasFixedColumns = !s.allowsExtraColumns
	if s.allowsExtraColumns {
		rows.width = math.MaxInt
	}
	r.hasUPOSColumn = rows.UPOS != table.Absent
	p := &conllParser{rowParser: rows, allowsIDPrefix: s.allowsIDPrefix, minWidth: minCoNLLWidth}
	if s.requiresAllCells {
		p.minWidth = layout.Width
	}
	return p, nil
}

func hasGlobalColumns(head []string) bool {
	return len(head) > 0 && strings.HasPrefix(head[0], globalColumnsPrefix)
}

func (p *conllParser) parseLine(lines *textfile.Lines) (bool, error) {
	line := lines.Text()
	if textfile.IsBlank(line) {
		if p.lastID < p.rangeEnd {
			return true, p.newIncompleteRangeError()
		}
		p.lastID = 0
		p.rangeEnd = 0
		return true, nil
	}
	if line[0] < '0' || line[0] > '9' {
		if p.addedColumn != table.Absent && strings.HasPrefix(line, globalColumnsPrefix) {
			replaceInSource(lines, line, line+" "+strings.ToUpper(p.chooseAddedName("xpos")))
		}
		// Spreadsheets quote a comment that contains a comma.
		if comment, found := strings.CutPrefix(strings.TrimLeft(line, ` "`), "#"); found {
			if strings.HasPrefix(textfile.TrimPadding(comment), "newdoc") {
				p.reader.sentence.StartsDocument = true
			}
			return false, nil
		}
	}
	p.loadRow(line)
	if len(p.cells) < p.minWidth {
		return false, p.newWidthError(lines, p.minWidth)
	}
	if len(p.cells) > p.width && p.countCells() > p.width {
		return false, p.newWidthError(lines, p.width)
	}
	id := p.getCell(0)
	if p.allowsIDPrefix {
		id = id[strings.IndexByte(id, '_')+1:]
	}
	if !textfile.IsDigits(id) {
		return false, p.parseNonWordID(lines, id)
	}
	number, _ := strconv.Atoi(id)
	if number == 1 && p.lastID > 0 {
		return false, lines.Errorf("word ID 1 follows word ID %d; insert a blank line between sentences", p.lastID)
	}
	if number != p.lastID+1 {
		return false, lines.Errorf("got ID %s, expected %d; a line is missing or repeated, "+
			"or a blank line splits the sentence", textfile.TruncateText(id), p.lastID+1)
	}
	p.lastID++
	return false, p.addRow(lines)
}

// parseNonWordID validates the ID of a range or an empty node.
func (p *conllParser) parseNonWordID(lines *textfile.Lines, id string) error {
	if word, node, found := strings.Cut(id, "."); found && textfile.IsDigits(word) && textfile.IsDigits(node) {
		return nil
	}
	first, last, _ := strings.Cut(id, "-")
	if !textfile.IsDigits(first) || !textfile.IsDigits(last) {
		return lines.Errorf("invalid ID %q, expected a number, a range such as 2-3 or an empty node such as 2.1; "+
			"if the format is not %s, use %v", textfile.TruncateText(id), p.reader.format.Name, suggestFormat(""))
	}
	if p.lastID < p.rangeEnd {
		return p.newIncompleteRangeError()
	}
	rangeStart, _ := strconv.Atoi(first)
	p.rangeEnd, _ = strconv.Atoi(last)
	p.rangeLine = lines.Number()
	if rangeStart != p.lastID+1 || p.rangeEnd < rangeStart {
		return lines.Errorf("invalid range %s, expected an ascending range that starts at ID %d",
			textfile.TruncateText(id), p.lastID+1)
	}
	return nil
}

func (p *conllParser) newIncompleteRangeError() error {
	return p.reader.errorf(p.rangeLine, "range ends at ID %d, but its last word has ID %d; "+
		"add the missing words or correct the range", p.rangeEnd, p.lastID)
}
