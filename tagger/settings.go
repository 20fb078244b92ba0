package tagger

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Settings maps option names to values.
type Settings map[string]string

// String returns the settings as name=value pairs in name order.
func (s Settings) String() string {
	var pairs []string
	for _, name := range listSortedKeys(s) {
		pairs = append(pairs, name+"="+s[name])
	}
	return strings.Join(pairs, " ")
}

// ResolveSettings validates given and returns a canonical value for every option: the
// given value, else the one that a given preset implies, else the default.
func ResolveSettings(options []Option, given Settings) (Settings, error) {
	resolved := Settings{}
	names := make([]string, len(options))
	for i, option := range options {
		resolved[option.Name] = option.Default
		names[i] = option.Name
	}
	for _, option := range options {
		maps.Copy(resolved, option.Presets[given[option.Name]])
	}
	for _, name := range listSortedKeys(given) {
		if len(options) == 0 {
			return nil, fmt.Errorf("unknown option %q; no options are declared", name)
		}
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("unknown option %q; expected one of %s", name, strings.Join(names, ", "))
		}
		value, ok := options[i].canonicalise(given[name])
		if !ok {
			return nil, fmt.Errorf("invalid value %q for option %s; expected %s", given[name], name, options[i].Range)
		}
		resolved[name] = value
	}
	return resolved, nil
}

// ResolveSettings validates and completes the given settings for this trainer.
func (t *Trainer) ResolveSettings(given Settings) (Settings, error) {
	resolved, err := ResolveSettings(t.Options, given)
	if err == nil && t.CheckSettings != nil {
		err = t.CheckSettings(resolved)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	return resolved, nil
}
