package corpus

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// fuzzFormats checks that any readable input can be checked, written and
// retagged, and that retagging preserves the words.
func fuzzFormats(f *testing.F, formats ...string) {
	for _, test := range formatCases {
		if c, err := readString(test.name, expandTabs(test.text), test.options); err == nil {
			if i := slices.Index(formats, c.Files[0].Format); i >= 0 || formats[0] == "" {
				f.Add(expandTabs(test.text), uint8(max(i, 0)))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string, formatIndex uint8) {
		options := Options{Format: formats[int(formatIndex)%len(formats)]}
		tagged, retagErr := retagString("a", text, options, newConstantTagging(tagset.LayerXPOS, "T"))
		for _, outputName := range []string{"x.tsv", "x.csv", "x.conllu", "x.vrt", "x.xml"} {
			_, _ = RetagAs(t.Context(), io.Discard, outputName, strings.NewReader(text), "a", options,
				newConstantTagging(tagset.LayerFeats, "X|A=1"))
		}
		options.KeepColumns = true
		c, err := readString("a", text, options)
		if err != nil {
			return
		}
		for _, sentence := range c.Sentences {
			if len(sentence.Words) == 0 || len(sentence.Words) != len(sentence.Tags) ||
				slices.Contains(sentence.Words, "") || slices.Contains(sentence.Tags, "") {
				t.Fatalf("got the sentence %v", sentence)
			}
		}
		c.Check()
		for _, parts := range tagset.Decompose(c.Tags()) {
			if parts.POS == "" {
				t.Fatalf("a tag of %q has no part of speech", c.Tags())
			}
		}
		if to := Formats()[int(formatIndex)%len(Formats())]; to != "xlsx" {
			_, _ = c.Convert(io.Discard, Conversion{Format: to, AllTagColumns: true, OtherColumns: true})
		}
		// Delimited formats are excluded: their columns are inferred from the tags, which retagging replaces.
		if slices.Contains([]string{"conllu", "conllx", "slash", "underscore"}, options.Format) && retagErr == nil &&
			!strings.ContainsAny(text, ".!?\x1f") {
			options.Layer = tagset.LayerXPOS
			if reread, err := readString("a", tagged, options); err == nil &&
				!slices.Equal(slices.Concat(dataset.ListWords(reread.Sentences)...),
					slices.Concat(dataset.ListWords(c.Sentences)...)) {
				t.Fatalf("retagged as %q", tagged)
			}
		}
	})
}

func FuzzDetection(f *testing.F) { fuzzFormats(f, "") }
func FuzzCoNLL(f *testing.F)     { fuzzFormats(f, "conllu", "conllx", "conll2009") }
func FuzzDelimited(f *testing.F) { fuzzFormats(f, "tsv", "csv", "conll2003", "words") }
func FuzzInline(f *testing.F)    { fuzzFormats(f, "slash", "underscore", "text") }
func FuzzVertical(f *testing.F)  { fuzzFormats(f, "vertical") }
func FuzzXML(f *testing.F)       { fuzzFormats(f, "tei", "tiger") }

func FuzzUnlabelledText(f *testing.F) {
	f.Add("1\t“Well...” (it).\r\n2\tb\r")
	f.Add("1.0,\"a \"\"b\"\"\",\n2.0,c\n")
	f.Add("saw\tsee\tVERB\tVBD\tTense=Past\nNN\tNOUN\n")
	f.Fuzz(func(t *testing.T, text string) {
		lines := textfile.NewDecodedLines(strings.NewReader(text), "a")
		_ = format.ScanUnlabelled(lines, "", func(words []string) bool {
			if slices.Contains(words, "") {
				t.Fatalf("got the words %q", words)
			}
			return true
		})
	})
}
