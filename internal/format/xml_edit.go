package format

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// xmlRecorder buffers the text that the XML decoder has read until it is copied to a Sentence.
type xmlRecorder struct {
	source  io.Reader
	pending bytes.Buffer
	// offset is the position of pending in the whole text.
	offset int
}

func (r *xmlRecorder) Read(buffer []byte) (int, error) {
	n, err := r.source.Read(buffer)
	r.pending.Write(buffer[:n])
	return n, err
}

// takeText removes and returns the pending text up to the offset end.
func (r *xmlRecorder) takeText(end int) string {
	text := string(r.pending.Next(end - r.offset))
	r.offset = end
	return text
}

// startTag is the text of a well-formed XML start tag.
type startTag string

var attributePattern = textfile.NewLazyRegexp(`([^\s=<]+)\s*=\s*("[^"]*"|'[^']*')`)

// findAttribute returns the offsets of the named attribute's value, including its quotes.
func (s startTag) findAttribute(name string) (value table.Span, found bool) {
	for _, match := range attributePattern().FindAllStringSubmatchIndex(string(s), -1) {
		qualifiedName := string(s[match[2]:match[3]])
		if qualifiedName[strings.IndexByte(qualifiedName, ':')+1:] == name {
			return table.Span{Start: match[4], End: match[5]}, true
		}
	}
	return table.Span{}, false
}

// getAttribute returns the named attribute's value, or "".
func (s startTag) getAttribute(name string) string {
	value, found := s.findAttribute(name)
	if !found {
		return ""
	}
	return table.Dialect{UsesEntities: true}.DecodeCell(string(s[value.Start+1 : value.End-1]))
}

// setAttribute replaces or adds an attribute.
func (s startTag) setAttribute(name, text string) startTag {
	quoted := startTag(`"` + escapeXML(text) + `"`)
	if value, found := s.findAttribute(name); found {
		return s[:value.Start] + quoted + s[value.End:]
	}
	end := len(strings.TrimRight(string(s), "/>"+xmlWhitespace))
	return s[:end] + " " + startTag(name) + "=" + quoted + s[end:]
}

// getNameIfPresent returns name if the element has that attribute, or else "".
func (s startTag) getNameIfPresent(name string) string {
	if _, found := s.findAttribute(name); !found {
		return ""
	}
	return name
}

// tagAttributes names the attributes that receive a tag. An empty name means that the attribute is not written.
type tagAttributes struct {
	upos, xpos, feats string
	// blankFeats, if set, is written instead of "_" for no features.
	blankFeats string
}

// setTag distributes tag over attributes, as table.Columns.SplitTag does over columns.
func (s startTag) setTag(layer tagset.Layer, tag string, attributes tagAttributes) startTag {
	names := [...]string{attributes.upos, attributes.xpos, attributes.feats}
	var columns table.Columns
	for i, column := range []*int{&columns.UPOS, &columns.XPOS, &columns.Feats} {
		*column = i
		if names[i] == "" {
			*column = table.Absent
		}
	}
	for _, edit := range columns.SplitTag(layer, tag) {
		if edit.Column == columns.Feats && edit.Text == tagset.Blank {
			edit.Text = cmp.Or(attributes.blankFeats, tagset.Blank)
		}
		s = s.setAttribute(names[edit.Column], edit.Text)
	}
	return s
}

// xmlEditor defines how the tags of an XML format are replaced.
type xmlEditor struct {
	// setDefaultTag writes tag to the attributes that are read when no selector is set.
	setDefaultTag func(element startTag, target *table.Target, tag string) startTag
	// blankFeats is copied to tagAttributes for selected attributes.
	blankFeats string
}

// newOutput implements Format.newEditor.
func (e xmlEditor) newOutput(w io.Writer, r *Reader) (Output, error) {
	p := r.parser.(*xmlParser)
	p.recorder = &xmlRecorder{source: p.source}
	p.source = p.recorder
	selectors := r.config.Selectors
	selected := tagAttributes{
		upos: selectors.UPOS, xpos: cmp.Or(selectors.Tag, "pos"), feats: selectors.Feats, blankFeats: e.blankFeats,
	}
	replaceTags := func(out []byte, text string, tags []string) []byte {
		if selectors.SelectsTags() {
			return append(out, startTag(text).setTag(r.config.Target.Layer, tags[0], selected)...)
		}
		return append(out, e.setDefaultTag(startTag(text), r.config.Target, tags[0])...)
	}
	return newSourceEditor(w, r, func(tags []string) (tagReplacer, error) {
		for _, tag := range tags {
			if strings.ContainsFunc(tag, isXMLControl) {
				return nil, r.newUnrepresentableTagError(tag)
			}
		}
		return replaceTags, nil
	})
}
