package format

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

const (
	xmlExtension   = ".xml"
	xmlDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	xmlWhitespace  = " \t\r\n"
)

// xmlHandler receives the events of an XML file in document order.
type xmlHandler interface {
	// handleStartElement receives the offsets of the start tag in the decoded text.
	handleStartElement(element xml.StartElement, line int, offsets table.Span) error
	handleEndElement(name string) error
	handleText(data []byte) error
}

// xmlParser is the parser that passes each XML event to an xmlHandler.
type xmlParser struct {
	*Reader
	source  io.Reader
	handler xmlHandler
	// recorder is set if Sentence.Source is kept.
	recorder *xmlRecorder
}

// newXMLSyntax returns the syntax of an XML format. match receives only prefixes that start with "<".
func newXMLSyntax(match func(prefix []byte) bool, newHandler func(*xmlParser) xmlHandler) *streamSyntax {
	return &streamSyntax{
		matchPrefix: func(prefix []byte) bool {
			return bytes.HasPrefix(bytes.TrimSpace(prefix), []byte("<")) && match(prefix)
		},
		open: func(r *Reader, text *bufio.Reader) (parser, error) {
			source, err := r.applyDeclaredEncoding(text)
			p := &xmlParser{Reader: r, source: source}
			p.handler = newHandler(p)
			return p, err
		},
	}
}

var declaredEncodingPattern = textfile.NewLazyRegexp(`^\s*<\?xml\s[^>]*encoding\s*=\s*["']([^"']+)`)

// applyDeclaredEncoding decodes text as its XML declaration specifies, unless it is already decoded.
// Decoding before parsing makes the decoder's offsets valid for the recorded text.
func (r *Reader) applyDeclaredEncoding(text *bufio.Reader) (io.Reader, error) {
	match := declaredEncodingPattern().FindSubmatch(peekFirstTag(text))
	if match == nil || r.encoding != encoding.Nop || r.config.Encoding != "" {
		return text, nil
	}
	var err error
	if r.encoding, err = textfile.FindEncoding(string(match[1])); err != nil {
		return nil, r.wrapError(1, err)
	}
	return r.encoding.NewDecoder().Reader(text), nil
}

// peekFirstTag returns text up to its first ">", without blocking for further input.
func peekFirstTag(text *bufio.Reader) []byte {
	const maxBytes = 1000
	for size := 1; ; size++ {
		prefix, err := text.Peek(size) // parseFile reports read errors.
		if err != nil || size == maxBytes || prefix[size-1] == '>' {
			return prefix
		}
	}
}

func (p *xmlParser) parseFile() error {
	limiter := &xmlLimiter{source: p.source}
	decoder := xml.NewDecoder(limiter)
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for depth := 0; ; {
		limiter.resetCounts()
		line, _ := decoder.InputPos()
		offset := int(decoder.InputOffset())
		event, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			if p.recorder != nil {
				p.sentence.Source = append(p.sentence.Source, Segment{Text: p.recorder.pending.String()})
			}
			return nil
		}
		if err != nil {
			return p.wrapDecoderError(line, err)
		}
		switch event := event.(type) {
		case xml.StartElement:
			line, _ = decoder.InputPos()
			depth++
			if depth > maxXMLDepth {
				return p.errorf(line, "element depth exceeds the limit of %d", maxXMLDepth)
			}
			err = p.handler.handleStartElement(event, line, table.Span{Start: offset, End: int(decoder.InputOffset())})
		case xml.EndElement:
			depth--
			err = p.handler.handleEndElement(event.Name.Local)
		case xml.CharData:
			err = p.handler.handleText(event)
		}
		if err != nil {
			return err
		}
	}
}

// wrapDecoderError adds the position to an error from the XML token that starts at line.
func (p *xmlParser) wrapDecoderError(line int, err error) error {
	syntaxError, isSyntaxError := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, errXMLTokenSize):
		return p.wrapError(line, err)
	case !isSyntaxError:
		return textfile.WrapReadError(p.name, err)
	case strings.Contains(syntaxError.Msg, "UTF-8"):
		return p.errorf(syntaxError.Line, "%s; specify the encoding, such as %v",
			syntaxError.Msg, hint.Option{Name: "encoding", Value: "latin1"})
	}
	return p.errorf(syntaxError.Line, "malformed XML: %s", syntaxError.Msg)
}

// addElement adds token, whose start tag is at offsets.
func (p *xmlParser) addElement(token Token, offsets table.Span) error {
	if p.recorder != nil {
		preceding := Segment{Text: p.recorder.takeText(offsets.Start)}
		startTag := Segment{Text: p.recorder.takeText(offsets.End), tokenCount: 1}
		p.sentence.Source = append(p.sentence.Source, preceding, startTag)
	}
	return p.addToken(token.Word, token.Annotation, token.Line)
}

// applySelectors replaces the fields of annotation with the selected attributes, and empty fields with "_".
func (p *xmlParser) applySelectors(annotation tagset.Annotation, element xml.StartElement) tagset.Annotation {
	selectors := p.config.Selectors
	if selectors.Tag != "" {
		annotation = tagset.Annotation{XPOS: strings.TrimPrefix(getAttribute(element, selectors.Tag), "#")}
	}
	if selectors.UPOS != "" {
		annotation.UPOS = getAttribute(element, selectors.UPOS)
	}
	if selectors.Feats != "" {
		annotation.Feats = getAttribute(element, selectors.Feats)
	}
	return tagset.Annotation{
		UPOS:  table.NormaliseBlank(annotation.UPOS),
		XPOS:  table.NormaliseBlank(annotation.XPOS),
		Feats: table.NormaliseBlank(annotation.Feats),
	}
}

// getAttribute returns the named attribute with its whitespace collapsed, or "".
func getAttribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return collapseWhitespace(attribute.Value)
		}
	}
	return ""
}

// collapseWhitespace trims text and replaces each run of XML whitespace with one space.
func collapseWhitespace(text string) string {
	if !strings.ContainsAny(text, xmlWhitespace) {
		return text
	}
	isWhitespace := func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' }
	var collapsed strings.Builder
	for field := range strings.FieldsFuncSeq(text, isWhitespace) {
		if collapsed.Len() > 0 {
			collapsed.WriteByte(' ')
		}
		collapsed.WriteString(field)
	}
	return collapsed.String()
}

var errXMLControl = errors.New("XML cannot represent a control character")

func isXMLControl(r rune) bool { return r < ' ' || r == 0xFFFE || r == 0xFFFF }

// checkXMLValues rejects the values that an XML round trip would not preserve.
func (w *Writer) checkXMLValues(values ...string) {
	for _, value := range values {
		w.rejectOutputIf(strings.ContainsFunc(value, isXMLControl), errXMLControl.Error())
		w.rejectOutputIf(collapseWhitespace(value) != value, "XML collapses runs of whitespace")
	}
}

func escapeXML(text string) string {
	return strings.ReplaceAll(table.EscapeEntities(text), `"`, "&quot;")
}
