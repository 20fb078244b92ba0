package table

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// FormatHTML returns a table element and the unescaped notes to show below it.
// It does not use html/template, which is slow on the thousands of cells of a large study.
func (t *Table) FormatHTML() (element string, notes []string) {
	var output strings.Builder
	output.WriteString("<table><thead>")
	if t.hasColumnGroups() {
		t.writeHTMLGroupHeader(&output)
	}
	columnClasses := t.getColumnClasses()
	output.WriteString("<tr>")
	for i, column := range t.Columns {
		fmt.Fprintf(&output, `<th scope="col"%s><button type="button">%s</button></th>`,
			formatClassAttribute(columnClasses[i]), html.EscapeString(column.Label))
	}
	output.WriteString("</tr></thead>")
	writeHTMLRows(&output, "tbody", t.Rows, columnClasses)
	writeHTMLRows(&output, "tfoot", t.FooterRows, columnClasses)
	output.WriteString("</table>")
	return output.String(), t.getNotesWithLegend("Bold:", "shaded but not bold:")
}

func (t *Table) writeHTMLGroupHeader(output *strings.Builder) {
	output.WriteString(`<tr class="column-groups">`)
	for _, span := range t.getColumnSpans() {
		classAttribute := ""
		if t.Columns[span.start].IsSecondary {
			classAttribute = ` class="secondary"`
		}
		if span.group == "" {
			fmt.Fprintf(output, "<td%s></td>", classAttribute)
		} else {
			fmt.Fprintf(output, `<th scope="colgroup" colspan="%d"%s>%s</th>`,
				span.end-span.start, classAttribute, html.EscapeString(span.group))
		}
	}
	output.WriteString("</tr>")
}

// getColumnClasses returns the CSS classes that all cells of each column share.
func (t *Table) getColumnClasses() [][]string {
	classes := make([][]string, len(t.Columns))
	pinnedIndex := max(0, slices.IndexFunc(t.Columns, func(column Column) bool { return column.IsPinned }))
	for i, column := range t.Columns {
		if t.IsNumeric(i) {
			classes[i] = append(classes[i], "numeric")
		}
		if i == pinnedIndex {
			classes[i] = append(classes[i], "pinned")
		}
		if column.Group != "" && (i == 0 || column.Group != t.Columns[i-1].Group) {
			classes[i] = append(classes[i], "group-start")
		}
		if column.IsSecondary {
			classes[i] = append(classes[i], "secondary")
		}
	}
	return classes
}

func writeHTMLRows(output *strings.Builder, elementName string, rows [][]Cell, columnClasses [][]string) {
	output.WriteString("<" + elementName + ">\n")
	for _, row := range rows {
		output.WriteString("<tr>")
		for i, cell := range row {
			output.WriteString(cell.formatHTML(columnClasses[i]))
		}
		output.WriteString("</tr>\n")
	}
	output.WriteString("</" + elementName + ">")
}

// formatHTML returns a td element. The page's script sorts numbers by its data-value attribute.
func (c Cell) formatHTML(columnClasses []string) string {
	classes := slices.Clip(columnClasses)
	if c.IsBest {
		classes = append(classes, "best")
	}
	if c.IsTied {
		classes = append(classes, "tied")
	}
	if c.isWrapped() && !slices.Contains(classes, "pinned") {
		classes = append(classes, "wrapped")
	}
	attributes := formatClassAttribute(classes)
	var content string
	switch {
	case c.highlightEnd > c.highlightStart:
		attributes += ` dir="auto"`
		content = html.EscapeString(c.Text[:c.highlightStart-len("[")]) +
			"<mark>" + html.EscapeString(c.Text[c.highlightStart:c.highlightEnd]) + "</mark>" +
			html.EscapeString(c.Text[c.highlightEnd+len("]"):])
	case c.IsNumeric:
		attributes += ` data-value="` + formatRawValue(c.Value, "") + `"`
		content = html.EscapeString(c.Text)
		if bounds := c.FormatInterval(); bounds != "" {
			content += " <small>(" + bounds + ")</small>"
		}
	default:
		// <wbr> permits a line break after each feature separator of a long tag.
		content = "<bdi>" + strings.ReplaceAll(html.EscapeString(c.Text), "|", "|<wbr>") + "</bdi>" +
			html.EscapeString(c.FootnoteMark)
	}
	return "<td" + attributes + ">" + content + "</td>"
}

func formatClassAttribute(classes []string) string {
	if len(classes) == 0 {
		return ""
	}
	return ` class="` + strings.Join(classes, " ") + `"`
}
