package textfile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tagbench/tagbench/internal/hint"
)

// Error is an error at a position in an input file.
type Error struct {
	File string
	// Line is 1-based, or 0 for an error that concerns the whole file.
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s: line %d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an Error at line of file. The arguments may include hint.Option values.
func Errorf(file string, line int, format string, arguments ...any) error {
	return &Error{File: file, Line: line, Err: hint.Errorf(format, arguments...)}
}

// WrapReadError returns the I/O error err as an Error of file.
func WrapReadError(file string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return Errorf(file, 0, "truncated compressed file; copy or download it again")
	}
	if pathError, ok := errors.AsType[*os.PathError](err); ok {
		err = pathError.Err // Error already prints the path.
	}
	return &Error{File: file, Err: err}
}

// FormatCount returns count and noun, as in "1 field" or "2 fields".
func FormatCount(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// TruncateText limits input text that is quoted in a message to about 40 bytes.
func TruncateText(text string) string {
	const maxBytes = 40
	for offset := range text {
		if offset >= maxBytes {
			return text[:offset] + "…"
		}
	}
	return text
}
