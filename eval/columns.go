package eval

import (
	"strings"

	"github.com/tagbench/tagbench/tagset"
)

// columnSet is a set of CoNLL-U's tag columns.
type columnSet uint8

const (
	uposColumn columnSet = 1 << iota
	xposColumn
	featsColumn

	allColumns = uposColumn | xposColumn | featsColumn
)

func (s columnSet) String() string {
	var names []string
	for bit, name := range []string{"UPOS", "XPOS", "FEATS"} {
		if s&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// findLayerColumns returns the columns that the tags of layer fully determine.
func findLayerColumns(layer string) columnSet {
	switch layer {
	case tagset.LayerAll:
		return allColumns
	case tagset.LayerXPOS:
		return xposColumn
	case tagset.LayerFeats:
		return uposColumn | featsColumn
	}
	return uposColumn
}

// columnComparison lists the columns that have a value, or a difference, on at least one token.
type columnComparison struct {
	goldFilled, predictedFilled, different columnSet
}

func compareColumns(gold, predicted []tagset.Annotation) columnComparison {
	blank := tagset.Annotation{UPOS: "_", XPOS: "_", Feats: "_"}
	features := featureCache{}
	var c columnComparison
	hasOnePOS := true
	for i := range gold {
		hasOnePOS = hasOnePOS && predicted[i].UPOS == predicted[i].XPOS
		c.goldFilled |= findDifferences(gold[i], blank, features)
		c.predictedFilled |= findDifferences(predicted[i], blank, features)
		c.different |= findDifferences(gold[i], predicted[i], features)
	}
	// A table's one part-of-speech column is read as both UPOS and XPOS, and need match only one.
	const posColumns = uposColumn | xposColumn
	if hasOnePOS && c.different&posColumns != posColumns {
		c.different &^= posColumns
	}
	return c
}

func findDifferences(a, b tagset.Annotation, features featureCache) columnSet {
	var different columnSet
	if a.UPOS != b.UPOS {
		different |= uposColumn
	}
	if a.XPOS != b.XPOS {
		different |= xposColumn
	}
	if features.parseFeatures(a.Feats).all != features.parseFeatures(b.Feats).all {
		different |= featsColumn
	}
	return different
}

// findCopiedColumns returns the columns that are identical to gold, provided that another predicted column differs.
func (c columnComparison) findCopiedColumns() columnSet {
	if c.different&c.predictedFilled == 0 {
		return 0
	}
	return c.goldFilled &^ c.different
}
