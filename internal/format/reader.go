package format

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// Config specifies how to parse a file.
type Config struct {
	// Format is a format name, or empty for detection.
	Format string
	// Encoding is the character encoding. Empty means UTF-8.
	Encoding string
	// Sheet selects the sheet of a workbook.
	Sheet string
	// Query selects the tag columns or XML attributes.
	table.Query
	// RequireTags makes a token without a tag an error. If it is false, a word
	// cell that may contain a sentence is an error.
	RequireTags bool
	// IsKnownWord, if set, exempts a word from the wordGuard check.
	IsKnownWord func(word string) bool
	// Incremental ends detection after the first sentence if more input would block.
	Incremental bool
}

// Token is a word, not normalised, with its annotation.
type Token struct {
	Word string
	tagset.Annotation
	Line int
	// OtherCells contains a cell for each of Reader.OtherNames. It is stale if there are no such names.
	OtherCells []string
}

// Segment is a range of source text: a line with its terminator, an XML start tag, or the text between start tags.
type Segment struct {
	Text       string
	tokenCount int
	line       int
}

// splitLine splits a line into its byte order mark, its content and its terminator.
func (s Segment) splitLine() (mark, content, terminator string) {
	unterminated := strings.TrimSuffix(strings.TrimSuffix(s.Text, "\n"), "\r")
	content = strings.TrimPrefix(unterminated, textfile.ByteOrderMark)
	return unterminated[:len(unterminated)-len(content)], content, s.Text[len(unterminated):]
}

// Sentence contains the tokens of a sentence and, if source retention is
// enabled, the source text since the previous sentence.
// Tokens may be empty.
type Sentence struct {
	Tokens         []Token
	Source         []Segment
	StartsDocument bool
}

// parser parses a whole file, and reports its content with Reader.addToken, endSentence and startDocument.
type parser interface {
	parseFile() error
}

// Reader yields the sentences of one file.
type Reader struct {
	name, extension string
	config          Config
	format          *Format
	// encoding converts decoded text back to the bytes of the file.
	encoding encoding.Encoding
	parser   parser
	// rows is set if the format has one token per row.
	rows *rowParser
	// release, if set, frees the resources of parser.
	release func()

	keepsLines    bool
	otherNames    []string
	hasUPOSColumn bool
	linkedFile    string
	warnings      []error

	yield    func(*Sentence) error
	sentence Sentence
}

// NewReader detects the format of source. name is the file name for detection and errors.
// The caller must close the Reader.
func NewReader(source io.Reader, name string, config Config) (*Reader, error) {
	r := &Reader{name: name, config: config}
	_, r.extension = textfile.SplitName(name)
	var err error
	if config.Format != "" {
		if r.format, err = Lookup(config.Format); err != nil {
			return nil, err
		}
	}
	if r.parser, err = r.openParser(source); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// openParser tries the binary, stream and line-based formats, in that order.
func (r *Reader) openParser(source io.Reader) (parser, error) {
	data, err := textfile.Decompress(source)
	if err != nil {
		return nil, textfile.WrapReadError(r.name, err)
	}
	bySignature, err := detectBinaryFormat(data)
	if err != nil {
		return nil, r.wrapError(0, err)
	}
	if f := cmp.Or(bySignature, r.format, findByExtension(r.extension)); f != nil && f.binary != nil {
		r.format = f
		return f.binary.open(r, data)
	}

	var decoded io.Reader
	if decoded, r.encoding, err = textfile.Decode(data, r.config.Encoding); err != nil {
		return nil, err
	}
	text := bufio.NewReaderSize(decoded, textfile.ChunkBytes)
	if r.format == nil {
		r.format = detectStreamFormat(text, r.extension)
	}
	if r.format != nil && r.format.stream != nil {
		return r.format.stream.open(r, text)
	}

	lines := textfile.NewDecodedLines(text, r.name)
	var head []string
	if r.format == nil || !r.format.lines.ignoresHead {
		if head, err = peekHead(lines, r.config.Incremental); err != nil {
			return nil, err
		}
	}
	if r.format == nil {
		if r.format, err = detectLineFormat(newSample(r, head)); err != nil {
			return nil, r.wrapError(0, err)
		}
	}
	lineParser, err := r.format.lines.open(r, head)
	return &lineScanner{reader: r, lines: lines, parser: lineParser}, err
}

// Close frees the resources of the parser. It does not close the source.
func (r *Reader) Close() {
	if r.release != nil {
		r.release()
	}
}

// Format returns the format of the file. A detected word list can change to text during Scan.
func (r *Reader) Format() *Format { return r.format }

// HasUPOSColumn reports whether the format defines a UPOS column, even if it is blank.
func (r *Reader) HasUPOSColumn() bool { return r.hasUPOSColumn }

// LinkedFile returns the first file that this one includes, or "".
func (r *Reader) LinkedFile() string { return r.linkedFile }

// Warnings returns the warnings of parsing so far.
func (r *Reader) Warnings() []error { return r.warnings }

// KeepLines makes Scan fill Sentence.Source for a line-based format.
func (r *Reader) KeepLines() { r.keepsLines = true }

// ListTagColumns identifies the columns or XML attribute from which the part of speech is read.
func (r *Reader) ListTagColumns() []string {
	if r.rows == nil {
		return []string{r.config.Selectors.Tag}
	}
	var numbers []string
	for _, column := range []int{r.rows.UPOS, r.rows.XPOS} {
		if column != table.Absent {
			numbers = append(numbers, strconv.Itoa(column+1))
		}
	}
	return numbers
}

// Scan parses the file and calls yield with each sentence, which is valid only during the call.
func (r *Reader) Scan(yield func(*Sentence) error) error {
	r.yield = yield
	if err := r.parser.parseFile(); err != nil {
		return err
	}
	return r.endSentence()
}

func (r *Reader) addToken(word string, annotation tagset.Annotation, line int) error {
	if max(len(word), len(annotation.UPOS), len(annotation.XPOS), len(annotation.Feats)) > MaxWordBytes {
		return r.newWordLengthError(line)
	}
	count := len(r.sentence.Tokens)
	if count == MaxSentenceTokens {
		return r.newSentenceLengthError(r.sentence.Tokens[0].Line)
	}
	// Assigning the fields in place is measurably faster than appending a copy.
	r.sentence.Tokens = slices.Grow(r.sentence.Tokens, 1)[:count+1]
	token := &r.sentence.Tokens[count]
	token.Word = word
	token.UPOS = annotation.UPOS
	token.XPOS = annotation.XPOS
	token.Feats = annotation.Feats
	token.Line = line
	return nil
}

func (r *Reader) endSentence() error {
	err := r.yield(&r.sentence)
	r.sentence = Sentence{Tokens: r.sentence.Tokens[:0], Source: r.sentence.Source[:0]}
	return err
}

// startDocument ends the sentence, and marks the next as the start of a document.
func (r *Reader) startDocument() error {
	err := r.endSentence()
	r.sentence.StartsDocument = true
	return err
}

// newXPOSAnnotation returns the annotation of a token with a single tag.
func newXPOSAnnotation(tag string) tagset.Annotation {
	return tagset.Annotation{UPOS: tagset.Blank, XPOS: tag, Feats: tagset.Blank}
}

func (r *Reader) addWarning(format string, arguments ...any) {
	r.warnings = append(r.warnings, hint.Errorf(format, arguments...))
}

// errorf returns an error at line, or of the whole file if line is 0.
func (r *Reader) errorf(line int, format string, arguments ...any) error {
	return textfile.Errorf(r.name, line, format, arguments...)
}

func (r *Reader) wrapError(line int, err error) error {
	return &textfile.Error{File: r.name, Line: line, Err: err}
}

func (r *Reader) newWordLengthError(line int) error {
	return r.errorf(line, "word or tag length exceeds the limit of %d bytes; if the format is not %s, use %v",
		MaxWordBytes, r.format.Name, suggestFormat(""))
}

func (r *Reader) newSentenceLengthError(line int) error {
	return r.errorf(line, "sentence length exceeds the limit of %d tokens; "+
		"mark sentence boundaries, in most formats with a blank line", MaxSentenceTokens)
}

// checkTagsOptional fails if tags are required. Formats without tags call it.
func (r *Reader) checkTagsOptional() error {
	if r.config.RequireTags {
		return r.errorf(0, "format %s has no tags", r.format.Name)
	}
	return nil
}
