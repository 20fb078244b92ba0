package features

import (
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

func newHeader(text string, settings tagger.Settings, resources tagger.Resources) *tagger.Header {
	return &tagger.Header{
		Words: dataset.NewVocabulary(strings.Fields(text)), Tags: dataset.NewVocabulary([]string{"N", "V"}),
		Settings: settings, Resources: resources,
	}
}

// formatNGrams returns the n-gram attributes of word as text, with < and > as boundary markers.
func formatNGrams(x *Extractor, word string) string {
	var ngrams []string
	for _, attribute := range x.appendNGrams(nil, word) {
		text := ""
		ngram := attribute - x.ngramOffset
		for ; ngram >= 0; ngram = x.ngrams.edges[ngram].parent {
			text = strings.Replace(string(x.ngrams.edges[ngram].char), "\uFFFD", ">", 1) + text
		}
		if ngram == wordStartID {
			text = "<" + text
		}
		ngrams = append(ngrams, text)
	}
	return strings.Join(ngrams, " ")
}

func TestNGramsAreSelectedByTokenFrequency(t *testing.T) {
	for _, c := range []struct {
		text     string
		settings tagger.Settings
		word     string
		expected string
	}{
		{"Žaba", nil, "Žaba", "<Ž <Ža <Žab Ž Ža Žab Žaba a ab aba aba> b ba ba> a>"},
		{"Žaba", nil, "žab", "a ab b"},
		{"Ža", tagger.Settings{"lower-ngrams": "true"}, "ŽA", "<ž <ža <ža> ž ža ža> a a>"},
		// b has the higher type frequency, and x the higher token frequency.
		{"ab cb x x x", tagger.Settings{"ngrams": "4"}, "x", "<x <x> x x>"},
		{"ab cb x x x", tagger.Settings{"ngrams": "4"}, "b", ""},
		{"ab cb x x x", tagger.Settings{"ngrams": "5"}, "b", "b"},
		{"ab", tagger.Settings{"ngrams": "0"}, "ab", ""},
	} {
		if got := formatNGrams(New(newHeader(c.text, c.settings, tagger.Resources{})), c.word); got != c.expected {
			t.Errorf("word %q, text %q, settings %v: got %q, expected %q", c.word, c.text, c.settings, got, c.expected)
		}
	}
}

func TestWindowAttributesAreDistinct(t *testing.T) {
	for window, expected := range map[string]int{"0": 1, "1": 2, "2": 4, "3": 6} {
		x := New(newHeader("a B", tagger.Settings{"window": window}, tagger.Resources{}))
		got := x.AppendWindowAttributes(nil, []int32{x.FormID("A"), x.FormID("unseen"), x.FormID("b")}, 0)
		slices.Sort(got)
		if len(slices.Compact(got)) != expected || int(got[expected-1]) >= x.Len() {
			t.Errorf("window=%s: got %v, expected %d distinct IDs below %d", window, got, expected, x.Len())
		}
	}
	x := New(newHeader("a B", tagger.Settings{"words": "false"}, tagger.Resources{}))
	if got := x.AppendWindowAttributes(nil, []int32{x.FormID("a")}, 0); len(got) != 0 {
		t.Errorf("words=false: got attributes %v, expected none", got)
	}
}

func TestClusterPrefixesHaveEvenLengthsAndIncludeFullPath(t *testing.T) {
	resources := tagger.Resources{Clusters: tagger.Clusters{"cat": "01101", "dog": "011000", "Dog": "10"}}
	for _, c := range []struct{ word, lower, expected string }{
		{"Cat", "false", "01 0110 01101"},
		{"Dog", "false", "10"},
		{"Dog", "true", "01 0110 011000"},
		{"eel", "false", ""},
	} {
		x := New(newHeader("cat", tagger.Settings{"lower-clusters": c.lower}, resources))
		if got := strings.Join(slices.Collect(x.iterateClusterPrefixes(c.word)), " "); got != c.expected {
			t.Errorf("word %q, lower-clusters=%s: got %q, expected %q", c.word, c.lower, got, c.expected)
		}
	}
	x := New(newHeader("cat", tagger.Settings{"ngrams": "0"}, resources))
	cat := x.AppendWordAttributes(nil, "cat")
	dog := x.AppendWordAttributes(nil, "dog")
	if len(cat) != 4 || !slices.Equal(dog, cat[:3]) {
		t.Errorf("got %v for cat and %v for dog, expected the bias and two prefixes in common", cat, dog)
	}
}

func TestLexiconAttributesAreTagIDs(t *testing.T) {
	resources := tagger.Resources{Lexicon: dataset.Lexicon{"cat": {"noun"}, "run": {"V", "V", "noun", "other"}}}
	x := New(newHeader("cat", tagger.Settings{"ngrams": "0"}, resources))
	expected := []int32{x.biasID, 1, 2}
	if got := x.AppendWordAttributes(nil, "Run"); !slices.Equal(got, expected) {
		t.Errorf("got %v, expected %v", got, expected)
	}
}

func TestCheckSettingsRejectsEmptyFeatureSet(t *testing.T) {
	if CheckSettings(tagger.Settings{"words": "false", "ngrams": "0"}) == nil {
		t.Error("expected an error for an empty feature set")
	}
	if err := CheckSettings(tagger.Settings{"words": "false", "ngrams": "0", "clusters": "on"}); err != nil {
		t.Error(err)
	}
}
