package corpus

import (
	"archive/zip"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/tagset"
)

func measureAllocatedBytes(run func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestOversizedInputIsRejectedInBoundedMemory(t *testing.T) {
	const mebibyte = 1 << 20
	for _, test := range []struct{ name, text, expected string }{
		{"tabs.tsv", "a" + strings.Repeat("\t", 2*mebibyte) + "X\n", "line 1: line exceeds the limit of 250000 tabs"},
		{"commas.csv", "a,X\n" + strings.Repeat("a,", mebibyte), "line 2: line exceeds the limit of 250000 commas"},
		{"words.txt", strings.Repeat("a/X ", mebibyte), "line 1: line exceeds the limit of 250000 spaces"},
		{"long.tsv", strings.Repeat("a", 17*mebibyte), "line 1: line length exceeds the limit of 16 MiB"},
		{"attributes.xml", "<TEI>\n<w " + strings.Repeat(`a="" `, 2*mebibyte) + "/></TEI>",
			"line 2: an XML tag or text node exceeds the limit"},
		{"word.xml", "<TEI><w pos='X'>" + strings.Repeat("a ", mebibyte) + "</w></TEI>",
			"line 1: word or tag length exceeds the limit"},
	} {
		var err error
		allocated := measureAllocatedBytes(func() { _, err = readString(test.name, test.text, Options{}) })
		expectError(t, err, test.expected)
		if allocated > 12*len(test.text) {
			t.Errorf("%s: allocated %d bytes for %d bytes of input", test.name, allocated, len(test.text))
		}
	}
}

func TestLongSentencesAreTagged(t *testing.T) {
	const tokenCount = 100_000
	for format, token := range map[string]string{"": "dog\n", "text": "dog "} {
		got, err := retagString("a", strings.Repeat(token, tokenCount), Options{Format: format},
			newConstantTagging(tagset.LayerTag, "T"))
		if taggedCount := strings.Count(got, "dog\tT\n"); err != nil || taggedCount != tokenCount {
			t.Errorf("format %q: tagged %d tokens, %v", format, taggedCount, err)
		}
	}
}

func TestOversizedWorkbookIsRejected(t *testing.T) {
	var sparseRows strings.Builder
	for row := range 100 {
		fmt.Fprintf(&sparseRows, `<row><c r="XFD%d"/></row>`, row+1)
	}
	for _, test := range []struct{ part, content, expected string }{
		{"xl/worksheets/sheet1.xml", sparseRows.String(), "at cell XFD62"},
		{"xl/styles.xml", strings.Repeat("<xf/>", 1_000_001), "exceeds the limit of 1000000 XML elements"},
		{"xl/sharedStrings.xml", strings.Repeat("a", 17<<20), "an XML tag or text node exceeds the limit"},
	} {
		var file strings.Builder
		archive := zip.NewWriter(&file)
		part, _ := archive.Create(test.part)
		_, _ = part.Write([]byte(test.content))
		_ = archive.Close()
		_, err := readString("a.xlsx", file.String(), Options{})
		expectError(t, err, test.part, test.expected)
	}
}
