package report

import (
	"fmt"
	"slices"
	"strings"
)

// latexDocumentName is the stem of the LaTeX document that inputs all tables.
const latexDocumentName = "all-tables"

// reservedNames are the stems of the standard outputs. Each sweep's ID is also reserved, as a prefix.
var reservedNames = []string{
	latexDocumentName, "ranking", "accuracy", "scores", "grids",
	"tagset-size", "tagset-size-oov", "slopes", "slope-differences",
	"lead", "tests", "tests-across-corpora", "tests-by-corpus",
	"cost", "training-cost", "tagging-speed",
	"by-frequency", "by-ambiguity", "by-part-of-speech", "by-feature", "confusions", "disagreements",
	"samples", "taggers",
}

const maxStemLength = 64

func isInvalidStemCharacter(character rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_", character)
}

// validateOutputName checks that name is a portable file stem and is not reserved.
func validateOutputName(name string) error {
	if name == "" || len(name) > maxStemLength || name[0] == '-' || strings.ContainsFunc(name, isInvalidStemCharacter) {
		return fmt.Errorf("invalid output name %q, expected a file stem of 1 to %d ASCII letters, digits, - and _ "+
			"that does not start with -", name, maxStemLength)
	}
	lowerName := strings.ToLower(name)
	hasSweepPrefix := slices.ContainsFunc(sweepKinds, func(sweep sweepKind) bool {
		return strings.HasPrefix(lowerName, string(sweep.id))
	})
	if hasSweepPrefix || slices.Contains(reservedNames, lowerName) {
		return fmt.Errorf("output name %q is reserved for a standard output; use a name such as %q",
			name, "my-"+lowerName)
	}
	return nil
}

// sanitiseStem converts name to a lower-case file stem that is valid on every platform. The result may be empty.
func sanitiseStem(name string) string {
	stem := strings.ToLower(strings.Join(strings.FieldsFunc(name, isInvalidStemCharacter), "-"))
	return stem[:min(len(stem), maxStemLength)]
}
