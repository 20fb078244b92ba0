package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ByteOrderMark is U+FEFF in UTF-8.
const ByteOrderMark = "\uFEFF"

// Decompress returns the bytes of r, decompressed if they have the gzip signature.
func Decompress(r io.Reader) (*bufio.Reader, error) {
	buffered := bufio.NewReaderSize(r, ChunkBytes)
	if signature, _ := buffered.Peek(2); string(signature) != "\x1f\x8b" {
		if prefix, _ := buffered.Peek(buffered.Buffered()); hasUnsupportedCompression(prefix) {
			return nil, errors.New("unsupported compression, expected gzip; decompress the file first")
		}
		return buffered, nil
	}
	decompressed, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, err
	}
	return bufio.NewReaderSize(decompressed, ChunkBytes), nil
}

// hasUnsupportedCompression recognises xz, zstd and bzip2, which would otherwise be reported as encoding errors.
func hasUnsupportedCompression(prefix []byte) bool {
	return bytes.HasPrefix(prefix, []byte("\xFD7zXZ\x00")) || bytes.HasPrefix(prefix, []byte("\x28\xB5\x2F\xFD")) ||
		bytes.HasPrefix(prefix, []byte("BZh")) && len(prefix) >= 10 && string(prefix[4:10]) == "1AY&SY"
}

// SplitName returns the stem and the lower-case extension of path, ignoring ".gz".
func SplitName(path string) (stem, extension string) {
	name := filepath.Base(path)
	extension = filepath.Ext(name)
	if strings.EqualFold(extension, ".gz") {
		name = strings.TrimSuffix(name, extension)
		extension = filepath.Ext(name)
	}
	if extension == name {
		return name, ""
	}
	return strings.TrimSuffix(name, extension), strings.ToLower(extension)
}

// FindEncoding returns the encoding with the given name. UTF-8 maps to
// encoding.Nop, so that an invalid byte is reported rather than replaced.
func FindEncoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return encoding.Nop, nil
	}
	found, err := htmlindex.Get(strings.Replace(strings.ToLower(name), "latin-", "latin", 1))
	if err != nil {
		return nil, fmt.Errorf(
			"unknown encoding %q; expected a name such as utf-8, latin1, iso-8859-2, windows-1251 or utf-16le", name)
	}
	if found == unicode.UTF8 {
		return encoding.Nop, nil
	}
	return found, nil
}

// Decode returns r as UTF-8, and the encoding that reproduces its bytes. A byte order mark overrides encodingName.
func Decode(r *bufio.Reader, encodingName string) (io.Reader, encoding.Encoding, error) {
	sourceEncoding, err := FindEncoding(encodingName)
	if err != nil {
		return nil, nil, err
	}
	decoded := transform.NewReader(r, unicode.BOMOverride(sourceEncoding.NewDecoder()))
	prefix, _ := r.Peek(2)
	switch string(prefix) {
	case "\xFF\xFE":
		sourceEncoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case "\xFE\xFF":
		sourceEncoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case ByteOrderMark[:2]:
		if mark, _ := r.Peek(3); string(mark) == ByteOrderMark {
			sourceEncoding = unicode.UTF8BOM
		}
	}
	return decoded, sourceEncoding, nil
}
