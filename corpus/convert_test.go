package corpus

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestWriteRoundTrip checks that every format either reproduces a corpus or rejects it.
func TestWriteRoundTrip(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom(
		strings.Split(`a a a B B e`+"\u0301"+` 1 " , ; / _ # < > & &amp; = - . | -DOCSTART-`, " ")), 1, 3)
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(pieces.Draw(t, "pieces"), rapid.SampledFrom([]string{"", "", "", " "}).Draw(t, "gap"))
	})
	writeCounts := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		var source strings.Builder
		source.WriteString("<TEI><s><w pos='N'>first</w><w pos='V'>words</w></s>")
		for range rapid.IntRange(1, 2).Draw(t, "sentences") {
			source.WriteString("<s><w pos='N'>x</w><w pos=\"" + html.EscapeString(text.Draw(t,
				"tag")) + "\">" + html.EscapeString(text.Draw(t, "word")) + "</w></s>")
		}
		c, err := readString("a.xml", source.String()+"</TEI>", Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range slices.DeleteFunc(Formats(), func(format string) bool {
			return format == "words" || format == "text"
		}) {
			var out strings.Builder
			if err := c.Write(&out, format, true); err != nil {
				if out.Len() > 0 || !strings.Contains(err.Error(), "cannot represent") {
					t.Fatalf("%s: wrote %q and failed with %v", format, out.String(), err)
				}
				continue
			}
			writeCounts[format]++
			reread, err := readString("a", out.String(), Options{Format: format})
			if err != nil || formatSentences(reread.Sentences) != formatSentences(c.Sentences) ||
				len(reread.originalWords) != len(c.originalWords) {
				t.Fatalf("%s: %q was read as %v, %v", format, out.String(), reread, err)
			}
		}
	})
	if len(writeCounts) != len(Formats())-2 {
		t.Errorf("only these formats were written: %v", writeCounts)
	}
}

func TestWrittenFormatsAreDetected(t *testing.T) {
	c, err := Read(t.Context(), Options{}, "testdata/ranges-empty-nodes.conllu")
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range Formats()[:len(Formats())-2] {
		var out strings.Builder
		if err := c.Write(&out, format, true); err != nil {
			t.Fatal(err)
		}
		if reread, err := readString("unnamed", out.String(), Options{}); err != nil ||
			formatSentences(reread.Sentences) != formatSentences(c.Sentences) {
			t.Errorf("%s: got %v, %v", format, reread, err)
		}
	}
}

func TestWriteRejectsUnrepresentableTokens(t *testing.T) {
	for _, test := range []struct{ format, line, expected string }{
		{"slash", "ház\t[/N]", `a.tsv line 2: format slash cannot represent "ház" with the tag "[/N]"`},
		{"conll2003", "New York\tNNP", "spaces separate"},
		{"csv", "=SUM(A1)\tX", "formula"},
		{"tei", "a\x01\tX", "control character"},
	} {
		c, err := readString("a.tsv", "a\tX\n"+test.line, Options{})
		if err != nil {
			t.Fatal(err)
		}
		expectError(t, c.Write(io.Discard, test.format, true), test.expected)
	}
}

func TestWriteRejectsWordWithCommentSyntax(t *testing.T) {
	c, err := readString("a.xml", "<TEI><s><w pos='N'>x</w><w pos='N'># = a</w></s></TEI>", Options{})
	if err != nil {
		t.Fatal(err)
	}
	expectError(t, c.Write(io.Discard, "tsv", true), "read as a comment")
}

func TestConvertKeepsOtherColumns(t *testing.T) {
	directory := writeFiles(t, map[string]string{
		"a.csv": "word,upos,xpos,gloss\ndog,NOUN,NN,Hund\n",
		"b.csv": "note,word,upos\nrare,cat,NOUN\n",
	})
	c, err := Read(t.Context(), Options{KeepColumns: true}, directory)
	if err != nil {
		t.Fatal(err)
	}
	for format, expected := range map[string]string{
		"csv":   "document,sentence,word,tag,gloss,note,original_xpos\n1,1,dog,NOUN,Hund,,NN\n2,2,cat,NOUN,,rare,_\n[]",
		"slash": "dog/NOUN\ncat/NOUN\n[the output contains only words and tags; omitted input columns: gloss, note]",
	} {
		var out strings.Builder
		warnings, err := c.Convert(&out, Conversion{Format: format, AllTagColumns: true, OtherColumns: true})
		if got := out.String() + fmt.Sprint(warnings); err != nil || got != expected {
			t.Errorf("%s: got %q, %v", format, got, err)
		}
	}
}
