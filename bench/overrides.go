package bench

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tagbench/tagbench/tagger"
)

// OverrideOption sets option to value for the tagger with the given name, replacing any grid of that option. If no
// tagger has that name, "clusters" and "vectors" select the settings for learning those resources.
func (s *Study) OverrideOption(name, option, value string) error {
	var settings *tagger.Settings
	t, err := s.findTaggerByName(name)
	switch {
	case err == nil:
		delete(t.Grid, option)
		settings = &t.Options
	case name == "clusters":
		settings = &s.Clusters
	case name == "vectors":
		settings = &s.Vectors
	default:
		return err
	}
	if *settings == nil {
		*settings = tagger.Settings{}
	}
	(*settings)[option] = value
	return nil
}

// OverrideGrid sets the grid of option to values for the tagger with the given name, replacing any single value.
func (s *Study) OverrideGrid(name, option string, values []string) error {
	t, err := s.findTaggerByName(name)
	if err != nil {
		return err
	}
	delete(t.Options, option)
	if t.Grid == nil {
		t.Grid = map[string][]string{}
	}
	t.Grid[option] = values
	return nil
}

func (s *Study) findTaggerByName(name string) (*Tagger, error) {
	names := make([]string, len(s.Taggers))
	for i, t := range s.Taggers {
		names[i] = cmp.Or(t.Name, t.Kind)
		if names[i] == name {
			return &s.Taggers[i], nil
		}
	}
	return nil, fmt.Errorf("tagger %q is not in the study; expected one of %s", name, strings.Join(names, ", "))
}
