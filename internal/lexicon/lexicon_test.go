package lexicon

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

func TestReadParsesHunPosAndUDPipeLexicons(t *testing.T) {
	const udpipe = "saw→see→VERB→VBD→Tense=Past|Mood=Ind\nsaw→saw→NOUN→NN→_\nthe→the→DET→DT→\n"
	for _, test := range []struct{ text, layer, expected string }{
		{"saw→VBD→NN→\r\n\ne\u0301→X\nsaw→VB→NN\n", tagset.LayerTag, "map[saw:[VBD NN VB] é:[X]]"},
		{"a→A→B→C→D\n", tagset.LayerTag, "map[a:[A B C D]]"},
		{udpipe, tagset.LayerFeats, "map[saw:[VERB|Mood=Ind|Tense=Past NOUN] the:[DET]]"},
		{"\",\"→PUNCT\n\"\"\"\"→PUNCT\na→X\n\"→Q\n", tagset.LayerTag, "map[\":[PUNCT Q] ,:[PUNCT] a:[X]]"},
		{"\"a\"→\"a\"→\"DET\"→\"DT\"→\"_\"\n", tagset.LayerXPOS, "map[a:[DT]]"},
		{udpipe, tagset.LayerXPOS, "map[saw:[VBD NN] the:[DT]]"},
	} {
		if lexicon, err := Read(writeFile(t, test.text), "", test.layer,
			nil); fmt.Sprint(lexicon) != test.expected {
			t.Errorf("got %v, %v; expected %s", lexicon, err, test.expected)
		}
	}
	lexicon, _ := Read(writeFile(t, udpipe), "", tagset.LayerUPOS, func(word string) bool {
		return word == "saw"
	})
	coverage := MeasureCoverage(lexicon,
		[]dataset.Sentence{{Words: []string{"the", "Saw", "saw", "saw"}, Tags: []string{"DET", "NOUN", "NN", "NN"}}})
	if coverage != (Coverage{Tokens: 4, Listed: 3, Matched: 1}) ||
		!strings.Contains(fmt.Sprint(coverage.Check()), "may differ from the corpus tagset") {
		t.Errorf("got %+v", coverage)
	}
	lexicon, _ = Read(writeFile(t, "the→the→DET\ndogs→dog→NOUN\n"), "", tagset.LayerTag, nil)
	if got := MeasureCoverage(lexicon, []dataset.Sentence{{Words: []string{"The", "dogs"},
		Tags: []string{"DET", "NOUN"}}}).Check(); !strings.Contains(fmt.Sprint(got), "which indicates lemmas") {
		t.Errorf("got the warnings %q", got)
	}
	_, err := Read(writeFile(t, "a→X\nb X\n"), "", tagset.LayerTag, nil)
	expectError(t, err, `line 2: "b X" has no tags`)
}

func TestReadTagMap(t *testing.T) {
	if got, err := ReadTagMap(writeFile(t, "# Penn to universal\nNN→NOUN\r\n\n#→.\nVB  VERB\n"),
		""); fmt.Sprint(got) != "map[#:. NN:NOUN VB:VERB]" {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := ReadTagMap(writeFile(t, "NN→NOUN\nNN→VERB\n"), "")
	expectError(t, err, `line 2: "NN" is mapped to both`)
}

func TestReadRejectsLineWithTooManyTabs(t *testing.T) {
	_, err := Read(writeFile(t, strings.Repeat("a\t", 300_000)), "", tagset.LayerXPOS, nil)
	expectError(t, err, "line 1: line exceeds the limit of 250000 tabs")
}

func FuzzParsers(f *testing.F) {
	f.Add("1\t“Well...” (it).\r\n2\tb\r")
	f.Add("1.0,\"a \"\"b\"\"\",\n2.0,c\n")
	f.Add("saw\tsee\tVERB\tVBD\tTense=Past\nNN\tNOUN\n")
	f.Fuzz(func(_ *testing.T, text string) {
		openLines := func() *textfile.Lines { return textfile.NewDecodedLines(strings.NewReader(text), "a") }
		_, _ = parseLexicon(openLines(), tagset.Layer{UPOS: true, Feats: true}, nil)
		_, _ = parseTagMap(openLines())
	})
}

// writeFile writes text, with a tab for each arrow, to a temporary file and returns its path.
func writeFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	testutil.RequireNoError(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "→", "\t")), 0o666))
	return path
}

func expectError(t *testing.T, err error, substring string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), substring) {
		t.Errorf("got error %v, expected substring %q", err, substring)
	}
}
