package format

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

const (
	// punctuationTag is the XPOS of punctuation that a TEI file leaves untagged.
	punctuationTag = "PUNCT"
	// teiUPOSPrefix starts an msd attribute with UD tags, as in ParlaMint.
	teiUPOSPrefix = "UPosTag="
	teiPrologue   = xmlDeclaration + `<TEI xmlns="http://www.tei-c.org/ns/1.0">` + "\n" +
		"<teiHeader><fileDesc><titleStmt><title/></titleStmt><publicationStmt><p/></publicationStmt>" +
		"<sourceDesc><p/></sourceDesc></fileDesc></teiHeader>\n<text><body>\n"
)

// teiFormat is TEI, including MULTEXT-East, whose tokens are w, pc and c elements.
var teiFormat = &Format{
	Name:              "tei",
	HasLayerColumns:   true,
	extensions:        []string{".tei"},
	genericExtensions: []string{xmlExtension},
	stream:            newXMLSyntax(matchTEI, func(p *xmlParser) xmlHandler { return &teiHandler{xmlParser: p} }),
	encoder: encoder{
		prologue:    teiPrologue,
		writeToken:  writeTEIToken,
		documentEnd: "</p></div>\n",
		epilogue:    "</body></text>\n</TEI>\n",
	},
	newEditor: xmlEditor{setDefaultTag: setTEITag}.newOutput,
}

var teiPattern = textfile.NewLazyRegexp(`<(\w+:)?(TEI|TEI\.2|teiCorpus)[\s>]|<w\s[^>]*>[^<]*</w>`)

func matchTEI(prefix []byte) bool { return teiPattern().Match(prefix) && !matchTIGER(prefix) }

var (
	// teiSkippedElements are the elements whose content is not part of the text.
	teiSkippedElements = []string{"teiHeader", "standOff", "del", "fw", "rdg"}
	// teiEditorialElements are the editorial alternatives of a choice element; the original spelling is read.
	teiEditorialElements = []string{"reg", "corr", "expan"}
	// teiBlockElements end a sentence outside s elements.
	teiBlockElements = []string{"p", "u", "l", "ab", "head", "item", "div", "text"}
)

type teiHandler struct {
	*xmlParser
	// elements is the stack of open elements, and words is the stack of open tokens.
	elements []teiElement
	words    []*teiWord
	// skipDepth and sentenceDepth count the open skipped elements and s elements.
	skipDepth, sentenceDepth int
	hasUntokenisedText       bool
}

type teiElement struct {
	name               string
	isSkipped, isToken bool
	// hasAlternative is set in a choice element once one of its children is read.
	hasAlternative bool
}

// teiWord is an open w, pc or c element.
type teiWord struct {
	element xml.StartElement
	line    int
	offsets table.Span
	text    []byte
	// skipsWhitespace is set after a line, page or column break inside the word.
	skipsWhitespace bool
	// children are the tagged words nested in this one, which replace it.
	children []teiToken
}

// teiToken is a token and the offsets of its start tag.
type teiToken struct {
	Token
	offsets table.Span
}

func (h *teiHandler) handleStartElement(element xml.StartElement, line int, offsets table.Span) error {
	name := element.Name.Local
	isInWord := len(h.words) > 0
	isSkipped := slices.Contains(teiSkippedElements, name) || name == "note" && isInWord
	if n := len(h.elements); n > 0 && h.elements[n-1].name == "choice" {
		choice := &h.elements[n-1]
		isSkipped = choice.hasAlternative || slices.Contains(teiEditorialElements, name)
		choice.hasAlternative = choice.hasAlternative || !isSkipped
	}
	if isSkipped {
		h.skipDepth++
	}
	// Inside a w element, a c element is a letter and a pc element is a hyphen.
	isToken := h.skipDepth == 0 && (name == "w" || (name == "pc" || name == "c") && !isInWord)
	h.elements = append(h.elements, teiElement{name: name, isSkipped: isSkipped, isToken: isToken})
	switch {
	case h.skipDepth > 0:
	case isToken:
		h.words = append(h.words, &teiWord{element: element.Copy(), line: line, offsets: offsets})
	case isInWord && (name == "lb" || name == "pb" || name == "cb") && getAttribute(element, "break") != "yes":
		word := h.words[len(h.words)-1]
		word.text = bytes.TrimRight(word.text, xmlWhitespace)
		word.skipsWhitespace = true
	case name == "include":
		h.linkedFile = cmp.Or(h.linkedFile, getAttribute(element, "href"))
	case name == "TEI" || name == "text" || name == "div" && h.sentenceDepth == 0:
		return h.startDocument()
	case name == "s":
		h.sentenceDepth++
		if h.sentenceDepth == 1 {
			return h.endSentence()
		}
	}
	return nil
}

func (h *teiHandler) handleText(data []byte) error {
	if h.skipDepth > 0 {
		return nil
	}
	if len(h.words) == 0 {
		h.checkUntokenisedText(data)
		return nil
	}
	word := h.words[len(h.words)-1]
	text := string(data)
	if word.skipsWhitespace || h.elements[len(h.elements)-1].name == "choice" {
		text = strings.TrimLeft(text, xmlWhitespace)
		word.skipsWhitespace = word.skipsWhitespace && text == ""
	}
	return h.appendText(word, text)
}

// appendText extends word, and fails as soon as it is certain to exceed MaxWordBytes.
func (h *teiHandler) appendText(word *teiWord, text string) error {
	// Indentation between the child elements is not part of the word.
	const maxIndentedBytes = 10 * MaxWordBytes
	if len(word.text)+len(text) > maxIndentedBytes {
		return h.newWordLengthError(word.line)
	}
	word.text = append(word.text, text...)
	return nil
}

// checkUntokenisedText warns once about text that is in a sentence but in no token.
func (h *teiHandler) checkUntokenisedText(data []byte) {
	text := bytes.TrimSpace(data)
	if len(text) == 0 || h.sentenceDepth == 0 || h.hasUntokenisedText ||
		slices.ContainsFunc(h.elements, func(e teiElement) bool { return e.name == "note" || e.name == "desc" }) {
		return
	}
	h.hasUntokenisedText = true
	h.addWarning("%s has sentence text outside w, pc and c elements, which is skipped, such as %q",
		h.name, textfile.TruncateText(collapseWhitespace(string(text))))
}

func (h *teiHandler) handleEndElement(name string) error {
	closed := h.elements[len(h.elements)-1]
	h.elements = h.elements[:len(h.elements)-1]
	switch {
	case closed.isSkipped:
		h.skipDepth--
	case h.skipDepth > 0:
	case closed.isToken:
		return h.endWord()
	case name == "s":
		h.sentenceDepth--
		fallthrough
	case slices.Contains(teiBlockElements, name):
		if h.sentenceDepth == 0 {
			return h.endSentence()
		}
	}
	return nil
}

func (h *teiHandler) endWord() error {
	word := h.words[len(h.words)-1]
	h.words = h.words[:len(h.words)-1]
	element := word.element
	selectors := h.config.Selectors
	token := teiToken{
		// The words inside a contraction often store their text only in the norm attribute.
		Word: cmp.Or(getAttribute(element, selectors.Word), collapseWhitespace(string(word.text)),
			getAttribute(element, "norm")),
		Annotation: h.applySelectors(parseTEIAnnotation(element), element),
		Line:       word.line,
		offsets:    word.offsets,
	}
	isTagged := token.UPOS != tagset.Blank || token.XPOS != tagset.Blank
	tokens := word.children
	switch {
	case len(tokens) > 0 || token.Word == "": // A c element with only a space is not a token.
	case !isTagged && len(h.words) > 0:
		return h.appendText(h.words[len(h.words)-1], string(word.text))
	case !isTagged && element.Name.Local != "w":
		token.XPOS = punctuationTag
		tokens = []teiToken{token}
	case !isTagged && h.config.RequireTags && getAttribute(element, "pos") != tagset.Blank:
		return h.errorf(word.line, "%q has no tag in %s; select the attribute with %v",
			textfile.TruncateText(token.Word), cmp.Or(selectors.Tag, "pos, msd or ana"), table.TagOption)
	default:
		tokens = []teiToken{token}
	}
	if len(h.words) > 0 {
		parent := h.words[len(h.words)-1]
		parent.children = append(parent.children, tokens...)
		if len(parent.children) > MaxSentenceTokens {
			return h.newSentenceLengthError(parent.line)
		}
		return nil
	}
	for _, token := range tokens {
		if err := h.addElement(token.Token, token.offsets); err != nil {
			return err
		}
	}
	return nil
}

func formatTEIMSD(annotation tagset.Annotation) string {
	return teiUPOSPrefix + strings.TrimSuffix(annotation.UPOS+"|"+annotation.Feats, "|"+tagset.Blank)
}

// parseTEIMSD is the inverse of formatTEIMSD. ok is false if msd does not contain UD tags.
func parseTEIMSD(msd string) (annotation tagset.Annotation, ok bool) {
	tag, ok := strings.CutPrefix(msd, teiUPOSPrefix)
	if !ok {
		return tagset.Annotation{}, false
	}
	return tagset.Layer{UPOS: true, Feats: true}.ParseTag(tag), true
}

// trimPointer returns the tag that a pointer in the ana attribute refers to.
func trimPointer(pointer string) string {
	return strings.TrimPrefix(strings.TrimPrefix(pointer, "#"), "mte:")
}

// parseTEIAnnotation reads the attributes pos, msd and ana.
func parseTEIAnnotation(element xml.StartElement) tagset.Annotation {
	pos := getAttribute(element, "pos")
	msd := getAttribute(element, "msd")
	// MaxWordBytes pointers already exceed the tag length limit.
	pointers, _ := textfile.AppendFieldsUpTo(nil, getAttribute(element, "ana"), MaxWordBytes)
	for i, pointer := range pointers {
		pointers[i] = trimPointer(pointer)
	}
	ana := strings.Join(pointers, "|")
	if annotation, ok := parseTEIMSD(msd); ok {
		annotation.XPOS = cmp.Or(pos, ana)
		return annotation
	}
	if pos == "" {
		return tagset.Annotation{XPOS: cmp.Or(msd, ana)}
	}
	return tagset.Annotation{XPOS: pos, Feats: msd}
}

func setTEITag(element startTag, target *table.Target, tag string) startTag {
	layer := target.Layer
	if previous, ok := parseTEIMSD(element.getAttribute("msd")); ok {
		annotation := layer.ParseTag(tag)
		if !layer.Feats {
			annotation.Feats = previous.Feats
		}
		if layer.UPOS {
			element = element.setAttribute("msd", formatTEIMSD(annotation))
		}
		if layer.XPOS {
			element = element.setAttribute("pos", annotation.XPOS)
		}
		return element
	}
	if element.getAttribute("pos") == "" {
		if element.getAttribute("msd") != "" {
			return element.setAttribute("msd", tag)
		}
		// ana can refer to any analysis, so it is replaced only if it is one of the model's tags.
		ana := element.getAttribute("ana")
		if previous := trimPointer(ana); target.IsModelTag(previous) && !strings.Contains(tag, " ") {
			return element.setAttribute("ana", strings.TrimSuffix(ana, previous)+tag)
		}
	}
	return element.setTag(layer, tag, tagAttributes{xpos: "pos", feats: element.getNameIfPresent("msd")})
}

func writeTEIToken(w *Writer) {
	token := &w.token
	w.checkXMLValues(token.Word, token.UPOS, token.XPOS, token.Feats)
	w.writeStartTags("<div><p>\n", "<s>\n")
	w.buffer.WriteString("<w")
	if token.XPOS != tagset.Blank || token.UPOS == tagset.Blank {
		fmt.Fprintf(&w.buffer, ` pos="%s"`, escapeXML(token.XPOS))
	}
	if token.UPOS != tagset.Blank || token.Feats != tagset.Blank {
		fmt.Fprintf(&w.buffer, ` msd="%s"`, escapeXML(formatTEIMSD(token.Annotation)))
	}
	fmt.Fprintf(&w.buffer, ">%s</w>\n", escapeXML(token.Word))
	if w.endsSentence {
		w.buffer.WriteString("</s>\n")
	}
}
