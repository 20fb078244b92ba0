package format

import (
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/internal/textfile"
)

// scanString returns the words of each line of text, joined with "|". Arrows in text are tabs.
func scanString(text, formatName string) (lines []string, err error) {
	source := strings.NewReader(strings.ReplaceAll(text, "→", "\t"))
	err = ScanUnlabelled(textfile.NewDecodedLines(source, "a"), formatName, func(words []string) bool {
		lines = append(lines, strings.Join(words, "|"))
		return true
	})
	return lines, err
}

func TestScanUnlabelledDetectsFormat(t *testing.T) {
	for text, expected := range map[string]string{
		"a  b.\r\n\n1\u00a02→e\u0301":          "a|b. 1\u00a02|é ",
		"1→“Well...” (it's 3.5).\n\n22→¿Sí?\n": "“|Well|...|”|(|it's|3.5|)|. ¿|Sí|? ",
		"1→a\n2→b\nc\n":                        "a b line 3: missing Leipzig sentence number",
		"1→a→_→X→_→_→_→_→_→_\n":                "got a tagged corpus",
		"a→X\nb→Y\n":                           "got a tagged corpus",
		"a/X b/Y\n":                            "got a tagged corpus",
		"<s>\na\n</s>\n":                       "got a tagged corpus",
		"1→«\u00a0Oui\u202f!\u00a0»\n":         "«|Oui|!|» ",
		"1→\"Go, now.\"\n2→a, b\n":             `"|Go|,|now|.|" a|,|b `,
		"1→\"Go.\"\n2→a \"b\"\n":               `"|Go|.|" a|"|b|" `,
		"1,000 came .\n2,5 left .\n":           "1,000|came|. 2,5|left|. ",
		"1.1→U.S. a\n1.2→b c\n":                "1.1|U.S.|a 1.2|b|c ",
		"1→\"Go, now.\"\n2→Fine.\n":            `"|Go|,|now|.|" Fine|. `,
		"1 000→a b.\n1 001→c d\n":              "a|b|. c|d ",
		"1→a b→2020\n2→c d→2021\n":             "got numbered lines with more",
		"1,a b,x\n2,c d,y\n":                   "got numbered lines with more",
		"1 , a b\n2 , c\n":                     "1|,|a|b 2|,|c ",
		"id,text\n1,a b\n2,c d\n":              "line 1: missing Leipzig sentence number",
		"a\nb\xFF\n":                           "line 2: byte 0xFF",
	} {
		lines, err := scanString(text, "")
		got := strings.Join(append(lines, ""), " ")
		if err != nil {
			got += strings.TrimPrefix(err.Error(), "a: ")
		}
		if !strings.HasPrefix(got, expected) {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
}

func TestScanLeipzigSpreadsheetExports(t *testing.T) {
	for name, text := range map[string]string{
		"published":    "1→Yes, so.\n2→\"No\" it is.\n1000→Fine.\n",
		"tabs":         "1→Yes, so.\r\n2→\"\"\"No\"\" it is.\"\r\n1000→Fine.\r\n",
		"Excel's tabs": "1→\"Yes, so.\"\n2→\"\"\"No\"\" it is.\"\n\"1,000\"→Fine.\n",
		"all quoted":   "\"1\"→\"Yes, so.\"\n\"2\"→\"\"\"No\"\" it is.\"\n\"1000\"→\"Fine.\"\n",
		"commas":       "1.0,\"Yes, so.\",\n,,\n2.0,\"\"\"No\"\" it is.\",\n1.00E+03,Fine.,\n",
		"semicolons":   ";1,0;Yes, so.\n;2,0;\"\"\"No\"\" it is.\"\n;1.000,0;Fine.\n",
	} {
		got, err := scanString(text, "")
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if expected := `Yes|,|so|. "|No|"|it|is|. Fine|.`; strings.Join(got, " ") != expected {
			t.Errorf("%s: got %q, expected %s", name, got, expected)
		}
	}
}

func TestScanUnlabelledEnforcesLimits(t *testing.T) {
	for _, test := range []struct{ formatName, text, expected string }{
		{"leipzig", "1→a b\n2→" + strings.Repeat(".!", 1<<20), "line 2: line length exceeds the limit of 1 MiB"},
		{"text", strings.Repeat("a", 2<<20), "line 1: token length exceeds the limit of 1 MiB"},
	} {
		if _, err := scanString(test.text, test.formatName); err == nil ||
			!strings.Contains(err.Error(), test.expected) {
			t.Errorf("got error %v, expected substring %q", err, test.expected)
		}
	}
}

func TestSingleLineTextIsYieldedInParts(t *testing.T) {
	parts, err := scanString(strings.Repeat("a ", 260_000), "")
	var lengths []int
	for _, part := range parts {
		lengths = append(lengths, strings.Count(part, "|")+1)
	}
	if err != nil || !slices.Equal(lengths, []int{100_000, 100_000, 60_000}) {
		t.Errorf("got parts of %v tokens, %v", lengths, err)
	}
}
