package format

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

const (
	// tigerBlank is the value of an attribute that does not apply.
	tigerBlank = "--"
	// traceTag marks an empty category, which is not a word.
	traceTag = "-NONE-"
)

// tigerFormat is TIGER-XML, whose tokens are the attributes of t elements.
var tigerFormat = &Format{
	Name:                 "tiger",
	HasLayerColumns:      true,
	compatibleExtensions: []string{xmlExtension},
	stream:               newXMLSyntax(matchTIGER, func(p *xmlParser) xmlHandler { return tigerHandler{p} }),
	encoder: encoder{
		prologue:   xmlDeclaration + "<corpus id=\"corpus\">\n<body>\n",
		writeToken: writeTIGERToken,
		epilogue:   "</body>\n</corpus>\n",
	},
	newEditor: xmlEditor{setDefaultTag: setTIGERTag, blankFeats: tigerBlank}.newOutput,
}

var tigerPattern = textfile.NewLazyRegexp(`<(terminals|annotation)>|<t\s[^>]*word=|<subcorpus\s[^>]*external=`)

func matchTIGER(prefix []byte) bool { return tigerPattern().Match(prefix) }

type tigerHandler struct{ *xmlParser }

func (h tigerHandler) handleStartElement(element xml.StartElement, line int, offsets table.Span) error {
	if element.Name.Local == "subcorpus" {
		h.linkedFile = cmp.Or(h.linkedFile, strings.TrimPrefix(getAttribute(element, "external"), "file:"))
		return h.startDocument()
	}
	if element.Name.Local != "t" {
		return nil
	}
	pos := getAttribute(element, "pos")
	if pos == traceTag {
		return nil
	}
	selectors := h.config.Selectors
	wordAttribute := cmp.Or(selectors.Word, "word")
	word := getAttribute(element, wordAttribute)
	annotation := h.applySelectors(tagset.Annotation{
		UPOS: getAttribute(element, "upos"), XPOS: pos, Feats: getAttribute(element, "morph"),
	}, element)
	for _, value := range []*string{&annotation.UPOS, &annotation.XPOS, &annotation.Feats} {
		if *value == tigerBlank && (value != &annotation.XPOS || selectors.Tag != "") {
			*value = tagset.Blank
		}
	}
	if !strings.Contains(annotation.Feats, "=") {
		annotation.Feats = strings.ReplaceAll(annotation.Feats, ".", "|") // Nom.Sg.Masc is three features.
	}
	if word == "" {
		return h.errorf(line, "element t has no %s attribute; select the attribute with %v",
			wordAttribute, table.WordOption)
	}
	if h.config.RequireTags && annotation.UPOS == tagset.Blank && pos == "" && selectors.Tag == "" {
		return h.errorf(line, "%q has no pos attribute; select the attribute with %v",
			textfile.TruncateText(word), table.TagOption)
	}
	return h.addElement(Token{Word: word, Annotation: annotation, Line: line}, offsets)
}

func (h tigerHandler) handleEndElement(name string) error {
	if name == "s" {
		return h.endSentence()
	}
	return nil
}

func (h tigerHandler) handleText([]byte) error { return nil }

func setTIGERTag(element startTag, target *table.Target, tag string) startTag {
	return element.setTag(target.Layer, tag, tagAttributes{
		upos:       element.getNameIfPresent("upos"),
		xpos:       "pos",
		feats:      element.getNameIfPresent("morph"),
		blankFeats: tigerBlank,
	})
}

func writeTIGERToken(w *Writer) {
	token := &w.token
	w.checkXMLValues(token.Word, token.UPOS, token.XPOS, token.Feats)
	w.rejectOutputIf(w.getFinePOS() == traceTag, "that tag marks a trace")
	w.rejectOutputIf(token.Feats == tigerBlank ||
		strings.Contains(token.Feats, ".") && !strings.Contains(token.Feats, "="),
		"its features would be parsed as different ones")
	if w.position == 1 {
		fmt.Fprintf(&w.buffer, "<s id=\"s%d\"><graph root=\"s%[1]d_1\"><terminals>\n", w.sentenceNumber)
	}
	fmt.Fprintf(&w.buffer, `<t id="s%d_%d" word="%s" pos="%s"`,
		w.sentenceNumber, w.position, escapeXML(token.Word), escapeXML(w.getFinePOS()))
	if token.UPOS != tagset.Blank {
		fmt.Fprintf(&w.buffer, ` upos="%s"`, escapeXML(token.UPOS))
	}
	if token.Feats != tagset.Blank {
		fmt.Fprintf(&w.buffer, ` morph="%s"`, escapeXML(token.Feats))
	}
	w.buffer.WriteString("/>\n")
	if w.endsSentence {
		w.buffer.WriteString("</terminals><nonterminals/></graph></s>\n")
	}
}
