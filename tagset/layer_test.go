package tagset

import "testing"

func TestCoarseningRequiresAnIncludedLayer(t *testing.T) {
	for _, test := range []struct {
		from, to, tag string
		// expected is empty if the conversion must be rejected.
		expected string
	}{
		{LayerAll, LayerXPOS, "NOUN|Case=Nom|XPOS=NN", "NN"},
		{LayerFeats, "upos+Case", "NOUN|Case=Nom|Number=Sing", "NOUN|Case=Nom"},
		{"upos+Case+Number", "upos+Number", "NOUN|Case=Nom|Number=Sing", "NOUN|Number=Sing"},
		{"upos+Case", LayerUPOS, "NOUN|Case=Nom", "NOUN"},
		{"upos+Case", "upos+Number", "NOUN", ""},
		{"upos+Case", LayerFeats, "NOUN", ""},
		{LayerUPOS, LayerFeats, "NOUN", ""},
		{LayerUPOS, LayerXPOS, "NOUN", ""},
		{LayerXPOS, LayerUPOS, "NN", ""},
	} {
		actual := ""
		if coarsen, err := NewCoarsener(test.from, test.to); err == nil {
			actual = coarsen(test.tag)
		}
		if actual != test.expected {
			t.Errorf("%s to %s: got %q, expected %q", test.from, test.to, actual, test.expected)
		}
	}
}
