package hmm

import "strings"

// Token classes, for unknown words whose shape predicts the tag better than their suffix.
const (
	noClass        = iota
	cardinalNumber // Example: 1984
	ordinalNumber  // Example: "15."
	compoundNumber // Examples: 3.14, 12:30, 1939-45
	suffixedNumber // Examples: 1960s, 21st
	htmlEntity     // Example: &amp;
	classCount
)

func classifyToken(word string) int {
	const digits = "0123456789"
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if word == "" || word[0] > ':' { // Fast path: no class starts with a byte above ':'.
		return noClass
	}
	rest := strings.TrimLeft(word, digits)
	switch {
	case rest == "":
		return cardinalNumber
	case rest == "." && rest != word:
		return ordinalNumber
	case strings.Trim(word, digits+".,:-") == "" && strings.TrimRight(word, digits) != word:
		return compoundNumber
	case rest != word && len(rest) <= 3 && strings.Trim(rest, letters) == "":
		return suffixedNumber
	case len(word) > 2 && word[0] == '&' && strings.IndexByte(word, ';') == len(word)-1:
		return htmlEntity
	}
	return noClass
}
