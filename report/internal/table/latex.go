package table

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tagbench/tagbench/internal/escape"
)

const (
	// maxFloatLineCount and maxFloatColumnCount keep a float within one page.
	maxFloatLineCount   = 36
	maxFloatColumnCount = 13
	// maxGroupedColumnCount replaces maxFloatColumnCount if columns are grouped, since their labels are shorter.
	maxGroupedColumnCount = 17
	// maxPendingFloatCount is the number of tables between \clearpage commands. LaTeX's float queue is limited.
	maxPendingFloatCount = 12
	// parboxCharacterCount is the approximate number of characters on a line of a wrapped cell.
	parboxCharacterCount = 34
)

const latexPreamble = `% Text outside the Latin script requires xelatex or lualatex, and a font with its glyphs.
\documentclass[a4paper]{article}
\usepackage{iftex,booktabs,graphicx}
\usepackage[margin=2cm]{geometry}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  % Under pdflatex, an unsupported character is typeset as a question mark.
  \expandafter\def\csname UTFviii@undefined@err\endcsname#1{?}
\else
  \usepackage{fontspec}
  \IfFontExistsTF{DejaVu Sans}{\setmainfont{DejaVu Sans}}{}
\fi
`

var getLaTeXReplacer = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
		`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`,
		`<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
		// At the start of a row, these would be parsed as arguments of the preceding \\.
		`[`, `{[}`, `]`, `{]}`, `*`, `{*}`,
		// Tags such as -- and '' must not form dash and quotation-mark ligatures.
		`-`, `-{}`, "`", `\textasciigrave{}`, `'`, `\textquotesingle{}`, `"`, `\textquotedbl{}`, `,,`, `,{},`,
		"−", `$-$`, "–", `--`, "†", `\dag{}`, "‡", `\ddag{}`, "…", `\dots{}`, "\ufffd", `?`,
	)
})

func escapeLaTeX(text string) string {
	return getLaTeXReplacer().Replace(escape.ReplaceControlCharacters(text))
}

// FormatLaTeX returns the table as floats of at most one page each. They require booktabs and graphicx.
func (t *Table) FormatLaTeX() []byte {
	var floats []string
	title := escapeLaTeX(t.Title)
	caption := `\caption{` + title + `}\label{tab:` + t.Name + `}`
	maxColumnCount := maxFloatColumnCount
	if t.hasColumnGroups() {
		maxColumnCount = maxGroupedColumnCount
	}
	for _, part := range t.splitColumns(func(part *Table) bool { return len(part.Columns) <= maxColumnCount }) {
		for _, page := range part.paginateRows() {
			floats = append(floats, page.formatLaTeXFloat(caption))
			caption = `\addtocounter{table}{-1}\caption{` + title + ` (continued)}`
		}
	}
	// \clearpage flushes LaTeX's float queue, which is limited.
	return []byte(strings.Join(floats, "\\clearpage\n"))
}

// paginateRows divides Rows into one or more tables of at most maxFloatLineCount lines.
// Only the last has FooterRows.
func (t *Table) paginateRows() []Table {
	var pages []Table
	start := 0
	lineCount := 0
	for i, row := range t.Rows {
		rowLineCount := estimateLineCount(row)
		if i > start && lineCount+rowLineCount > maxFloatLineCount {
			page := *t
			page.Rows = t.Rows[start:i]
			page.FooterRows = nil
			pages = append(pages, page)
			start = i
			lineCount = 0
		}
		lineCount += rowLineCount
	}
	lastPage := *t
	lastPage.Rows = t.Rows[start:]
	return append(pages, lastPage)
}

func estimateLineCount(row []Cell) int {
	lineCount := 1
	for _, cell := range row {
		if cell.isWrapped() {
			lineCount = max(lineCount, 1+measureWidth(cell.Text)/parboxCharacterCount)
		}
	}
	return lineCount
}

func (t *Table) formatLaTeXFloat(caption string) string {
	var alignments, labels []string
	for i, column := range t.Columns {
		labels = append(labels, escapeLaTeX(column.Label))
		if t.IsNumeric(i) {
			alignments = append(alignments, "r")
		} else {
			alignments = append(alignments, "l")
		}
	}
	var output strings.Builder
	fmt.Fprintf(&output, "\\begin{table}[!htbp]\n\\centering\\small\n%s\n", caption)
	output.WriteString(`\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%` + "\n")
	fmt.Fprintf(&output, "\\begin{tabular}{%s}\n\\toprule\n", strings.Join(alignments, ""))
	if t.hasColumnGroups() {
		output.WriteString(t.formatLaTeXGroupHeader())
	}
	output.WriteString(joinLaTeXRow(labels))
	for _, rows := range [][][]Cell{t.Rows, t.FooterRows} {
		if len(rows) > 0 {
			output.WriteString("\\midrule\n")
		}
		for _, row := range rows {
			texts := make([]string, len(row))
			for i, cell := range row {
				texts[i] = cell.formatLaTeX()
			}
			output.WriteString(joinLaTeXRow(texts))
		}
	}
	output.WriteString("\\bottomrule\n\\end{tabular}}\n")
	if notes := t.getNotesWithLegend("Bold:", "underlined:"); len(notes) > 0 {
		text := escapeLaTeX(strings.Join(notes, " "))
		fmt.Fprintf(&output, "\\par\\smallskip\\parbox{\\linewidth}{\\footnotesize %s}\n", text)
	}
	return output.String() + "\\end{table}\n"
}

func (t *Table) formatLaTeXGroupHeader() string {
	var headings, rules []string
	for _, span := range t.getColumnSpans() {
		heading := fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, span.end-span.start, escapeLaTeX(span.group))
		headings = append(headings, heading)
		if span.group != "" {
			rules = append(rules, fmt.Sprintf(`\cmidrule(lr){%d-%d}`, span.start+1, span.end))
		}
	}
	return joinLaTeXRow(headings) + strings.Join(rules, "") + "\n"
}

func joinLaTeXRow(texts []string) string { return strings.Join(texts, " & ") + " \\\\\n" }

func (c Cell) formatLaTeX() string {
	text := escapeLaTeX(c.String())
	switch {
	case c.IsBest:
		return `\textbf{` + text + `}`
	case c.IsTied:
		return `\underline{` + text + `}`
	case c.isWrapped():
		text = strings.ReplaceAll(text, `\textbar{}`, `\textbar\allowbreak{}`)
		return `\parbox[t]{20em}{\raggedright ` + text + `\strut}`
	}
	return text
}

// FormatLaTeXDocument returns a document that inputs the file Name + ".tex" of each table.
func FormatLaTeXDocument(tables []*Table) []byte {
	var batches []string
	for batch := range slices.Chunk(tables, maxPendingFloatCount) {
		var inputs strings.Builder
		for _, t := range batch {
			fmt.Fprintf(&inputs, "\\input{%s.tex}\n", t.Name)
		}
		batches = append(batches, inputs.String())
	}
	return []byte(latexPreamble + "\\begin{document}\n" + strings.Join(batches, "\\clearpage\n") + "\\end{document}\n")
}
