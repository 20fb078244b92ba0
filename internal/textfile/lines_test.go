package textfile

import (
	"strings"
	"testing"
)

// infiniteReader never returns a line terminator or EOF.
type infiniteReader struct{}

func (infiniteReader) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestUnterminatedLineExceedsLengthLimit(t *testing.T) {
	lines := NewDecodedLines(infiniteReader{}, "a")
	if lines.Next() {
		t.Fatal("Next() = true, expected false")
	}
	const expected = "line 1: line length exceeds the limit"
	if err := lines.Err(); err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got error %v, expected %q", err, expected)
	}
}

// FuzzLinesPreserveInput checks that the raw lines concatenate to the input.
func FuzzLinesPreserveInput(f *testing.F) {
	f.Add("1\t“Well...” (it).\r\n2\tb\r")
	f.Add("\uFEFFa\n\n\uFEFFb")
	f.Fuzz(func(t *testing.T, text string) {
		var concatenated strings.Builder
		lines := NewDecodedLines(strings.NewReader(text), "a")
		for lines.Next() {
			concatenated.WriteString(lines.RawLine())
		}
		if lines.Err() == nil && concatenated.String() != text {
			t.Fatalf("got %q, expected %q", concatenated.String(), text)
		}
	})
}
