package eval

import (
	"slices"
	"strings"

	"github.com/tagbench/tagbench/tagset"
)

// UDScores are the tag scores of Universal Dependencies' eval.py under gold
// tokenisation. A score that does not apply has 0 tokens.
type UDScores struct {
	UPOS, XPOS Count
	// UFeats compares only the 21 features that eval.py scores.
	UFeats Count
	// AllTags requires UPOS, XPOS and UFeats to be correct.
	AllTags Count
	// AllFeats compares every feature. eval.py has no such score.
	AllFeats Count
}

var universalFeatures = strings.Fields(`Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood
	Number NumType Person Polarity Polite Poss PronType Reflex Tense VerbForm Voice`)

// featureSets holds FEATS in canonical form, so that equal sets are equal strings.
type featureSets struct{ universal, all string }

func newFeatureSets(feats string) featureSets {
	items := tagset.ParseFeatures(feats)
	all := strings.Join(items, "|")
	items = slices.DeleteFunc(items, func(item string) bool {
		return !slices.Contains(universalFeatures, tagset.ParseFeatureName(item))
	})
	slices.Sort(items)
	return featureSets{strings.Join(items, "|"), all}
}

// featureCache memoises newFeatureSets.
type featureCache map[string]featureSets

func (c featureCache) parseFeatures(feats string) featureSets {
	sets, cached := c[feats]
	if !cached {
		sets = newFeatureSets(feats)
		c[feats] = sets
	}
	return sets
}

// scoreUD compares two annotations of the same tokens. layer specifies the columns that
// were predicted. A column that was not predicted, or is blank throughout gold,
// gets no score, whereas eval.py reports 0 or 100.
func scoreUD(gold, predicted []tagset.Annotation, layer string) UDScores {
	return scoreColumns(gold, predicted, findLayerColumns(layer))
}

func scoreColumns(gold, predicted []tagset.Annotation, predictedColumns columnSet) UDScores {
	features := featureCache{}
	var s UDScores
	var hasUPOS, hasXPOS, hasUFeats, hasFeats bool
	for i, expected := range gold {
		actual := predicted[i]
		expectedSets := features.parseFeatures(expected.Feats)
		actualSets := features.parseFeatures(actual.Feats)
		upos := expected.UPOS == actual.UPOS
		xpos := expected.XPOS == actual.XPOS
		ufeats := expectedSets.universal == actualSets.universal
		s.UPOS.Add(upos)
		s.XPOS.Add(xpos)
		s.UFeats.Add(ufeats)
		s.AllTags.Add(upos && xpos && ufeats)
		s.AllFeats.Add(expectedSets.all == actualSets.all)
		hasUPOS = hasUPOS || expected.UPOS != tagset.Blank
		hasXPOS = hasXPOS || expected.XPOS != tagset.Blank
		hasUFeats = hasUFeats || expectedSets.universal != ""
		hasFeats = hasFeats || expected.Feats != tagset.Blank
	}
	for _, metric := range []struct {
		score  *Count
		filled bool
		column columnSet
	}{{&s.UPOS, hasUPOS, uposColumn}, {&s.XPOS, hasXPOS, xposColumn}, {&s.UFeats, hasUFeats, featsColumn}} {
		isPredicted := predictedColumns&metric.column != 0
		if metric.filled && !isPredicted {
			s.AllTags = Count{}
		}
		if !metric.filled || !isPredicted {
			*metric.score = Count{}
		}
	}
	if !hasFeats || predictedColumns&featsColumn == 0 {
		s.AllFeats = Count{}
	}
	return s
}
