package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/tagsyntax"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// pennPOS is the Penn Treebank tagset.
var pennPOS = strings.Fields(`CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP
	SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB`)

// posSet matches tags by their part of speech, so that unseen feature combinations also match.
type posSet map[string]bool

// standardPOS contains the UD and Penn tags, which are recognised with any model.
var standardPOS = newPOSSet(slices.Concat(tagsyntax.UniversalPOS, pennPOS))

func newPOSSet(tags []string) posSet {
	set := posSet{}
	for _, tag := range tags {
		set[extractPOS(tag)] = true
		if _, xpos, found := strings.Cut(tag, tagsyntax.XPOSMarker); found {
			set[extractPOS(xpos)] = true
		}
	}
	return set
}

func extractPOS(tag string) string { return tagset.Layer{UPOS: true, Feats: true}.ParseTag(tag).UPOS }

func (s posSet) containsTag(cell string) bool { return s[extractPOS(cell)] }

// matchesCells reports whether most of cells, which are not blank, are in the set.
func (s posSet) matchesCells(cells []string) bool {
	// "O" is the majority label of an entity column, and a pronoun in some tagsets.
	filtered := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "O" })
	if len(filtered) > 0 {
		cells = filtered
	}
	knownFraction := sliceutil.MeasureFraction(cells, s.containsTag)
	return knownFraction > 0.6 || knownFraction >= 0.5 && !slices.ContainsFunc(cells, func(cell string) bool {
		return !s.containsTag(cell) && strings.ContainsFunc(cell, unicode.IsLower)
	})
}

// Target describes the tags that a model will write into a file.
type Target struct {
	Layer tagset.Layer
	Tags  []string

	pos posSet
	// feats contains the FEATS values of Tags.
	feats map[string]bool
}

// NewTarget returns the target for a model with the given layer and tags.
func NewTarget(layerName string, tags []string) (*Target, error) {
	layer, err := tagset.ParseLayer(tagset.InferColumnLayer(layerName, tags))
	if err != nil {
		return nil, err
	}
	t := &Target{Layer: layer, Tags: tags, pos: newPOSSet(tags), feats: map[string]bool{}}
	for _, tag := range tags {
		t.feats[layer.ParseTag(tag).Feats] = true
	}
	return t, nil
}

// IsModelTag reports whether cell has a part of speech of the model.
func (t *Target) IsModelTag(cell string) bool { return t.pos.containsTag(cell) }

// IsKnownTag reports whether cell has a part of speech of the model, of UD or of the Penn Treebank.
func (t *Target) IsKnownTag(cell string) bool {
	return t.IsModelTag(cell) || standardPOS.containsTag(cell)
}

// AreKnownTags reports whether cells is empty, or mostly model tags, or mostly UD and Penn tags.
func (t *Target) AreKnownTags(cells []string) bool {
	return t.areModelTags(cells) || standardPOS.matchesCells(cells)
}

// areModelTags reports whether cells is empty or mostly model tags.
func (t *Target) areModelTags(cells []string) bool {
	return len(cells) == 0 || t.pos.matchesCells(cells)
}

var featsPattern = textfile.NewLazyRegexp(`^[\w\[\]]+ ?= ?[\w,]+( ?\| ?[\w\[\]]+ ?= ?[\w,]+)*$`)

// AreFeatures reports whether cells is empty, or mostly Name=Value lists and FEATS values of the model.
func (t *Target) AreFeatures(cells []string) bool {
	return len(cells) == 0 || sliceutil.MeasureFraction(cells, func(cell string) bool {
		return featsPattern().MatchString(cell) || t.feats[cell]
	}) > 0.5
}

// ListInformativeCells returns the cells of column that are neither blank nor
// equal to the word; a punctuation token equals its own tag, lemma and gloss.
// If there are none, it returns the cells that are equal to the word.
func (l Layout) ListInformativeCells(column, wordColumn int) []string {
	var cells, wordCopies []string
	for _, row := range l.Rows {
		switch {
		case column >= len(row) || IsBlankCell(row[column]):
		case wordColumn < len(row) && row[column] == row[wordColumn]:
			wordCopies = append(wordCopies, row[column])
		default:
			cells = append(cells, row[column])
		}
	}
	if cells == nil {
		return wordCopies
	}
	return cells
}

// ambiguousFeatsNames also name columns of morphemes and of notes.
var ambiguousFeatsNames = []string{"morph", "morphology", "features"}

// findOutputColumns restricts the tag columns of c to those that may be
// overwritten. If there is none, it selects a new column after the last.
func (t *Target) findOutputColumns(l Layout, c *Columns, selectors Selectors) error {
	if selectors.Tag != "" {
		return nil
	}
	listCells := func(column int) []string { return l.ListInformativeCells(column, c.Word) }
	getName := func(column int) string { return NormaliseName(l.GetName(column)) }
	if c.Feats != Absent && selectors.Feats == "" && slices.Contains(ambiguousFeatsNames, getName(c.Feats)) &&
		!t.AreFeatures(listCells(c.Feats)) && !t.AreKnownTags(listCells(c.Feats)) {
		c.Feats = Absent
	}
	if c.XPOS != Absent {
		// A column named for XPOS is not overwritten with UPOS.
		if t.Layer.UPOS && c.UPOS == Absent && slices.Contains(xposNames, getName(c.XPOS)) &&
			!t.areModelTags(listCells(c.XPOS)) {
			c.UPOS = l.Width
		}
		return nil
	}
	candidates := t.findTagCandidates(l, *c)
	switch {
	case len(candidates) > 1:
		return hint.Errorf("%w, or set it to %d to add a column", l.newAmbiguousTagError(candidates), l.Width+1)
	case len(candidates) == 1:
		c.XPOS = candidates[0]
	case c.UPOS != Absent:
		// A column named for UPOS is not overwritten with another layer.
		if !t.Layer.UPOS && selectors.UPOS == "" && !t.areModelTags(listCells(c.UPOS)) {
			c.XPOS = l.Width
		}
	case c.Feats != Absent && (getName(c.Feats) == "msd" || t.AreKnownTags(listCells(c.Feats))):
		// Without a part-of-speech column, "msd" is the whole tag.
		c.XPOS = c.Feats
		c.Feats = Absent
	default:
		c.XPOS = max(l.Width, c.Word+1)
	}
	return nil
}

// findTagCandidates returns the unused tag columns: by name if there is a header, and otherwise by value.
func (t *Target) findTagCandidates(l Layout, c Columns) []int {
	var named, withModelTags, withStandardTags, blank []int
	for _, column := range l.listColumns() {
		if c.usesColumn(column) {
			continue
		}
		cells := l.ListInformativeCells(column, c.Word)
		switch {
		case l.Names != nil:
			if t.isNamedTagColumn(l, column, c.Word) {
				named = append(named, column)
			}
		case len(cells) == 0:
			blank = append(blank, column)
		case l.isCounterColumn(column):
		case t.pos.matchesCells(cells):
			withModelTags = append(withModelTags, column)
		case standardPOS.matchesCells(cells):
			withStandardTags = append(withStandardTags, column)
		}
	}
	switch {
	case l.Names != nil:
		return named
	case len(withModelTags) > 0:
		return withModelTags
	case len(withStandardTags) == 1:
		return withStandardTags
	case len(withStandardTags) == 0 && len(blank) == 1:
		return blank
	}
	return nil
}

// isNamedTagColumn reports whether column has one of tagNames and consistent values:
// "pos" also means position, and "tag" and "label" also name entities and classes.
func (t *Target) isNamedTagColumn(l Layout, column, wordColumn int) bool {
	name := NormaliseName(l.GetName(column))
	cells := l.ListInformativeCells(column, wordColumn)
	switch {
	case !slices.Contains(tagNames, name) || column < wordColumn && l.isCounterColumn(column):
		return false
	case t.AreKnownTags(cells):
		return true
	}
	return name != "label" && sliceutil.MeasureFraction(cells, IsChunkTag) < 0.5 &&
		sliceutil.MeasureFraction(cells, IsNumeric) < 0.9
}

// ChooseTagName returns a tag column name that is not in l.Names. It returns preferred if that name is unused.
func (l Layout) ChooseTagName(preferred string) string {
	for _, name := range []string{preferred, "pos", "postag"} {
		if findPreferredName(l.Names, []string{name}) == Absent {
			return name
		}
	}
	return "xpos"
}
