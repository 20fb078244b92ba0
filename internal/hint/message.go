package hint

import (
	"regexp"
	"slices"
)

// FormatMessage is like FormatError, but takes the stored message of an error. It applies
// formatOption to each occurrence of Option.String that has one of names and a value.
func FormatMessage(message string, formatOption func(Option) string, names ...string) string {
	pattern := regexp.MustCompile(`\boption ([\w-]+)=([\w-]+)`)
	return pattern.ReplaceAllStringFunc(message, func(match string) string {
		groups := pattern.FindStringSubmatch(match)
		if !slices.Contains(names, groups[1]) {
			return match
		}
		return formatOption(Option{Name: groups[1], Value: groups[2]})
	})
}
