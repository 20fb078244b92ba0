package pruned

import (
	"cmp"
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/tagset"
)

// Upper bounds on subtags, above those of known tagsets. If they are exceeded, only full-tag weights distinguish tags.
const (
	maxPOSCount    = 128
	maxSubtagCount = 512
)

// tagStructure maps tags to subtags. A score or gradient vector has one column per
// subtag, followed at offset subtagColumnCount by one column per full tag.
type tagStructure struct {
	// subtags is the tags × subtags incidence matrix. Each tag has exactly one POS, and
	// POS have the lowest subtag IDs. Tags that cannot be decomposed share one POS.
	subtags sparse.CountMatrix
	// boundaryTag represents the sentence boundary, and equals the number of tags.
	boundaryTag                    int32
	subtagColumnCount, columnCount int
	posGroups                      []posGroup // Indexed by POS.
}

// posGroup holds the tags of one POS and a trie of their other subtags, so that
// partial sums of subtag scores are shared between tags.
type posGroup struct {
	// edges[i] leads to node i+1. Node 0 is the POS.
	edges   []trieEdge
	members []groupMember
}

type trieEdge struct{ parent, subtag int32 }

// groupMember is a tag and the trie node whose path contains its subtags.
type groupMember struct{ tag, node int32 }

// decomposeTags returns the tags × subtags matrix. It assigns IDs first to the POS, then
// to the morphological features of at least two tags, by descending tag count.
func decomposeTags(tags []string) sparse.CountMatrix {
	decomposed := tagset.Decompose(tags)
	var pos, features dataset.Vocabulary
	for _, parts := range decomposed {
		pos.Add(parts.POS)
		for _, feature := range parts.Features {
			features.Add(feature)
		}
	}
	if pos.Len() == len(tags) || pos.Len() > maxPOSCount {
		pos = dataset.Vocabulary{Items: []string{""}}
	}
	countTags := func(feature string) int32 {
		id, _ := features.ID(feature)
		return features.Counts[id]
	}
	ranked := slices.DeleteFunc(slices.Clone(features.Items), func(f string) bool { return countTags(f) < 2 })
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(countTags(b), countTags(a)) })
	selected := dataset.NewVocabulary(ranked[:min(len(ranked), maxSubtagCount-pos.Len())])
	var rows, columns []int32
	for tag, parts := range decomposed {
		id, _ := pos.ID(parts.POS)
		rows = append(rows, int32(tag))
		columns = append(columns, id)
		for _, feature := range parts.Features {
			if id, found := selected.ID(feature); found {
				rows = append(rows, int32(tag))
				columns = append(columns, int32(pos.Len())+id)
			}
		}
	}
	subtags, _ := sparse.CountPairs(rows, columns, len(tags), maxSubtagCount)
	return subtags
}

func newTagStructure(subtags sparse.CountMatrix) tagStructure {
	t := tagStructure{subtags: subtags, boundaryTag: int32(subtags.RowCount())}
	t.subtagColumnCount = padRowLength(int(slices.Max(subtags.Columns)) + 1)
	t.columnCount = t.subtagColumnCount + padRowLength(subtags.RowCount())
	children := map[[3]int32]int32{}
	for tag := range t.boundaryTag {
		pos := t.getPOS(tag)
		for int(pos) >= len(t.posGroups) {
			t.posGroups = append(t.posGroups, posGroup{})
		}
		group := &t.posGroups[pos]
		node := int32(0)
		for _, subtag := range t.getSubtags(tag)[1:] {
			key := [3]int32{pos, node, subtag}
			if children[key] == 0 {
				group.edges = append(group.edges, trieEdge{node, subtag})
				children[key] = int32(len(group.edges))
			}
			node = children[key]
		}
		group.members = append(group.members, groupMember{tag, node})
	}
	return t
}

// padRowLength rounds n up to a multiple of kernel.RowAlignment.
func padRowLength(n int) int {
	return (n + kernel.RowAlignment - 1) / kernel.RowAlignment * kernel.RowAlignment
}

// isAtomic reports whether all tags have the same single subtag.
func (t *tagStructure) isAtomic() bool {
	return len(t.posGroups) == 1 && len(t.posGroups[0].edges) == 0
}

// getSubtags returns the subtags of tag, starting with its POS. The result is empty for boundaryTag.
func (t *tagStructure) getSubtags(tag int32) []int32 {
	if tag == t.boundaryTag {
		return nil
	}
	return t.subtags.Columns[t.subtags.RowOffsets[tag]:t.subtags.RowOffsets[tag+1]]
}

// getPOS returns the POS of tag, or maxSubtagCount for boundaryTag.
func (t *tagStructure) getPOS(tag int32) int32 {
	if tag == t.boundaryTag {
		return maxSubtagCount
	}
	return t.subtags.Columns[t.subtags.RowOffsets[tag]]
}

// getTagColumn returns the index of tag in a score vector.
func (t *tagStructure) getTagColumn(tag int32) int32 { return int32(t.subtagColumnCount) + tag }
