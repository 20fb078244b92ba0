package format

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tagbench/tagbench/internal/textfile"
)

// The limits on a workbook. excelize allocates about 200 bytes for each element
// that it parses, and for each empty cell to the left of a stored one.
const (
	maxWorkbookBytes = 2 << 30
	// maxEditedWorkbookBytes is lower because editing a sheet loads all of it.
	maxEditedWorkbookBytes = 256 << 20
	// maxMetadataElements applies to each part that excelize parses on opening.
	maxMetadataElements = 1_000_000
	// The limit on the empty cells of a sheet is maxEmptyCells + emptyCellsPerCell × (stored cell count).
	maxEmptyCells     = 1_000_000
	emptyCellsPerCell = 8
)

// checkWorkbookSize returns the uncompressed size of archive, or fails if
// excelize would allocate far more memory than that size to load it.
func checkWorkbookSize(archive *zip.Reader) (size uint64, err error) {
	for _, part := range archive.File {
		if part.UncompressedSize64 > maxWorkbookBytes-size {
			return 0, fmt.Errorf("uncompressed workbook size exceeds the limit of %d GiB", maxWorkbookBytes>>30)
		}
		size += part.UncompressedSize64
	}
	for _, part := range archive.File {
		if extension := path.Ext(part.Name); extension != ".xml" && extension != ".rels" {
			continue
		}
		if err := checkPartSize(part); err != nil {
			return 0, fmt.Errorf("%s: %w", part.Name, err)
		}
	}
	return size, nil
}

func checkPartSize(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	name := strings.ToLower(part.Name)
	isSheet := strings.Contains(name, "worksheets/")
	isMetadata := strings.HasSuffix(name, ".rels") || strings.Contains(name, "theme") ||
		strings.HasSuffix(name, "styles.xml") || strings.HasSuffix(name, "workbook.xml")
	var limiter xmlLimiter
	var cells cellCounter
	elementCount := 0
	for reader := bufio.NewReaderSize(content, textfile.ChunkBytes); ; {
		markup, err := reader.ReadSlice('<')
		if err := limiter.countData(markup); err != nil {
			return err
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		limiter.resetCounts()
		if markup[0] != '/' {
			elementCount++
		}
		if isMetadata && elementCount > maxMetadataElements {
			return fmt.Errorf("workbook part exceeds the limit of %d XML elements", maxMetadataElements)
		}
		if isSheet {
			if err := cells.countMarkup(markup); err != nil {
				return err
			}
		}
	}
}

// cellCounter counts the stored cells of a sheet and the empty ones between them.
type cellCounter struct {
	storedCount, emptyCount, lastColumn int
}

// countMarkup counts the element in markup, the text after a "<" in the sheet's XML.
func (c *cellCounter) countMarkup(markup []byte) error {
	if bytes.HasPrefix(markup, []byte("row")) {
		c.lastColumn = 0
	}
	if !bytes.HasPrefix(markup, []byte("c ")) {
		return nil
	}
	_, reference, _ := bytes.Cut(markup, []byte(` r="`))
	reference, _, _ = bytes.Cut(reference, []byte(`"`))
	column, err := excelize.ColumnNameToNumber(string(bytes.TrimRight(reference, "0123456789")))
	if err != nil {
		column = c.lastColumn + 1 // The cell reference attribute is optional.
	}
	c.storedCount++
	c.emptyCount += max(column-c.lastColumn-1, 0)
	c.lastColumn = column
	if c.emptyCount > maxEmptyCells+emptyCellsPerCell*c.storedCount {
		return fmt.Errorf("at cell %s, the sheet exceeds the limit of %d empty cells to the left of stored ones",
			textfile.TruncateText(string(reference)), maxEmptyCells)
	}
	return nil
}
