package tagset

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/internal/tagsyntax"
)

// Parts is the decomposition of a tag.
type Parts struct {
	POS string
	// Features are "Name=Value" items. No name appears twice.
	Features []string
}

// Decompose splits each of a set of distinct tags into its parts, with the one
// scheme that fits the whole set:
//
//	named       NOUN|Case=Nom  NOUN with Case=Nom
//	separated   NN.UTR.SIN     NN with 1=UTR and 2=SIN
//	positional  Ncm-n          N with N1=c, N2=m and N4=n
//	atomic      NNS            NNS with no features
//
// A separated value has the same name in every position, so that agreement is detectable.
// Positions are named without the POS if all tags have the same length.
func Decompose(tags []string) []Parts {
	if sliceutil.MeasureFraction(tags, tagsyntax.HasNamedFeature) >= 0.1 {
		return decomposeEachTag(tags, decomposeNamedTags)
	}
	// In positional tags a hyphen fills an unused position; in ADJ-N it is a separator.
	separator := findSeparator(tags)
	positional := isPositional(tags)
	if separator != "" &&
		(separator != "-" || !positional || sliceutil.MeasureFraction(tags, isUppercaseWithHyphen) > 0.5) {
		return decomposeSeparatedTags(tags, separator)
	}
	if positional {
		isFixedLength := sliceutil.MeasureFraction(tags, func(tag string) bool { return len(tag) == len(tags[0]) }) == 1
		return decomposeEachTag(tags, func(tag string) Parts { return decomposePositionalTags(tag, isFixedLength) })
	}
	return decomposeEachTag(tags, func(tag string) Parts { return Parts{POS: tag} })
}

func decomposeEachTag(tags []string, decompose func(string) Parts) []Parts {
	parts := make([]Parts, len(tags))
	for i, tag := range tags {
		parts[i] = decompose(tag)
	}
	return parts
}

func decomposeNamedTags(tag string) Parts {
	a := Layer{UPOS: true, XPOS: true, Feats: true}.ParseTag(tag)
	if a.UPOS == "" {
		return Parts{POS: tag}
	}
	parts := Parts{POS: a.UPOS}
	items := ParseFeatures(a.Feats)
	if a.XPOS != Blank {
		items = append(items, "XPOS="+a.XPOS)
	}
	for i, item := range items {
		if tagsyntax.IsUnnamedFeature(item) {
			item = strconv.Itoa(i+1) + "=" + item
		}
		name, value, _ := strings.Cut(item, "=")
		index := slices.IndexFunc(parts.Features, func(feature string) bool {
			return ParseFeatureName(feature) == name
		})
		if index >= 0 {
			parts.Features[index] += "," + value
		} else {
			parts.Features = append(parts.Features, item)
		}
	}
	return parts
}

func isUppercaseWithHyphen(tag string) bool {
	return strings.Contains(tag, "-") && tag == strings.ToUpper(tag)
}

// findSeparator returns the character that splits the most tags, or "" if none splits over 35% of them.
func findSeparator(tags []string) string {
	best := ""
	bestFraction := 0.35
	hasDoubleHyphen := func(tag string) bool { return strings.Contains(tag, "--") }
	for separator := range strings.SplitSeq("|.:,+;_/ -", "") {
		if separator == "-" && sliceutil.MeasureFraction(tags, hasDoubleHyphen) > 0.05 {
			continue // These hyphens fill unused positions.
		}
		fraction := sliceutil.MeasureFraction(tags, func(tag string) bool {
			_, values := splitAtSeparator(tag, separator)
			return len(values) > 0
		})
		if fraction > bestFraction {
			best = separator
			bestFraction = fraction
		}
	}
	return best
}

func splitAtSeparator(tag, separator string) (pos string, values []string) {
	fields := strings.Split(tag, separator)
	for _, field := range fields[1:] {
		if field != "" && field != "-" && field != "*" && !slices.Contains(values, field) {
			values = append(values, field)
		}
	}
	if fields[0] == "" || len(values) == 0 { // As in "$." and "-LRB-".
		return tag, nil
	}
	return fields[0], values
}

// decomposeSeparatedTags names the values by greedy graph colouring: in order of descending frequency,
// each value is assigned the smallest positive integer that no co-occurring value uses. Mutually
// exclusive values, such as the cases, therefore tend to share a name.
func decomposeSeparatedTags(tags []string, separator string) []Parts {
	parts := decomposeEachTag(tags, func(tag string) Parts {
		pos, values := splitAtSeparator(tag, separator)
		return Parts{pos, values}
	})
	tagIndices := map[string][]int{}
	var values []string
	for i, part := range parts {
		for _, value := range part.Features {
			if tagIndices[value] == nil {
				values = append(values, value)
			}
			tagIndices[value] = append(tagIndices[value], i)
		}
	}
	slices.SortStableFunc(values, func(a, b string) int { return len(tagIndices[b]) - len(tagIndices[a]) })
	colours := map[string]int{}
	for _, value := range values {
		used := map[int]bool{0: true}
		for _, i := range tagIndices[value] {
			for _, other := range parts[i].Features {
				used[colours[other]] = true
			}
		}
		for used[colours[value]] {
			colours[value]++
		}
	}
	for _, part := range parts {
		for i, value := range part.Features {
			part.Features[i] = strconv.Itoa(colours[value]) + "=" + value
		}
	}
	return parts
}

// isPositional reports whether most tags have at least 4 bytes, and enough have a neighbour that
// differs in one position. Upper-case mnemonics, such as VAFIN and VVFIN, have a higher threshold.
func isPositional(tags []string) bool {
	if sliceutil.MeasureFraction(tags, func(tag string) bool { return len(tag) >= 4 }) < 0.5 {
		return false
	}
	patterns := map[string]int{}
	maskPosition := func(tag string, i int) string { return tag[:i] + "\x00" + tag[i+1:] }
	const maxLength = 32 // This is an upper bound on the tag length of positional tagsets.
	for _, tag := range tags {
		for i := 1; i < len(tag) && len(tag) <= maxLength; i++ {
			patterns[maskPosition(tag, i)]++
		}
	}
	neighbourFraction := sliceutil.MeasureFraction(tags, func(tag string) bool {
		for i := 1; i < len(tag) && len(tag) <= maxLength; i++ {
			if patterns[maskPosition(tag, i)] > 1 {
				return true
			}
		}
		return false
	})
	isMnemonic := sliceutil.MeasureFraction(tags, func(tag string) bool {
		return strings.IndexFunc(tag, isNotUpper) < 0
	}) > 0.5
	return neighbourFraction >= 0.75 || !isMnemonic && neighbourFraction >= 0.4
}

func isNotUpper(r rune) bool { return !unicode.IsUpper(r) }

func decomposePositionalTags(tag string, isFixedLength bool) Parts {
	characters := []rune(tag)
	// A positional tagset may include atomic tags, such as PUNCT and COMMA.
	if len(characters) < 2 || !isFixedLength && len(characters) > 2 && strings.IndexFunc(tag, isNotUpper) < 0 {
		return Parts{POS: tag}
	}
	parts := Parts{POS: string(characters[0])}
	prefix := parts.POS
	if isFixedLength || !unicode.IsLetter(characters[0]) {
		prefix = ""
	}
	for i, value := range characters[1:] {
		if value != '-' {
			parts.Features = append(parts.Features, prefix+strconv.Itoa(i+1)+"="+string(value))
		}
	}
	return parts
}
