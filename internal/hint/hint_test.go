package hint

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestFormatReplacesOnlyOptionArguments(t *testing.T) {
	inner := Errorf("word %q: %w; use %v", "option format", io.EOF, Option{"format", "text"})
	err := errors.Join(fmt.Errorf("a.tsv: %w", inner), Errorf("%w or %v", inner, Option{Name: "sheet"}))
	const message = `word "option format": EOF; use [format text]`
	expected := "a.tsv: " + message + "\n" + message + " or [sheet ]"
	actual := FormatError(err, func(o Option) string { return "[" + o.Name + " " + o.Value + "]" })
	if actual != expected {
		t.Errorf("Format returned %q, expected %q", actual, expected)
	}
	if !errors.Is(err, io.EOF) || inner.Error() != `word "option format": EOF; use option format=text` {
		t.Errorf("error = %q, expected the Go API option syntax and a wrapped io.EOF", inner)
	}
}
