package table

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func newExampleTable() *Table {
	example := &Table{Name: "example", Title: "Scores", KeyColumnCount: 1, Notes: []string{"A note."}}
	example.Columns = []Column{
		{Key: "name", Label: "Name"},
		{Key: "a", Group: "Accuracy", Label: "A"},
		{Key: "b", Group: "Accuracy", Label: "B"},
	}
	scores := []Cell{NewEstimate(90, 89, 91), NewNumber(math.NaN(), 2)}
	MarkBest(scores)
	example.AddRow(NewHighlightedText("a ", "<b>", " c"), scores[0], scores[1])
	return example
}

func TestWritersFormatIntervalsHighlightsAndMissingValues(t *testing.T) {
	example := newExampleTable()
	element, _ := example.FormatHTML()
	for _, test := range []struct{ format, actual, expected string }{
		{"CSV", string(example.FormatCSV()), "name,a,a_low,a_high,b\na [<b>] c,90,89,91,\n"},
		{"JSON", string(example.FormatJSON()), `"a": 90, "a_low": 89, "a_high": 91, "b": null}`},
		{"Markdown", string(example.FormatMarkdown()), `| a \[\<b\>\] c | **90.00 (89.00 to 91.00)** | n/a |`},
		{"LaTeX", string(example.FormatLaTeX()), `\textbf{90.00 (89.00 to 91.00)} & n/a \\`},
		{"HTML", element, `a <mark>&lt;b&gt;</mark> c</td><td class="numeric group-start best" data-value="90">`},
	} {
		if !strings.Contains(test.actual, test.expected) {
			t.Errorf("%s output does not contain %q:\n%s", test.format, test.expected, test.actual)
		}
	}
}

func TestSplitTablesRepeatKeyColumns(t *testing.T) {
	wide := &Table{KeyColumnCount: 1, Columns: ParseColumns("name:Name")}
	row := []Cell{NewText("row-key")}
	for i := range 20 {
		wide.Columns = append(wide.Columns, Column{Label: fmt.Sprint("System-", i)})
		row = append(row, NewInteger(i))
	}
	wide.AddRow(row...)
	output := wide.FormatTerminal()
	if keyCount := strings.Count(output, "row-key"); keyCount != 3 {
		t.Errorf("got %d key cells, expected 3:\n%s", keyCount, output)
	}
	for line := range strings.Lines(output) {
		if width := measureWidth(line); width > maxTableWidth {
			t.Errorf("line width is %d, expected at most %d: %q", width, maxTableWidth, line)
		}
	}
}

func TestLaTeXPaginationKeepsEveryRowOnce(t *testing.T) {
	long := &Table{Columns: ParseColumns("name:Name"), FooterRows: [][]Cell{{NewText("footer-cell")}}}
	const rowCount = 2*maxFloatLineCount + 1
	for range rowCount {
		long.AddRow(NewText("body"))
	}
	output := string(long.FormatLaTeX())
	for text, expected := range map[string]int{`\begin{table}`: 3, `\label`: 1, "body": rowCount, "footer": 1} {
		if actual := strings.Count(output, text); actual != expected {
			t.Errorf("%q occurs %d times, expected %d", text, actual, expected)
		}
	}
}

func ExampleTable_FormatTerminal() {
	fmt.Print(newExampleTable().FormatTerminal())
	// Output:
	// Scores
	//
	//                     Accuracy
	//            ---------------------------
	// Name                            A    B
	// a [<b>] c  90.00 (89.00 to 91.00)* n/a
	//
	// * best in the row.
	// A note.
}
