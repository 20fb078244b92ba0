package corpus

import (
	"fmt"
	"strings"
	"testing"
)

func TestCheckReturnsWarnings(t *testing.T) {
	var lemmas strings.Builder
	for i := range 200 {
		fmt.Fprintf(&lemmas, "w%d\tl%d\n\n", i, i)
	}
	for _, test := range []struct{ name, text, expected string }{
		{"a.tsv", "a→noun\nb→NOUN\n", `differ only in case are distinct: 1 pair, such as "noun" and "NOUN"`},
		{"a.tsv", "a→N|A=1|B=2\nb→N|B=2|A=1\n", "differ only in the order of their features"},
		{"a.conllu", buildCoNLLU("1 a X _ A=1|B=2", "2 b X _ B=2|A=1", "3 c Y _ _"), "inconsistent feature order"},
		{"a.conllu", buildCoNLLU("1 a _ N _", "2 b _ _ _"), "blank (_) on 1 of 2 tokens"},
		{"a.tsv", "a→X\nb→X\n", "every word has the tag"},
		{"a.tsv", strings.Repeat("a→X\nb→Y\n", 300), "the longest with 600 at a.tsv line 1"},
		{"a.tsv", lemmas.String(), "the tag column is probably incorrect"},
		{"a.tsv", "slovo→značka\n" + strings.Repeat("a→noun\n", 99), "is a header"},
		{"a.csv", "a,X\n02-Jan,NUM\n", "a.csv line 2 may be a word that a spreadsheet has converted to a date"},
		{"a.txt", "1/2/CD and/or/CC 3/4/CD of/IN it/PRP\n", `into the word "1/2" and the tag "CD"`},
		{"a.xml", `<TEI><s><w pos="A">so</w><note>sic</note>, we <w pos="V">went</w></s></TEI>`,
			`is skipped, such as ", we"`},
		{"a.tsv", "a→NN\nb→NN\u200B\nc→ＮＮ\n", "invisible or full-width characters are distinct: 2 pairs"},
		{"a.tsv", "a→X\nb→Y\n", ""},
	} {
		c, err := readString(test.name, expandTabs(test.text), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := c.Check(); test.expected == "" && len(got) > 0 || test.expected != "" &&
			(len(got) != 1 || !strings.Contains(formatError(got[0]), test.expected)) {
			t.Errorf("got %q, expected %q", got, test.expected)
		}
	}
}
