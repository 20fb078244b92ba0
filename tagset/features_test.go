package tagset

import (
	"slices"
	"testing"
)

func TestParseFeaturesSortsOnlyNamedFeatures(t *testing.T) {
	for feats, expected := range map[string][]string{
		Blank:                      nil,
		"NumType=Card|Number=Sing": {"Number=Sing", "NumType=Card"},
		"sg|Case=Nom":              {"sg", "Case=Nom"},
	} {
		if actual := ParseFeatures(feats); !slices.Equal(actual, expected) {
			t.Errorf("ParseFeatures(%q) = %q, expected %q", feats, actual, expected)
		}
	}
}
