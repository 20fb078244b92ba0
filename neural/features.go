package neural

import (
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/tagger"
	"github.com/tagbench/tagbench/tagset"
)

// featureIndex assigns parameter rows to tag parts and affixes. The model file
// stores it, so that loading does not depend on how a later version assigns them.
type featureIndex struct {
	// tagParts maps each tag ID to its part IDs.
	tagParts sparse.Ragged
	// affixKeys maps each row of an affix embedding to its affix key.
	affixKeys []string
}

func (a architecture) buildFeatureIndex(h *tagger.Header) featureIndex {
	index := featureIndex{tagParts: indexTagParts(h.Tags.Items)}
	if a.hasAffixes && (affixDim.In(h.Settings) > 0 || styleCount.In(h.Settings) > 1) {
		index.affixKeys = collectSharedAffixes(h.Words.Items)
	}
	return index
}

// indexTagParts returns the part IDs of each tag. Its parts are the tag itself, its part
// of speech, each morphological feature, and each feature paired with the part of speech.
func indexTagParts(tags []string) sparse.Ragged {
	var names dataset.Vocabulary
	var parts sparse.Ragged
	parts.Reset()
	for tagID, tag := range tagset.Decompose(tags) {
		parts.Values = append(parts.Values, names.Add("tag\t"+tags[tagID]), names.Add("pos\t"+tag.POS))
		for _, feature := range tag.Features {
			featureID := names.Add("feature\t" + feature)
			pairID := names.Add("pair\t" + tag.POS + "\t" + feature)
			parts.Values = append(parts.Values, featureID, pairID)
		}
		parts.EndRow()
	}
	return parts
}

// countParts returns the largest part ID in tagParts plus 1.
func countParts(tagParts sparse.Ragged) int { return int(slices.Max(tagParts.Values)) + 1 }

// isValid reports whether a decoded index is well formed for tagCount tags.
func (f featureIndex) isValid(tagCount int) bool {
	valueCount := len(f.tagParts.Values)
	return valueCount > 0 && f.tagParts.IsValid(tagCount, valueCount) && !slices.Contains(f.affixKeys, "")
}
