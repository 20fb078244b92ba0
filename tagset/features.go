package tagset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/tagsyntax"
)

// ParseFeatures splits a FEATS value into items, sorted case-insensitively as in UD.
// If any item is unnamed, position is significant and the order is preserved.
func ParseFeatures(feats string) []string {
	if feats == Blank {
		return nil
	}
	items := tagsyntax.SplitFeatures(feats)
	if !slices.ContainsFunc(items, tagsyntax.IsUnnamedFeature) {
		slices.SortFunc(items, func(a, b string) int {
			return cmp.Or(cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
		})
	}
	return items
}

// ParseFeatureName returns the name in a "Name=Value" item, or all of an item without "=".
func ParseFeatureName(item string) string {
	name, _, _ := strings.Cut(item, "=")
	return name
}
