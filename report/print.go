package report

import (
	"io"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/report/internal/table"
)

// Print writes the main table, the sweep tables and the verdict to w as plain text.
func (r *Report) Print(w io.Writer) error {
	tables := r.buildMainTables()
	for _, sweep := range sweepKinds {
		tables = append(tables, r.buildSweepTable(sweep))
	}
	var output strings.Builder
	for _, t := range tables {
		if len(t.Rows) > 0 {
			output.WriteString(r.addFootnotes(t).FormatTerminal() + "\n")
		}
	}
	v := r.buildVerdict()
	output.WriteString(table.WrapParagraph("Verdict: ", v.Headline))
	for _, finding := range v.Findings {
		output.WriteString(table.WrapParagraph("  - ", finding))
	}
	for _, caveat := range v.Caveats {
		output.WriteString(table.WrapParagraph("Note: ", caveat))
	}
	if v.TrainCommands != nil {
		output.WriteString("\n" + table.WrapParagraph("", v.TrainIntroduction))
	}
	for _, command := range v.TrainCommands {
		output.WriteString("  " + command + "\n") // Wrapping would break the command when pasted into a shell.
	}
	_, err := io.WriteString(w, output.String())
	return err
}

// buildMainTables returns the ranking for one corpus, and the accuracy table for several.
// If that exceeds the terminal's width, it omits the language group and the sample size.
// If it is still too wide, the counts become a separate table, so that the scores stay adjacent.
func (r *Report) buildMainTables() []*table.Table {
	switch len(r.analysis.Corpora) {
	case 0:
		return nil
	case 1:
		return []*table.Table{r.buildRankingTable()}
	}
	full := r.buildAccuracyTable(r.getDefaultView())
	for _, candidate := range []*table.Table{full, full.OmitColumns("group", "tokens")} {
		if candidate.IsWithinTerminalWidth() {
			return []*table.Table{candidate}
		}
	}
	countsEnd := full.KeyColumnCount + len(countColumns)
	counts := full.OmitColumnRange(countsEnd, len(full.Columns))
	counts.Title = "Sample sizes"
	counts.FooterRows = nil
	counts.Notes = []string{oovRateNote}
	scores := full.OmitColumnRange(full.KeyColumnCount, countsEnd).OmitColumns("group")
	scores.Notes = slices.DeleteFunc(scores.Notes, func(note string) bool { return note == oovRateNote })
	return []*table.Table{counts, scores}
}
