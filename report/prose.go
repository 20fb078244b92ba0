package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/report/internal/table"
)

// joinList joins items as "a, b and c".
func joinList(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// joinCorpusNames is joinList, abbreviated to "a, b, c and N other corpora" for more than four names.
func joinCorpusNames(names []string) string {
	const maxItemCount = 4
	if len(names) <= maxItemCount {
		return joinList(names)
	}
	shown := slices.Clip(names[:maxItemCount-1])
	return joinList(append(shown, fmt.Sprintf("%d other corpora", len(names)-len(shown))))
}

// formatInteger formats value with thousands separators.
func formatInteger(value int) string { return table.FormatNumber(float64(value), 0) }

// formatCount returns count followed by singular or plural.
func formatCount(count int, singular, plural string) string {
	if count == 1 {
		return "1 " + singular
	}
	return formatInteger(count) + " " + plural
}
