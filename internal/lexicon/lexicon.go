// Package lexicon reads the lookup tables that accompany a corpus: morphological lexicons and tag maps.
package lexicon

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/tagsyntax"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

const (
	maxTagsPerWord = 10_000
	// udpipeWidth is the number of columns in a UDPipe dictionary: form, lemma, UPOS, XPOS and FEATS.
	udpipeWidth = 5
)

// Read reads a tab-separated morphological lexicon in the format of HunPos
// (a word, then its tags) or UDPipe (form, lemma, UPOS, XPOS and FEATS). UDPipe
// analyses are formatted as tags of layerName, a value of corpus.Corpus.Layer. Repeated
// words are merged. If includeWord is not nil, it selects the words to load.
func Read(path, encoding, layerName string, includeWord func(word string) bool) (dataset.Lexicon, error) {
	layer, err := tagset.ParseLayer(layerName)
	if err != nil {
		return nil, err
	}
	lines, err := textfile.Open(path, encoding)
	if err != nil {
		return nil, err
	}
	defer lines.Close()
	return parseLexicon(lines, layer, includeWord)
}

func parseLexicon(lines *textfile.Lines, layer tagset.Layer, includeWord func(string) bool) (dataset.Lexicon, error) {
	const sampleLineCount = 200
	head := lines.Peek(func(head []string) bool { return len(head) == sampleLineCount })
	dialect := table.DetectDialect('\t', head)
	isUDPipe := isUDPipeLexicon(dialect, head)
	lexicon := dataset.Lexicon{}
	entryCount := 0
	internedTags := map[string]string{}
	var cells []string
	for lines.Next() {
		line := nfc.NormaliseString(lines.Text())
		if textfile.TrimPadding(line) == "" {
			continue
		}
		cells = appendDecodedCells(cells[:0], dialect, line)
		for len(cells) > 1 && cells[len(cells)-1] == "" && (!isUDPipe || len(cells) > udpipeWidth) {
			cells = cells[:len(cells)-1]
		}
		switch {
		case cells[0] == "":
			return nil, lines.Errorf("missing word before the first tab")
		case isUDPipe && len(cells) != udpipeWidth:
			return nil, lines.Errorf("got %s, expected %d: form, lemma, UPOS, XPOS and FEATS",
				dialect.FormatFieldCount(len(cells)), udpipeWidth)
		case len(cells) == 1:
			return nil, lines.Errorf("%q has no tags; precede each tag with a tab", textfile.TruncateText(line))
		}
		entryCount++
		word := cells[0]
		if includeWord != nil && !includeWord(word) {
			continue
		}
		tags := cells[1:]
		if isUDPipe {
			tags = append(tags[:0], layer.FormatTag(tagset.Annotation{
				UPOS:  table.NormaliseBlank(cells[2]),
				XPOS:  table.NormaliseBlank(cells[3]),
				Feats: table.NormaliseBlank(tagsyntax.TrimFeatures(cells[4])),
			}))
		}
		wordTags := lexicon[word]
		for _, tag := range tags {
			if table.IsBlankCell(tag) || slices.Contains(wordTags, tag) {
				continue
			}
			if len(wordTags) == maxTagsPerWord {
				return nil, lines.Errorf("%q exceeds the limit of %d tags; write one word per line",
					textfile.TruncateText(word), maxTagsPerWord)
			}
			if _, found := internedTags[tag]; !found {
				tag = strings.Clone(tag)
				internedTags[tag] = tag
			}
			wordTags = append(wordTags, internedTags[tag])
		}
		if wordTags != nil {
			lexicon[strings.Clone(word)] = wordTags
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if entryCount == 0 || includeWord == nil && len(lexicon) == 0 {
		return nil, textfile.Errorf(lines.Name(), 0, "lexicon contains no tags of layer %s", layer.Name())
	}
	return lexicon, nil
}

// appendDecodedCells appends the values of the tab-separated cells of line, including empty ones.
func appendDecodedCells(values []string, dialect table.Dialect, line string) []string {
	for cell := range strings.SplitSeq(line, "\t") {
		values = append(values, dialect.DecodeCell(cell))
	}
	return values
}

// isUDPipeLexicon reports whether most lines of head are UDPipe analyses.
func isUDPipeLexicon(dialect table.Dialect, head []string) bool {
	var analysisCount, otherCount int
	for _, line := range head {
		if isUDPipeAnalysis(appendDecodedCells(nil, dialect, line)) {
			analysisCount++
		} else if textfile.TrimPadding(line) != "" {
			otherCount++
		}
	}
	return analysisCount > otherCount
}

// isUDPipeAnalysis distinguishes the five UDPipe columns from a word with four tags.
func isUDPipeAnalysis(cells []string) bool {
	if len(cells) < udpipeWidth {
		return false
	}
	feats := cells[4]
	return feats == tagset.Blank || !tagsyntax.HasNamedFeature(feats) && !tagsyntax.IsUnnamedFeature(feats) ||
		feats == "" && tagsyntax.IsUniversal(cells[2]) && !tagsyntax.IsUniversal(cells[1])
}

// Coverage measures the agreement of a lexicon with tagged text.
type Coverage struct {
	// Tokens counts all tokens, Listed the tokens whose word is in the lexicon, and
	// Matched the tokens whose entry also contains their tag.
	Tokens, Listed, Matched int
	// lemmaCount counts the tokens whose entry contains the word itself as an incorrect tag.
	lemmaCount int
}

// String returns the coverage percentages.
func (c Coverage) String() string {
	return fmt.Sprintf("covers %.1f%% of the tokens, and has the gold tag for %.1f%% of the covered tokens",
		100*float64(c.Listed)/float64(max(c.Tokens, 1)), 100*float64(c.Matched)/float64(max(c.Listed, 1)))
}

// Check returns a warning if the coverage is implausibly low or high.
func (c Coverage) Check() []error {
	var warning error
	switch {
	case c.Listed == 0:
		warning = fmt.Errorf("the lexicon covers 0 of %d corpus tokens; check its language and encoding", c.Tokens)
	case 2*c.Matched < c.Listed:
		warning = hint.Errorf("the lexicon %v; its tagset may differ from the corpus tagset; check %v", c,
			hint.Option{Name: "tags"})
	case 4*c.lemmaCount > c.Listed:
		warning = fmt.Errorf("the lexicon lists the word itself as a tag for %d of %d tokens, which indicates lemmas; "+
			"expected a word and its tags, or the five columns form, lemma, UPOS, XPOS and FEATS",
			c.lemmaCount, c.Listed)
	case c.Matched == c.Tokens && c.Tokens >= 1000:
		warning = fmt.Errorf("the lexicon contains the gold tag of all %d tokens; "+
			"if it was built from this corpus, it leaks test labels", c.Tokens)
	default:
		return nil
	}
	return []error{warning}
}

// MeasureCoverage looks up every token of sentences with lexicon.Find.
func MeasureCoverage(lexicon dataset.Lexicon, sentences []dataset.Sentence) Coverage {
	c := Coverage{Tokens: dataset.CountTokens(sentences)}
	for _, sentence := range sentences {
		for i, word := range sentence.Words {
			goldTag := sentence.Tags[i]
			tags, found := lexicon.Find(word)
			if found {
				c.Listed++
			}
			if slices.Contains(tags, goldTag) {
				c.Matched++
			}
			if slices.ContainsFunc(tags, func(tag string) bool {
				return tag != goldTag && strings.EqualFold(tag, word)
			}) {
				c.lemmaCount++
			}
		}
	}
	return c
}
