package textfile

import "strings"

// The limits on input lines. Real corpora are far below them.
const (
	MaxLineBytes = 16 << 20
	// MaxSeparators bounds the fields of a line: each takes 16 bytes or more once split.
	MaxSeparators = 250_000
)

// The limits on the lines that Lines.Peek returns.
const (
	MaxPeekBytes = 1 << 20
	maxPeekLines = 100_000
)

// ChunkBytes is the size of read buffers.
const ChunkBytes = 64 << 10

// SeparatorNames maps each field separator to its name in messages.
var SeparatorNames = map[byte]string{'\t': "tab", ',': "comma", ';': "semicolon", ' ': "space"}

// findExcessSeparator returns the plural name of a separator that occurs more
// than MaxSeparators times in line, or "".
func findExcessSeparator(line string) string {
	for _, separator := range []byte("\t ,;") {
		if strings.Count(line, string(separator)) > MaxSeparators {
			return SeparatorNames[separator] + "s"
		}
	}
	return ""
}
