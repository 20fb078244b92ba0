// Package textfile reads text files line by line: it decompresses and decodes
// them, bounds their lines, and reports errors with file and line.
package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tagbench/tagbench/internal/hint"
)

// Lines reads text line by line. It accepts LF, CRLF and CR as line
// terminators, and fails at a NUL byte or invalid UTF-8.
type Lines struct {
	// MaxBytes, if not 0, replaces MaxLineBytes.
	MaxBytes int
	// AllowManyFields disables MaxSeparators, for a caller that splits a line incrementally.
	AllowManyFields bool

	name   string
	source io.Reader
	file   io.Closer

	pending         []byte // An incomplete line.
	chunk           string // Complete lines that Next has not returned yet.
	hasCR           bool   // chunk contains a carriage return.
	hasInvalidBytes bool   // chunk contains a NUL byte or invalid UTF-8.
	atEOF           bool

	raw, text string // The current line, with and without its terminator.
	number    int
	err       error
}

// Open opens the file at path, which may be gzipped. An empty encoding means UTF-8.
func Open(path, encoding string) (*Lines, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	lines, err := NewLines(file, path, encoding)
	if err != nil {
		file.Close()
		return nil, err
	}
	lines.file = file
	return lines, nil
}

// NewLines decompresses and decodes r. name is the file name in errors.
func NewLines(r io.Reader, name, encoding string) (*Lines, error) {
	decompressed, err := Decompress(r)
	if err != nil {
		return nil, WrapReadError(name, err)
	}
	decoded, _, err := Decode(decompressed, encoding)
	if err != nil {
		return nil, err
	}
	return NewDecodedLines(decoded, name), nil
}

// NewDecodedLines is like NewLines, but the input must be uncompressed UTF-8.
func NewDecodedLines(r io.Reader, name string) *Lines { return &Lines{name: name, source: r} }

// Next advances to the next line. At EOF or on an error it returns false; at EOF the current line is empty.
func (l *Lines) Next() bool {
	if l.err != nil || l.chunk == "" && !l.fillChunk() {
		l.raw = ""
		l.text = ""
		return false
	}
	var end int
	if l.hasCR {
		end = strings.IndexAny(l.chunk, "\r\n")
	} else {
		end = strings.IndexByte(l.chunk, '\n')
	}
	next := end + 1
	if end < 0 {
		end = len(l.chunk)
		next = end
	} else if l.hasCR && strings.HasPrefix(l.chunk[end:], "\r\n") {
		next++
	}
	l.raw = l.chunk[:next]
	// In concatenated files, any line can start with a byte order mark.
	l.text = strings.TrimPrefix(l.chunk[:end], ByteOrderMark)
	l.chunk = l.chunk[next:]
	l.number++
	if len(l.text) > MaxSeparators {
		l.err = l.checkSize()
	}
	if l.hasInvalidBytes && l.err == nil {
		l.err = l.checkEncoding()
	}
	return l.err == nil
}

func (l *Lines) getByteLimit() int { return cmp.Or(l.MaxBytes, MaxLineBytes) }

func (l *Lines) newLengthError(line int) error {
	return Errorf(l.name, line, "line length exceeds the limit of %d MiB; write one sentence per line",
		l.getByteLimit()>>20)
}

// checkSize applies the limits to the current line before a caller splits it.
func (l *Lines) checkSize() error {
	if len(l.text) > l.getByteLimit() {
		return l.newLengthError(l.number)
	}
	if l.AllowManyFields {
		return nil
	}
	if name := findExcessSeparator(l.text); name != "" {
		return l.Errorf("line exceeds the limit of %d %s; write one sentence or row per line", MaxSeparators, name)
	}
	return nil
}

// fillChunk appends complete lines to chunk. It blocks only until one line is complete.
func (l *Lines) fillChunk() bool {
	for !l.atEOF {
		pendingBytes := len(l.pending)
		if pendingBytes > l.getByteLimit() {
			l.err = l.newLengthError(l.number + 1)
			return false
		}
		if cap(l.pending)-pendingBytes < ChunkBytes/2 {
			l.pending = append(make([]byte, 0, min(2*pendingBytes, l.getByteLimit())+ChunkBytes), l.pending...)
		}
		n, err := l.source.Read(l.pending[pendingBytes:cap(l.pending)])
		l.pending = l.pending[:pendingBytes+n]
		completeBytes := 0
		if errors.Is(err, io.EOF) {
			l.atEOF = true
			completeBytes = len(l.pending)
		} else if err != nil {
			l.err = WrapReadError(l.name, err)
			return false
		} else if last := findLastTerminator(l.pending[pendingBytes:]); last >= 0 {
			completeBytes = pendingBytes + last + 1
		}
		if completeBytes > 0 {
			l.chunk += string(l.pending[:completeBytes])
			l.pending = l.pending[:copy(l.pending, l.pending[completeBytes:])]
			if completeBytes > MaxPeekBytes {
				l.pending = bytes.Clone(l.pending) // Release the buffer of a long line.
			}
			l.hasCR = strings.IndexByte(l.chunk, '\r') >= 0
			l.hasInvalidBytes = !utf8.ValidString(l.chunk) || strings.IndexByte(l.chunk, 0) >= 0
			return true
		}
	}
	return false
}

// findLastTerminator ignores a CR at the end of data, because the next read may start with its LF.
func findLastTerminator(data []byte) int {
	if last := bytes.LastIndexByte(data, '\n'); last >= 0 {
		return last
	}
	return bytes.LastIndexByte(data[:max(len(data)-1, 0)], '\r')
}

func (l *Lines) checkEncoding() error {
	for i, r := range l.text {
		if r == 0 {
			return l.Errorf("NUL byte: the file is binary, or requires %v",
				hint.Option{Name: "encoding", Value: "utf-16le"})
		}
		if r == utf8.RuneError && !strings.HasPrefix(l.text[i:], "\uFFFD") {
			return l.Errorf("byte 0x%02X is not UTF-8; specify the encoding, such as %v for Latin-1",
				l.text[i], hint.Option{Name: "encoding", Value: "latin1"})
		}
	}
	return nil
}

// Text returns the current line without its terminator, not normalised. It is
// a substring of the read buffer, so clone any part that is retained.
func (l *Lines) Text() string { return l.text }

// RawLine returns the current line with its byte order mark and terminator.
func (l *Lines) RawLine() string { return l.raw }

// SetRaw replaces the value of Raw until the next call of Next.
func (l *Lines) SetRaw(raw string) { l.raw = raw }

// Name returns the file name that errors use.
func (l *Lines) Name() string { return l.name }

// Number returns the 1-based number of the current line.
func (l *Lines) Number() int { return l.number }

// HasBufferedLine reports whether Next can return a line without reading.
func (l *Lines) HasBufferedLine() bool { return l.chunk != "" }

// Err returns the error that stopped Next, if any.
func (l *Lines) Err() error { return l.err }

// Errorf returns an Error at the current line.
func (l *Lines) Errorf(format string, arguments ...any) error {
	return Errorf(l.name, l.number, format, arguments...)
}

// Close closes the file that Open opened.
func (l *Lines) Close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}

// Peek returns the next lines without consuming them. It stops when isComplete
// returns true, or at MaxPeekBytes or maxPeekLines.
func (l *Lines) Peek(isComplete func(head []string) bool) []string {
	var head, consumed []string
	number := l.number
	for size := 0; size < MaxPeekBytes && len(head) < maxPeekLines && !isComplete(head) && l.Next(); {
		head = append(head, l.text)
		consumed = append(consumed, l.raw)
		size += len(l.raw)
	}
	if l.chunk != "" {
		consumed = append(consumed, l.chunk)
	}
	l.chunk = strings.Join(consumed, "")
	l.number = number
	l.hasCR = strings.IndexByte(l.chunk, '\r') >= 0
	return head
}
