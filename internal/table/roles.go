package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/textfile"
)

// columnRole distinguishes gold from predicted tag columns, by header name.
type columnRole int

const (
	noRole columnRole = iota
	goldRole
	predictedRole
)

// roleKeywords lists the normalised keywords of each role. A keyword is the whole
// name, or a prefix or suffix of a tag column name: "pred_upos", "POS (gold)".
var roleKeywords = map[columnRole][]string{
	goldRole: strings.Fields(`gold goldstandard true truth groundtruth ytrue reference ref correct actual
		expected manual`),
	predictedRole: strings.Fields(`predicted prediction predictions predict pred preds ypred yhat
		system sys guess guessed auto automatic hyp hypothesis output model tagger`),
}

// conllPredictedNames are the CoNLL-2009 names for predictions: "P" and the gold column's name.
var conllPredictedNames = strings.Fields("ppos pfeat pfeats")

// parseRole splits a header name into a role and a tag column name, which may be empty.
func parseRole(name string) (columnRole, string) {
	name = NormaliseName(name)
	if slices.Contains(conllPredictedNames, name) {
		return predictedRole, name[1:]
	}
	for _, role := range []columnRole{goldRole, predictedRole} {
		for _, keyword := range roleKeywords[role] {
			for _, base := range []string{strings.TrimPrefix(name, keyword), strings.TrimSuffix(name, keyword)} {
				if base != name && (base == "" || isAnnotationName(base)) {
					return role, base
				}
			}
		}
	}
	return noRole, ""
}

// hasRoleName reports whether a header name marks gold or predicted tags.
func hasRoleName(name string) bool {
	role, _ := parseRole(name)
	return role != noRole
}

// resolvePredictedColumns resolves the predicted tags. The tag selectors
// describe the gold file, so they apply only if the header names no predictions.
func (l Layout) resolvePredictedColumns(selectors Selectors) (Columns, error) {
	withSuggestion := l
	withSuggestion.suggestedTagOption = PredictedOption
	withoutTags := Selectors{Word: selectors.Word, Sentence: selectors.Sentence, Document: selectors.Document}
	predicted, err := withSuggestion.selectRole(predictedRole, withoutTags)
	if err != nil {
		return Columns{}, err
	}
	if predicted.SelectsTags() {
		c, err := l.inferColumns(predicted, nil)
		if err != nil {
			return c, err
		}
		return c, l.checkNotRetagged(c)
	}
	c, err := l.inferColumns(selectors, nil)
	if err == nil && selectors.SelectsTags() && l.findRole(c.XPOS) != goldRole {
		return c, l.checkUnambiguousColumns(c, nil)
	}
	if c, err = withSuggestion.inferColumns(withoutTags, nil); err != nil {
		return c, err
	}
	return c, l.checkUnambiguousColumns(c, l.findGenericTagColumns(c))
}

// findRole returns the role of column. A keyword alone, such as "ref" or "output",
// is ambiguous, so it applies only if another column has the same tagset.
func (l Layout) findRole(column int) columnRole {
	if column == Absent || column >= len(l.Names) {
		return noRole
	}
	role, base := parseRole(l.Names[column])
	if role == noRole || base != "" || strings.Contains(NormaliseName(l.Names[column]), "pred") {
		return role
	}
	if slices.ContainsFunc(l.listColumns(), func(other int) bool { return l.sharesTagset(column, other) }) {
		return role
	}
	return noRole
}

// selectRole returns selectors with the tag columns that have role, if there are any.
func (l Layout) selectRole(role columnRole, selectors Selectors) (Selectors, error) {
	var tagColumns, uposColumns, featsColumns []int
	for column, name := range l.Names {
		if l.findRole(column) != role {
			continue
		}
		_, base := parseRole(name)
		switch {
		case slices.Contains(uposNames, base):
			uposColumns = append(uposColumns, column)
		case slices.Contains(featsNames, base):
			featsColumns = append(featsColumns, column)
		default:
			tagColumns = append(tagColumns, column)
		}
	}
	// As in inferColumns, UPOS without an XPOS column is the whole tag.
	if tagColumns == nil {
		tagColumns = uposColumns
		uposColumns = nil
	}
	for _, field := range []struct {
		candidates []int
		selector   *string
	}{{tagColumns, &selectors.Tag}, {uposColumns, &selectors.UPOS}, {featsColumns, &selectors.Feats}} {
		if len(field.candidates) > 1 {
			return selectors, l.newAmbiguousTagError(field.candidates)
		}
		if len(field.candidates) == 1 {
			*field.selector = strconv.Itoa(field.candidates[0] + 1)
		}
	}
	return selectors, nil
}

// sharesTagset reports whether at least half of the values of column occur in other.
// It ignores punctuation, which is the same in words, lemmas and tags.
func (l Layout) sharesTagset(column, other int) bool {
	if column == other || other == Absent {
		return false
	}
	otherValues := dataset.NewVocabulary(l.ListValues(other))
	values := slices.DeleteFunc(l.ListValues(column), func(cell string) bool {
		return NormaliseName(cell) == "" && !textfile.IsDigits(cell)
	})
	return len(values) > 0 && sliceutil.MeasureFraction(values, func(cell string) bool {
		_, found := otherValues.ID(cell)
		return found
	}) >= 0.5
}

// findGenericTagColumns returns the columns named "tag" that retagging may have
// appended after the UPOS or XPOS column of c.
func (l Layout) findGenericTagColumns(c Columns) []int {
	var columns []int
	for column, name := range l.Names {
		isAppended := NormaliseName(name) == "tag" && column > max(c.UPOS, c.Feats)
		if isAppended && (column != c.XPOS || c.UPOS != Absent) {
			columns = append(columns, column)
		}
	}
	return columns
}

// checkNotRetagged fails if the header names gold and predicted tags, and ends with the column that
// retagging appends to such a table, since that column contains newer predictions.
func (l Layout) checkNotRetagged(c Columns) error {
	last := len(l.Names) - 1
	hasGold := slices.ContainsFunc(l.listColumns(), func(column int) bool { return l.findRole(column) == goldRole })
	if !hasGold || c.usesColumn(last) || NormaliseName(l.Names[last]) != "tag" {
		return nil
	}
	return l.newAmbiguousPredictionError(c, []int{last})
}

// checkUnambiguousColumns fails if alternatives is not empty, or an unused column has the tagset of a tag column of c.
func (l Layout) checkUnambiguousColumns(c Columns, alternatives []int) error {
	for _, column := range l.listColumns() {
		if !c.usesColumn(column) && l.findRole(column) != goldRole &&
			(l.sharesTagset(column, c.XPOS) || l.sharesTagset(column, c.UPOS)) {
			alternatives = append(alternatives, column)
		}
	}
	if alternatives == nil {
		return nil
	}
	return l.newAmbiguousPredictionError(c, alternatives)
}

func (l Layout) newAmbiguousPredictionError(c Columns, alternatives []int) error {
	candidates := append(alternatives, c.UPOS, c.XPOS)
	candidates = slices.DeleteFunc(candidates, func(column int) bool { return column == Absent })
	slices.Sort(candidates)
	return hint.Errorf("ambiguous prediction column: %s; select one with %v",
		l.formatColumns(slices.Compact(candidates)), PredictedOption)
}
