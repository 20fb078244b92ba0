package corpus

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// Check returns warnings about properties of the corpus that could invalidate a study:
// duplicates, overlap between its official parts, corrupt words, and all of CheckTags.
func (c *Corpus) Check() []error {
	return slices.Concat(c.CheckTags(), c.checkDuplicates(), c.checkOverlap(), c.checkWords())
}

// CheckTags returns the warnings that apply to any use of the corpus and are cheap to
// compute: blank tags, near-duplicate tags, an implausibly large tagset and very long sentences.
func (c *Corpus) CheckTags() []error {
	tags, tagIDByAnnotation := c.countTags()
	return slices.Concat(
		c.readWarnings,
		c.checkUninformativeTags(tags),
		checkNearDuplicateTags(tags.Items),
		c.checkFeatureOrder(),
		c.checkTagsetSize(tags),
		c.checkSentenceLengths(),
		c.checkUndetectedHeaders(tags, tagIDByAnnotation),
	)
}

func (c *Corpus) checkUninformativeTags(tags *dataset.Vocabulary) []error {
	blankCount := 0
	for id, tag := range tags.Items {
		if tag == tagset.Blank || strings.HasPrefix(tag, tagset.Blank+"|") {
			blankCount += int(tags.Counts[id])
		}
	}
	var warnings []error
	if blankCount > 0 {
		warnings = append(warnings, fmt.Errorf(
			"the tag is blank (_) on %d of %d tokens; _ is trained and scored as a regular tag",
			blankCount, len(c.wordIDs)))
	}
	if tags.Len() == 1 {
		warnings = append(warnings,
			fmt.Errorf("every word has the tag %q, so every tagger will score 100%%", tags.Items[0]))
	}
	return warnings
}

// checkUndetectedHeaders warns about a spreadsheet whose first token has a unique tag.
func (c *Corpus) checkUndetectedHeaders(tags *dataset.Vocabulary, tagIDByAnnotation []int32) []error {
	var warnings []error
	for _, file := range c.Files {
		first := c.sentenceStarts[file.From]
		tagID := tagIDByAnnotation[c.annotationIDs[first]]
		if tags.Counts[tagID] == 1 && len(c.wordIDs) > 30*tags.Len() && file.format.IsSpreadsheet {
			warnings = append(warnings, hint.Errorf(
				"only the first word, %q, has the tag %q; if %s is a header, select its columns with %v and %v",
				c.words.Items[c.wordIDs[first]], tags.Items[tagID], c.Position(file.From, 0),
				table.WordOption, table.TagOption))
		}
	}
	return warnings
}

// checkNearDuplicateTags warns about tags that are equal after a normalisation.
func checkNearDuplicateTags(tags []string) []error {
	var warnings []error
	for _, rule := range []struct {
		difference string
		normalise  func(tag string) string
	}{
		{"case", strings.ToLower},
		{"invisible or full-width characters", foldInvisibleAndWide},
		{"the order of their features", sortTagFeatures},
	} {
		firstByKey := map[string]string{}
		var pairCount int
		var example string
		for _, tag := range tags {
			key := rule.normalise(tag)
			first, found := firstByKey[key]
			if !found {
				firstByKey[key] = tag
				continue
			}
			pairCount++
			if pairCount == 1 {
				example = fmt.Sprintf("%q and %q", first, tag)
			}
		}
		if pairCount > 0 {
			warnings = append(warnings, fmt.Errorf("tags that differ only in %s are distinct: %s, such as %s",
				rule.difference, textfile.FormatCount(pairCount, "pair"), example))
		}
	}
	return warnings
}

// foldInvisibleAndWide removes format characters from tag, and folds full-width characters.
func foldInvisibleAndWide(tag string) string {
	isFormatCharacter := func(r rune) bool { return unicode.Is(unicode.Cf, r) }
	return strings.Join(strings.FieldsFunc(width.Fold.String(tag), isFormatCharacter), "")
}

func sortTagFeatures(tag string) string {
	layer := tagset.Layer{UPOS: true, Feats: true}
	return layer.FormatTag(layer.ParseTag(tag))
}

func (c *Corpus) checkFeatureOrder() []error {
	if layer, _ := tagset.ParseLayer(c.Layer); !layer.Feats {
		return nil
	}
	var original, sorted dataset.Vocabulary
	for _, annotation := range c.annotations {
		original.Add(annotation.Feats)
		sorted.Add(strings.Join(tagset.ParseFeatures(annotation.Feats), "|"))
	}
	mergedCount := original.Len() - sorted.Len()
	if mergedCount <= 0 {
		return nil
	}
	return []error{fmt.Errorf("inconsistent feature order (%s); "+
		"the features were sorted, and equal tags were merged", textfile.FormatCount(mergedCount, "case"))}
}

func (c *Corpus) checkTagsetSize(tags *dataset.Vocabulary) []error {
	// The largest real tagsets have far fewer than one tag per two word types.
	typeCount := c.words.Len()
	if tags.Len() < 6000 && (tags.Len() < 100 || 2*tags.Len() <= typeCount) {
		return nil
	}
	return []error{hint.Errorf("implausibly large tagset: %d distinct tags for %d word types (%q, %q, ...); "+
		"the tag column is probably incorrect; check %v and %v", tags.Len(), typeCount,
		textfile.TruncateText(tags.Items[0]), textfile.TruncateText(tags.Items[1]), layerOption, table.TagOption)}
}

func (c *Corpus) checkSentenceLengths() []error {
	const maxPlausibleLength = 500
	getLength := func(sentence int) int32 { return c.sentenceStarts[sentence+1] - c.sentenceStarts[sentence] }
	var longCount, longestIndex int
	for i := range len(c.sentenceStarts) - 1 {
		if getLength(i) > maxPlausibleLength {
			longCount++
		}
		if getLength(i) > getLength(longestIndex) {
			longestIndex = i
		}
	}
	if longCount == 0 {
		return nil
	}
	return []error{fmt.Errorf("%s of over %d tokens, the longest with %d at %s; sentence boundaries may be missing",
		textfile.FormatCount(longCount, "sentence"), maxPlausibleLength, getLength(longestIndex),
		c.Position(longestIndex, 0))}
}

func (c *Corpus) checkDuplicates() []error {
	var duplicateCount, conflictCount, exampleIndex int
	for i, first := range dataset.FindFirstOccurrences(c.Sentences) {
		if first == i {
			continue
		}
		duplicateCount++
		if duplicateCount == 1 {
			exampleIndex = i
		}
		if !slices.Equal(c.Sentences[i].Tags, c.Sentences[first].Tags) {
			conflictCount++
		}
	}
	if duplicateCount == 0 {
		return nil
	}
	return []error{fmt.Errorf("%s (%d with conflicting tags), the first at %s; "+
		"cross-validation assigns each to the fold of its first occurrence",
		textfile.FormatCount(duplicateCount, "duplicate sentence"), conflictCount, c.Position(exampleIndex, 0))}
}

func (c *Corpus) checkOverlap() []error {
	train := dataset.SelectSentences(c.Sentences, c.PartIndices(Train))
	var warnings []error
	for _, part := range []Part{Dev, Test} {
		indices := c.PartIndices(part)
		sentences := dataset.SelectSentences(c.Sentences, indices)
		overlap := dataset.FindOverlap(train, sentences)
		if len(overlap) == 0 {
			continue
		}
		tokenCount := dataset.CountTokens(dataset.SelectSentences(sentences, overlap))
		warnings = append(warnings, fmt.Errorf(
			"%s and train overlap: %d of %d %[1]s sentences (%[4]s) also occur in train, the first at %[5]s",
			part, len(overlap), len(indices), textfile.FormatCount(tokenCount, "token"),
			c.Position(indices[overlap[0]], 0)))
	}
	return warnings
}

var spreadsheetValuePattern = textfile.NewLazyRegexp(
	`^(\d\d?[-. ]+(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|#(NAME\?|VALUE!|REF!|ERROR!)|\d\.\d+E\+\d\d)$`)

// checkWords warns about the first word that a spreadsheet or a wrong encoding has corrupted.
func (c *Corpus) checkWords() []error {
	for id, word := range c.words.Items {
		var problem string
		switch {
		case len(word) >= 5 && (word[0] == '#' || textfile.IsDigits(word[:1])) &&
			spreadsheetValuePattern().MatchString(word):
			problem = "may be a word that a spreadsheet has converted to a date, number or formula"
		case strings.Contains(word, "\uFFFD"):
			problem = "contains a replacement character, which indicates a wrong encoding"
		default:
			continue
		}
		tokenIndex := int32(slices.Index(c.wordIDs, int32(id)))
		nextSentence, _ := slices.BinarySearch(c.sentenceStarts, tokenIndex+1)
		position := c.Position(nextSentence-1, int(tokenIndex-c.sentenceStarts[nextSentence-1]))
		return []error{fmt.Errorf("%q at %s %s", word, position, problem)}
	}
	return nil
}
