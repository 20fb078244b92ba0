package corpus

import (
	"strings"
	"testing"

	"github.com/tagbench/tagbench/tagset"
)

func TestTextWithOneWordLinesIsDetected(t *testing.T) {
	const sentence = "The kettle whistles .\n"
	const tagged = "The→T\nkettle→T\nwhistles→T\n.→T\n\n"
	for text, expected := range map[string]string{
		"Chapter\n\nOne\n\n" + sentence: "Chapter→T\n\nOne→T\n\n" + tagged,
		"Yes\nNo\nWhy\n" + sentence + "Thank you\n": "Yes→T\n\nNo→T\n\nWhy→T\n\n" + tagged +
			"Thank→T\nyou→T\n\n",
		strings.Repeat("Yes\n\n", 400) + sentence + "No\nSo\n": strings.Repeat("Yes→T\n\n", 400) +
			tagged + "No→T\n\nSo→T\n\n",
	} {
		got, err := retagString("a.txt", text, Options{}, newConstantTagging(tagset.LayerTag, "T"))
		if err != nil || got != expandTabs(expected) {
			t.Errorf("%.40q: got %q, %v", text, got, err)
		}
	}
}

func TestAmbiguousLineIsRejected(t *testing.T) {
	for _, test := range []struct{ name, text, position, remedy string }{
		{"a.txt", "Yes\nNo\nThank you\n", "a.txt: line 3", "--format text"},
		{"a.txt", "Chapter\n\nOne\n\nIt whistles loudly.\n", "a.txt: line 5", "--format words"},
		{"a.txt", strings.Repeat("Yes\n", 400) + "It whistles .\n", "a.txt: line 401", "--format text"},
		{"a.txt", "It\nrains\n.\n\nIt whistles .\n", "a.txt: line 5", "--format text"},
		{"a.csv", "Yes\nNo\nIt whistles .\n", "a.csv: line 3", "--word-column 1"},
		{"a.csv", "id,word\n1,Yes\n2,It whistles .\n", "a.csv: line 3", "--word-column 2"},
		{"a.csv", "word,speaker\nYes,A\nThe kettle whistles all day long.,B\n", "a.csv: line 3", "--word-column 1"},
		{"a.vrt", "<s>\nYes\nIt whistles .\n</s>\n", "a.vrt: line 3", "--word-column 1"},
	} {
		_, err := retagString(test.name, test.text, Options{}, newConstantTagging(tagset.LayerTag, "T"))
		expectError(t, err, test.position, "may be a sentence or one word", test.remedy)
	}
}

func TestWordsWithSpacesAreNotSplit(t *testing.T) {
	tagging := newConstantTagging(tagset.LayerTag, "T")
	tagging.IsKnownWord = func(word string) bool { return word == "Hà Nội" }
	for _, test := range []struct{ format, text string }{
		{"", "in\nNew York\n.\n"},
		{"", "about\n10 000\npeople\n"},
		{"", "ở\nHà Nội\nđó\n"},
		{"words", "Yes\nIt whistles .\n"},
	} {
		got, err := retagString("a.txt", test.text, Options{Format: test.format}, tagging)
		if expected := strings.ReplaceAll(test.text, "\n", "\tT\n"); err != nil || got != expected {
			t.Errorf("got %q, %v; expected %q", got, err, expected)
		}
	}
}
