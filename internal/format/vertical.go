package format

import (
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
)

const (
	// attributesPrefix starts the comment that names the columns of a vertical file.
	attributesPrefix    = "#vrt positional-attributes:"
	verticalDocumentEnd = "</text>\n"
)

var verticalDialect = table.Dialect{Separator: '\t', UsesEntities: true}

// verticalFormat has one token per row between lines of XML-like markup.
var verticalFormat = &Format{
	Name:                 "vertical",
	HasOtherColumns:      true,
	extensions:           []string{".vrt", ".vert"},
	compatibleExtensions: append([]string{xmlExtension}, tsvExtensions...),
	lines:                &lineSyntax{open: openVertical, rules: detectionRules{byMarkup: matchVertical}},
	encoder: encoder{
		writeHeader: writeVerticalHeader,
		writeToken:  writeVerticalToken,
		documentEnd: verticalDocumentEnd,
	},
	newEditor: newLineEditor,
}

// matchVertical fails for other .xml files, because vertical is the only line-based format with that extension.
func matchVertical(s *sample) (bool, error) {
	hasStructure := slices.ContainsFunc(s.lines, isStructuralMarkup)
	if s.extension == xmlExtension && (!hasStructure || sliceutil.MeasureFraction(s.lines, isMarkup) >= 0.9) {
		return false, hint.Errorf("unrecognised XML format; use %v", suggestFormat("tei, tiger or vertical"))
	}
	return hasStructure, nil
}

type verticalParser struct{ *rowParser }

func openVertical(r *Reader, head []string) (lineParser, error) {
	layout := table.Layout{Rows: verticalDialect.ParseRows(slices.DeleteFunc(slices.Clone(head), isMarkup))}
	for _, line := range head {
		if _, names, found := strings.Cut(line, attributesPrefix); found && isMarkup(line) {
			layout.Names = strings.Fields(strings.TrimSuffix(textfile.TrimPadding(names), "-->"))
		}
	}
	layout.Width = max(table.FindModalWidth(layout.Rows), len(layout.Names), 1)
	if r.config.Target != nil && layout.Names == nil {
		// Use the maximum row width, so that an added column does not overwrite a sparse column.
		layout.Width = max(layout.Width, table.FindMaxWidth(layout.Rows))
	}
	rows, err := newRowParser(r, verticalDialect, layout)
	if err != nil {
		return nil, err
	}
	if rows.guard != nil {
		rows.guard.isTokenised = true
	}
	return verticalParser{rows}, nil
}

// isMarkup matches "<g/>", but not the words "<" and "<unk>" with their tags.
// An attribute value, such as the text of a sentence, may contain a tab.
func isMarkup(line string) bool {
	line = textfile.TrimPadding(line)
	if len(line) <= 2 || line[0] != '<' || line[len(line)-1] != '>' {
		return false
	}
	first, _, hasTab := strings.Cut(line, "\t")
	return !hasTab || strings.Contains(first, `="`) && !strings.HasSuffix(first, ">")
}

// parseElementName returns the lower-case element name in a line of markup.
func parseElementName(line string) (name string, isEndTag bool) {
	name, isEndTag = strings.CutPrefix(textfile.TrimPadding(line)[1:], "/")
	return strings.ToLower(name[:strings.IndexAny(name, " \t/>")]), isEndTag
}

func isSentenceElement(name string) bool { return name == "s" || name == "sentence" }

func isDocumentElement(name string) bool {
	return name == "doc" || name == "text" || name == "document"
}

// isStructuralMarkup matches the markup that identifies a vertical file.
func isStructuralMarkup(line string) bool {
	if !isMarkup(line) {
		return false
	}
	name, _ := parseElementName(line)
	return isSentenceElement(name) || isDocumentElement(name) || strings.Contains(line, attributesPrefix)
}

// isSentenceEndTag matches the end tag of a sentence, paragraph or document.
func isSentenceEndTag(line string) bool {
	if !isMarkup(line) {
		return false
	}
	name, isEndTag := parseElementName(line)
	return isEndTag && (isSentenceElement(name) || isDocumentElement(name) || name == "p" || name == "paragraph")
}

func (p verticalParser) parseLine(lines *textfile.Lines) (bool, error) {
	line := lines.Text()
	if textfile.IsBlank(line) {
		return true, nil
	}
	if !isMarkup(line) {
		p.loadRow(line)
		return false, p.addRow(lines)
	}
	if p.addedColumn != table.Absent && strings.Contains(line, attributesPrefix) {
		names := textfile.TrimPadding(strings.TrimSuffix(textfile.TrimPadding(line), "-->"))
		replaceInSource(lines, names, names+" "+p.chooseAddedName("pos"))
	}
	name, isEndTag := parseElementName(line)
	switch {
	case isEndTag:
		return isSentenceEndTag(line), nil
	case isDocumentElement(name):
		return false, p.reader.startDocument()
	case isSentenceElement(name):
		return false, p.reader.endSentence()
	}
	return false, nil
}

func writeVerticalHeader(w *Writer, otherNames []string) {
	w.buffer.WriteString("<!-- " + attributesPrefix + " word pos")
	for _, name := range otherNames {
		w.buffer.WriteString(" " + formatIdentifier(name))
	}
	w.buffer.WriteString(" -->\n")
}

func writeVerticalToken(w *Writer) {
	w.writeStartTags("<text>\n", "<s>\n")
	w.writeCells(verticalDialect, w.listCells()...)
	if w.endsSentence {
		w.buffer.WriteString("</s>\n")
	}
}
