package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tagbench/tagbench/internal/nfc"
)

// The header names of each column type, normalised, in order of preference.
var (
	wordNames     = strings.Fields("form word wordform token words tokens forms orth wort mot palabra")
	uposNames     = strings.Fields("upos upostag cpostag cpos universalpos")
	xposNames     = strings.Fields("xpos xpostag")
	tagNames      = strings.Fields("pos postag postags tag tags partofspeech label wortart")
	featsNames    = strings.Fields("feats feat features ufeats morph morphology msd")
	documentNames = strings.Fields("docid documentid document doc textid")
	sentenceNames = strings.Fields(`sentid sentenceid sentence sent sentenceno sentencenr sentencenumber
		sentno sentnr sentnum sentenceidx sid satz satznr`)

	annotationNames = slices.Concat(uposNames, xposNames, tagNames, featsNames)
	reservedNames   = slices.Concat(wordNames, annotationNames, sentenceNames, documentNames)
)

// NormaliseName reduces a name such as "Sentence #" or "POS_tag" to its letters, in lower case.
func NormaliseName(name string) string {
	const maxNameBytes = 200 // Detection also passes data cells, which may be very long.
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name[:min(len(name), maxNameBytes)])
}

// IsReservedName reports whether a header name selects the word, a tag or the numbering.
func IsReservedName(name string) bool { return slices.Contains(reservedNames, NormaliseName(name)) }

func isWordName(name string) bool { return slices.Contains(wordNames, NormaliseName(name)) }

func isAnnotationName(name string) bool { return slices.Contains(annotationNames, NormaliseName(name)) }

// findPreferredName returns the index of the name that is earliest in candidates once normalised, or Absent.
func findPreferredName(names, candidates []string) int {
	index := Absent
	for i, name := range names {
		if rank := slices.Index(candidates, NormaliseName(name)); rank >= 0 {
			index = i
			candidates = candidates[:rank] // Only a name of higher preference can replace the current match.
		}
	}
	return index
}

// findExactName returns the index of target in names, ignoring case and Unicode normalisation, or Absent.
func findExactName(names []string, target string) int {
	return slices.IndexFunc(names, func(name string) bool {
		return strings.EqualFold(nfc.NormaliseString(name), nfc.NormaliseString(target))
	})
}
