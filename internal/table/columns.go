package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/tagset"
)

// Absent is the index of a column that a table does not have.
const Absent = -1

// The column selection options that error messages refer to.
var (
	WordOption      = hint.Option{Name: "word-column"}
	TagOption       = hint.Option{Name: "tag-column"}
	PredictedOption = hint.Option{Name: "predicted-column"}
	uposOption      = hint.Option{Name: "upos-column"}
	featsOption     = hint.Option{Name: "feats-column"}
	sentenceOption  = hint.Option{Name: "sentence-column"}
	documentOption  = hint.Option{Name: "document-column"}
)

// Selectors select columns by 1-based number or header name. An empty selector is inferred.
type Selectors struct {
	Word, Tag, UPOS, Feats, Sentence, Document string
}

// SelectsTags reports whether any of Tag, UPOS and Feats is set.
func (s Selectors) SelectsTags() bool { return s.Tag != "" || s.UPOS != "" || s.Feats != "" }

func (s Selectors) listValues() []string {
	return []string{s.Word, s.Tag, s.UPOS, s.Feats, s.Sentence, s.Document}
}

// Query specifies which columns to resolve.
type Query struct {
	Selectors Selectors
	// Predicted prefers the columns whose header marks them as predictions. Target overrides it.
	Predicted bool
	// Target, if set, resolves the columns that receive its tags, which may be new columns.
	Target *Target
}

// Columns stores the 0-based index of each column type, or Absent. A table's only tag column is XPOS.
type Columns struct {
	Word, UPOS, XPOS, Feats int
	Sentence, Document      int
	// Position is the column of the word numbers within each sentence.
	Position int
}

func (c Columns) usesColumn(column int) bool {
	return slices.Contains([]int{c.Word, c.UPOS, c.XPOS, c.Feats, c.Sentence, c.Document}, column)
}

// ResolveColumns resolves each column from its selector, else from the header, else from unambiguous data.
func (l Layout) ResolveColumns(query Query) (Columns, error) {
	selectors := query.Selectors
	switch {
	case query.Target != nil:
	case query.Predicted:
		return l.resolvePredictedColumns(selectors)
	case !selectors.SelectsTags():
		var err error
		if selectors, err = l.selectRole(goldRole, selectors); err != nil {
			return Columns{}, err
		}
	}
	return l.inferColumns(selectors, query.Target)
}

// inferColumns is like ResolveColumns, but ignores the gold and predicted roles. target may be nil.
func (l Layout) inferColumns(selectors Selectors, target *Target) (Columns, error) {
	c, err := l.applySelectors(selectors, target != nil)
	if err != nil {
		return c, err
	}
	if c.Word == Absent {
		c.Word = l.findWordColumn(c, target == nil)
	}
	if c.Word == Absent {
		return c, hint.Errorf("no word column detected; select one of %s with %v",
			l.formatColumns(l.listColumns()), WordOption)
	}
	if target != nil {
		err = target.findOutputColumns(l, &c, selectors)
	} else {
		err = l.findTagColumn(&c)
	}
	if err != nil {
		return c, err
	}
	if slices.Contains([]int{c.UPOS, c.XPOS, c.Feats}, c.Word) {
		return c, hint.Errorf("column %d is selected for both words and tags; use %v and %v",
			c.Word+1, WordOption, TagOption)
	}
	return c, nil
}

// applySelectors returns the columns that selectors and the header determine.
// allowNewTagColumn lets selectors.Tag exceed the table's width.
func (l Layout) applySelectors(selectors Selectors, allowNewTagColumn bool) (Columns, error) {
	c := Columns{
		Word:     findPreferredName(l.Names, wordNames),
		UPOS:     findPreferredName(l.Names, uposNames),
		XPOS:     findPreferredName(l.Names, xposNames),
		Feats:    findPreferredName(l.Names, featsNames),
		Sentence: findPreferredName(l.Names, sentenceNames),
		Document: findPreferredName(l.Names, documentNames),
		Position: Absent,
	}
	if duplicates := l.findDuplicateNames(c.Word); len(duplicates) == 1 {
		c.Word = duplicates[0] // A numeric "Token #" may precede "Token".
	}
	if selectors.Tag != "" {
		c.UPOS = Absent
		c.Feats = Absent
	}
	for _, field := range []struct {
		option   hint.Option
		selector string
		column   *int
	}{
		{WordOption, selectors.Word, &c.Word},
		{TagOption, selectors.Tag, &c.XPOS},
		{uposOption, selectors.UPOS, &c.UPOS},
		{featsOption, selectors.Feats, &c.Feats},
		{sentenceOption, selectors.Sentence, &c.Sentence},
		{documentOption, selectors.Document, &c.Document},
	} {
		if field.selector != "" {
			column, err := l.resolveSelector(field.selector, allowNewTagColumn && field.option == TagOption)
			if err != nil {
				return c, hint.Errorf("%v: %w", field.option, err)
			}
			*field.column = column
			continue
		}
		// "Sentence #" and "Sentence" change on the same rows, so they are interchangeable.
		isInterchangeable := field.option == sentenceOption || field.option == documentOption
		if duplicates := l.findDuplicateNames(*field.column); len(duplicates) > 1 && !isInterchangeable {
			return c, hint.Errorf("ambiguous columns: %s have equivalent names; select one with %v",
				l.formatColumns(duplicates), l.getSuggestedOption(field.option))
		}
	}
	return c, nil
}

// getSuggestedOption returns the option that an ambiguity error suggests instead of option.
func (l Layout) getSuggestedOption(option hint.Option) hint.Option {
	if option == TagOption || option == uposOption {
		return cmp.Or(l.suggestedTagOption, option)
	}
	return option
}

func (l Layout) newAmbiguousTagError(candidates []int) error {
	return hint.Errorf("ambiguous tag column: %s; select one with %v",
		l.formatColumns(candidates), l.getSuggestedOption(TagOption))
}

// findDuplicateNames returns the non-numeric columns with the normalised name of column, such as "upos1" and "upos2".
func (l Layout) findDuplicateNames(column int) []int {
	var duplicates []int
	for i, name := range l.Names {
		if column != Absent && NormaliseName(name) == NormaliseName(l.Names[column]) &&
			!l.MatchesMostValues(i, IsNumeric) {
			duplicates = append(duplicates, i)
		}
	}
	return duplicates
}

// resolveSelector returns the index for a column number or name. allowNew accepts a number beyond the width.
func (l Layout) resolveSelector(selector string, allowNew bool) (int, error) {
	const maxSkippedColumns = 100 // Later rows may be wider than the sample.
	if number, err := strconv.Atoi(selector); err == nil {
		if number < 1 || number > l.Width+maxSkippedColumns || number > l.Width && !allowNew {
			return 0, fmt.Errorf("column %d is out of range; expected one of %s",
				number, l.formatColumns(l.listColumns()))
		}
		return number - 1, nil
	}
	if column := findExactName(l.Names, selector); column != Absent {
		return column, nil
	}
	return 0, fmt.Errorf("unknown column %q; expected one of %s", selector, l.formatColumns(l.listColumns()))
}

// findWordColumn returns the first unused non-numeric column, or Absent.
func (l Layout) findWordColumn(c Columns, requireTags bool) int {
	for _, column := range l.listColumns() {
		// Without a header, words may be numeric if there is no other candidate column.
		// If tags are optional, two columns may be a counter and the words.
		allowNumbers := l.Names == nil && (l.Width == 1 || l.Width == 2 && (requireTags || !l.isCounterColumn(column)))
		if !c.usesColumn(column) && (allowNumbers || !l.MatchesMostValues(column, IsNumeric)) {
			return column
		}
	}
	return Absent
}

// findTagColumn sets c.XPOS to the column from which tags are read, unless c already has a tag column.
func (l Layout) findTagColumn(c *Columns) error {
	if c.XPOS != Absent {
		return nil
	}
	var named, candidates, unused []int
	for _, column := range l.listColumns() {
		// The header name "pos" can also abbreviate "position".
		if c.usesColumn(column) || column < c.Word && l.isCounterColumn(column) {
			continue
		}
		unused = append(unused, column)
		if len(l.Rows) > 0 && l.MatchesMostValues(column, IsChunkTag) {
			continue
		}
		if slices.Contains(tagNames, NormaliseName(l.GetName(column))) {
			named = append(named, column)
		}
		if !l.MatchesMostValues(column, IsNumeric) && !l.isLemmaColumn(column, c.Word) {
			candidates = append(candidates, column)
		}
	}
	switch {
	case len(named) > 0:
		candidates = named
	case c.UPOS != Absent:
		return nil
	case c.Feats != Absent: // Without a part-of-speech column, "msd" is the whole tag.
		c.XPOS = c.Feats
		c.Feats = Absent
		return nil
	case l.Width <= 2 && len(unused) == 0:
		c.XPOS = c.Word + 1
		return nil
	case l.Width == 2:
		candidates = unused
	}
	if len(candidates) == 0 {
		return hint.Errorf("no tag column detected; select one of %s with %v",
			l.formatColumns(l.listColumns()), l.getSuggestedOption(TagOption))
	}
	if len(candidates) > 1 {
		return l.newAmbiguousTagError(candidates)
	}
	c.XPOS = candidates[0]
	return nil
}

// FindNumberingColumns sets c.Sentence and c.Position from unnamed numeric
// columns left of c.Word: sentence numbers repeat, and positions do not.
func (l Layout) FindNumberingColumns(c *Columns) {
	for column := c.Word - 1; column >= 0; column-- {
		if c.usesColumn(column) || !l.MatchesMostValues(column, IsNumeric) {
			continue
		}
		values := l.ListValues(column)
		repeatCount := 0
		for i := 1; i < len(values); i++ {
			if values[i] == values[i-1] {
				repeatCount++
			}
		}
		isRepeating := 2*repeatCount >= len(values) || 2*len(values) <= len(l.Rows)
		switch {
		case isRepeating && c.Sentence == Absent:
			c.Sentence = column
		case !isRepeating && c.Position == Absent && sliceutil.MeasureFraction(values, isPosition) >= 0.5:
			c.Position = column
		}
	}
}

// Edit replaces the text of one cell.
type Edit struct {
	Column int
	Text   string
}

// SplitTag returns the edits, in column order, that write tag of layer. If c
// lacks a column for one component of the tag, one column receives the whole tag.
func (c Columns) SplitTag(layer tagset.Layer, tag string) []Edit {
	uposColumn := c.UPOS
	xposColumn := c.XPOS
	if uposColumn == Absent {
		uposColumn = xposColumn
	} else if xposColumn == Absent {
		xposColumn = uposColumn
	}
	if !layer.UPOS {
		return []Edit{{xposColumn, tag}}
	}
	if layer.Feats && c.Feats == Absent || layer.XPOS && uposColumn == xposColumn {
		return []Edit{{uposColumn, tag}}
	}
	annotation := layer.ParseTag(tag)
	edits := []Edit{{uposColumn, annotation.UPOS}}
	if layer.XPOS {
		edits = append(edits, Edit{xposColumn, annotation.XPOS})
	}
	if layer.Feats {
		edits = append(edits, Edit{c.Feats, annotation.Feats})
	}
	slices.SortFunc(edits, func(a, b Edit) int { return a.Column - b.Column })
	return slices.CompactFunc(edits, func(a, b Edit) bool { return a.Column == b.Column })
}
