package tagger

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Option declares one setting. Flags, study files, the reference page and
// cache keys all derive from it.
type Option struct {
	Name, Default, Help string
	// Range is a human-readable description of the valid values.
	Range string
	// Presets maps some of this option's values to the defaults that they imply for other options.
	Presets map[string]Settings
	// LegacyDefault, if set, is the value for model files written before the option existed.
	LegacyDefault string

	// canonicalise returns the canonical text of a value, and whether the value is valid.
	canonicalise func(string) (string, bool)
}

// TypedOption is an option whose value is parsed as a T.
type TypedOption[T int | float64 | bool | string] struct {
	Option
	parse func(string) (T, bool)
}

func declareOption[T int | float64 | bool | string](
	name string, defaultValue T, valueRange, help string, parse func(string) (T, bool),
) TypedOption[T] {
	option := Option{Name: name, Default: fmt.Sprint(defaultValue), Range: valueRange, Help: help}
	option.canonicalise = func(text string) (string, bool) {
		value, ok := parse(text)
		return fmt.Sprint(value), ok
	}
	return TypedOption[T]{option, parse}
}

// Int declares an integer option from minimum to maximum inclusive.
func Int(name string, defaultValue, minimum, maximum int, help string) TypedOption[int] {
	valueRange := fmt.Sprintf("an integer from %d to %d", minimum, maximum)
	return declareOption(name, defaultValue, valueRange, help, func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && minimum <= n && n <= maximum
	})
}

// AutoInt is the parsed value of an IntOrAuto option that is set to "auto".
const AutoInt = 0

// IntOrAuto declares an integer option from 1 to maximum inclusive. Its default,
// "auto", selects a value that the trainer derives from its data.
func IntOrAuto(name string, maximum int, help string) TypedOption[int] {
	const auto = "auto"
	integer := Int(name, 1, 1, maximum, help)
	option := Option{Name: name, Default: auto, Range: auto + ", or " + integer.Range, Help: help}
	option.canonicalise = func(text string) (string, bool) {
		if text == auto {
			return auto, true
		}
		return integer.canonicalise(text)
	}
	return TypedOption[int]{option, func(text string) (int, bool) {
		if text == auto {
			return AutoInt, true
		}
		return integer.parse(text)
	}}
}

// Float declares a floating-point option from minimum to maximum inclusive.
func Float(name string, defaultValue, minimum, maximum float64, help string) TypedOption[float64] {
	valueRange := fmt.Sprintf("a number from %g to %g", minimum, maximum)
	return declareOption(name, defaultValue, valueRange, help, func(text string) (float64, bool) {
		x, err := strconv.ParseFloat(text, 64)
		return x, err == nil && minimum <= x && x <= maximum
	})
}

// Bool declares a boolean option.
func Bool(name string, defaultValue bool, help string) TypedOption[bool] {
	return declareOption(name, defaultValue, "true or false", help, func(text string) (bool, bool) {
		value, err := strconv.ParseBool(text)
		return value, err == nil
	})
}

// Choice declares an option whose value is one of choices. The first is the default.
func Choice(name string, choices []string, help string) TypedOption[string] {
	valueRange := "one of " + strings.Join(choices, ", ")
	return declareOption(name, choices[0], valueRange, help, func(text string) (string, bool) {
		return text, slices.Contains(choices, text)
	})
}

// Text declares an option whose value is any string.
func Text(name, defaultValue, help string) TypedOption[string] {
	return declareOption(name, defaultValue, "text", help, func(text string) (string, bool) { return text, true })
}

// WithDefault returns a copy of the option with the default value, for trainers that share it.
func (o TypedOption[T]) WithDefault(value T) Option {
	o.Default = fmt.Sprint(value)
	return o.Option
}

// Formerly returns a copy of the option with value as its LegacyDefault.
func (o TypedOption[T]) Formerly(value T) TypedOption[T] {
	o.LegacyDefault = fmt.Sprint(value)
	return o
}

// In returns the option's value in resolved settings, or its default if settings has no entry for it.
func (o TypedOption[T]) In(settings Settings) T {
	text, set := settings[o.Name]
	if !set {
		text = o.Default
	}
	value, _ := o.parse(text)
	return value
}
