// Package tagsyntax defines the lexical rules of UD tags, on which package tagset and format detection are built.
package tagsyntax

import (
	"slices"
	"strings"
)

// XPOSMarker precedes the XPOS in a tag of tagset.LayerAll.
const XPOSMarker = "|XPOS="

// UniversalPOS contains the UD part-of-speech tags, including CONJ from UD version 1.
var UniversalPOS = strings.Fields("ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")

// SplitFeatures splits a FEATS value into its items, in their order.
func SplitFeatures(feats string) []string { return strings.Split(feats, "|") }

// TrimFeatures removes the whitespace around each item of a FEATS value.
func TrimFeatures(feats string) string {
	items := SplitFeatures(feats)
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return strings.Join(items, "|")
}

// IsUnnamedFeature reports whether item lacks the prefix "Name=".
func IsUnnamedFeature(item string) bool { return strings.IndexByte(item, '=') < 1 }

// HasNamedFeature reports whether tag is a part of speech followed by Name=Value features.
func HasNamedFeature(tag string) bool {
	pos, rest, _ := strings.Cut(tag, "|")
	return pos != "" && !IsUnnamedFeature(rest)
}

// IsUniversal reports whether tag is a UPOS, with or without named features.
func IsUniversal(tag string) bool {
	tag, _, _ = strings.Cut(tag, XPOSMarker)
	items := SplitFeatures(tag)
	return slices.Contains(UniversalPOS, items[0]) && !slices.ContainsFunc(items[1:], IsUnnamedFeature)
}
