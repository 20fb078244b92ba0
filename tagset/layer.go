// Package tagset parses tags: their layers, their morphological features and their decomposition into parts.
package tagset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/tagsyntax"
)

// The names of the tag layers. Features can also be named: "upos+Case+Number".
const (
	LayerUPOS  = "upos"
	LayerXPOS  = "xpos"
	LayerFeats = "upos+feats"
	// LayerAll is LayerFeats followed by "|XPOS=" and the XPOS.
	LayerAll = "all"
	// LayerFinest is LayerXPOS or LayerFeats, whichever has more tags.
	LayerFinest = "finest"
	// LayerTag is the layer of a file with a single tag column.
	LayerTag = "tag"
)

// Blank is the value of an empty CoNLL-U column.
const Blank = "_"

// Annotation contains the CoNLL-U tag columns of one word. A missing column is Blank.
// A file with a single tag column fills XPOS.
type Annotation struct {
	UPOS, XPOS, Feats string
}

// Layer is a parsed layer name: the columns that a tag consists of.
type Layer struct {
	UPOS, XPOS, Feats bool
	// FeatureNames, if set, restricts the tag to these features.
	FeatureNames []string
}

// ParseLayer parses a layer name, ignoring case except in feature names. It rejects
// LayerFinest, whose columns depend on the corpus.
func ParseLayer(name string) (Layer, error) {
	switch lower := strings.ToLower(name); {
	case lower == LayerUPOS:
		return Layer{UPOS: true}, nil
	case lower == LayerXPOS || lower == LayerTag:
		return Layer{XPOS: true}, nil
	case lower == LayerFeats:
		return Layer{UPOS: true, Feats: true}, nil
	case lower == LayerAll:
		return Layer{UPOS: true, XPOS: true, Feats: true}, nil
	case strings.HasPrefix(lower, "upos+"):
		if features := strings.Split(name, "+")[1:]; !slices.Contains(features, "") {
			return Layer{UPOS: true, Feats: true, FeatureNames: features}, nil
		}
	}
	return Layer{}, fmt.Errorf("unknown tag layer %q; expected upos, xpos, upos+feats, all, finest, "+
		"or named features as in upos+Case+Number", name)
}

// Name returns the canonical name of the layer.
func (l Layer) Name() string {
	switch {
	case !l.UPOS:
		return LayerXPOS
	case l.XPOS:
		return LayerAll
	case l.FeatureNames != nil:
		return "upos+" + strings.Join(l.FeatureNames, "+")
	case l.Feats:
		return LayerFeats
	}
	return LayerUPOS
}

// FormatTag joins the layer's columns of a into one tag.
func (l Layer) FormatTag(a Annotation) string {
	if !l.UPOS {
		return a.XPOS
	}
	items := []string{a.UPOS}
	if l.Feats {
		for _, item := range ParseFeatures(a.Feats) {
			if l.FeatureNames == nil || slices.Contains(l.FeatureNames, ParseFeatureName(item)) {
				items = append(items, item)
			}
		}
	}
	if l.XPOS && a.XPOS != Blank {
		return strings.Join(items, "|") + tagsyntax.XPOSMarker + a.XPOS
	}
	return strings.Join(items, "|")
}

// ParseTag is the inverse of FormatTag. The columns outside the layer are blank.
func (l Layer) ParseTag(tag string) Annotation {
	a := Annotation{Blank, Blank, Blank}
	if !l.UPOS {
		a.XPOS = tag
		return a
	}
	if rest, xpos, found := strings.Cut(tag, tagsyntax.XPOSMarker); found && l.XPOS {
		tag = rest
		a.XPOS = xpos
	}
	a.UPOS = tag
	if upos, feats, found := strings.Cut(tag, "|"); found && l.Feats {
		a.UPOS = upos
		a.Feats = feats
	}
	return a
}

// ParseAnnotation splits a tag of the named layer into CoNLL-U's columns.
func ParseAnnotation(layer, tag string) Annotation {
	parsed, _ := ParseLayer(layer)
	return parsed.ParseTag(tag)
}

// InferColumnLayer returns the CoNLL-U layer of tags, which were read as layer. Tags from
// a file with a single tag column are XPOS, unless all of them are UD tags.
func InferColumnLayer(layer string, tags []string) string {
	switch {
	case layer != LayerTag && layer != "":
		return layer
	case slices.ContainsFunc(tags, func(tag string) bool { return !tagsyntax.IsUniversal(tag) }):
		return LayerXPOS
	case slices.ContainsFunc(tags, func(tag string) bool { return strings.Contains(tag, tagsyntax.XPOSMarker) }):
		return LayerAll
	case slices.ContainsFunc(tags, func(tag string) bool { return strings.Contains(tag, "|") }):
		return LayerFeats
	}
	return LayerUPOS
}

// NewCoarsener returns a function that converts a tag of the layer from into a tag of
// the layer to. It fails if from does not include to.
func NewCoarsener(from, to string) (func(tag string) string, error) {
	fine, err := ParseLayer(from)
	if err != nil {
		return nil, err
	}
	coarse, err := ParseLayer(to)
	if err != nil {
		return nil, err
	}
	if !fine.includes(coarse) {
		return nil, fmt.Errorf("layer %s does not include %s", from, to)
	}
	return func(tag string) string { return coarse.FormatTag(fine.ParseTag(tag)) }, nil
}

// includes reports whether l has every column and feature of other.
func (l Layer) includes(other Layer) bool {
	if other.UPOS && !l.UPOS || other.XPOS && !l.XPOS || other.Feats && !l.Feats {
		return false
	}
	if !other.Feats || l.FeatureNames == nil {
		return true
	}
	isMissing := func(feature string) bool { return !slices.Contains(l.FeatureNames, feature) }
	return other.FeatureNames != nil && !slices.ContainsFunc(other.FeatureNames, isMissing)
}
