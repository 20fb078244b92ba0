// Package hint lets a library error name the option that would resolve it, and
// lets each interface format that option in its own syntax, such as a flag.
package hint

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Option is a format argument that names an option and, optionally, a value for it.
type Option struct {
	Name, Value string
}

// String formats the option for callers of the Go API.
func (o Option) String() string {
	if o.Value == "" {
		return "option " + o.Name
	}
	return "option " + o.Name + "=" + o.Value
}

type hintedError struct {
	error
	format    string
	arguments []any
}

func (e *hintedError) Unwrap() error { return e.error }

// Errorf is like fmt.Errorf, but records the Option arguments so that FormatError can reformat them.
func Errorf(format string, arguments ...any) error {
	return &hintedError{fmt.Errorf(format, arguments...), format, arguments}
}

// FormatError returns the message of err, with formatOption applied to every Option in its error tree.
func FormatError(err error, formatOption func(Option) string) string {
	message := err.Error()
	wrapped := []error{errors.Unwrap(err)}
	switch err := err.(type) { //nolint:errorlint // This function visits each error of the tree itself.
	case *hintedError:
		arguments := slices.Clone(err.arguments)
		for i, argument := range arguments {
			switch argument := argument.(type) {
			case Option:
				arguments[i] = formatOption(argument)
			case error:
				arguments[i] = errors.New(FormatError(argument, formatOption))
			}
		}
		return fmt.Errorf(err.format, arguments...).Error()
	case interface{ Unwrap() []error }:
		wrapped = err.Unwrap()
	}
	for _, inner := range wrapped {
		if inner != nil {
			message = strings.Replace(message, inner.Error(), FormatError(inner, formatOption), 1)
		}
	}
	return message
}
