package format

import (
	"bytes"
	"fmt"
	"io"

	"github.com/tagbench/tagbench/internal/textfile"
)

const maxXMLDepth = 200

var errXMLTokenSize = fmt.Errorf(
	"an XML tag or text node exceeds the limit of %d MiB or %d attributes; the file may be corrupt",
	textfile.MaxLineBytes>>20, textfile.MaxSeparators)

// xmlLimiter fails with errXMLTokenSize if the data read between two calls of resetCounts
// exceeds the limits. encoding/xml buffers each whole token and has no limit of its own.
type xmlLimiter struct {
	source                    io.Reader
	byteCount, attributeCount int
}

func (l *xmlLimiter) resetCounts() {
	l.byteCount = 0
	l.attributeCount = 0
}

// countData counts data as part of the current token.
func (l *xmlLimiter) countData(data []byte) error {
	l.byteCount += len(data)
	l.attributeCount += bytes.Count(data, []byte("="))
	if l.byteCount > textfile.MaxLineBytes || l.attributeCount > textfile.MaxSeparators {
		return errXMLTokenSize
	}
	return nil
}

func (l *xmlLimiter) Read(buffer []byte) (int, error) {
	n, err := l.source.Read(buffer)
	if err := l.countData(buffer[:n]); err != nil {
		return 0, err
	}
	return n, err
}
