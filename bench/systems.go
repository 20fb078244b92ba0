package bench

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/tagbench/tagbench/bench/internal/studyfile"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/tagger"
)

// system is a tagger.Spec that a study scores.
type system struct {
	*tagger.Spec
	// grid is the name of the grid that the system is a point of, or "".
	grid           string
	trainArguments []string
}

func (s *system) toEvalSystem() eval.System {
	return eval.System{
		Name:           s.Name,
		Tagger:         s.Trainer.Name,
		Settings:       s.Settings,
		Grid:           s.grid,
		Deterministic:  s.Trainer.Deterministic,
		TrainArguments: s.trainArguments,
	}
}

// systemResolver creates the specs of a study's taggers and of their members.
type systemResolver struct {
	catalog     tagger.Catalog
	specsByName map[string]*tagger.Spec
	// explicitSettings contains the options that the study sets, without defaults.
	explicitSettings map[*tagger.Spec]tagger.Settings
}

// expandTaggers returns one system for each tagger or grid point, with its members resolved.
func expandTaggers(taggers []Tagger, catalog tagger.Catalog) ([]*system, error) {
	resolver := systemResolver{catalog, map[string]*tagger.Spec{}, map[*tagger.Spec]tagger.Settings{}}
	systemsByTagger := make([][]*system, len(taggers))
	usedNames := map[string]bool{}
	for i, t := range taggers {
		systems, err := resolver.expandTagger(t)
		if err == nil {
			err = reserveNames(usedNames, systems)
		}
		if err != nil {
			return nil, studyfile.WrapError(formatTableKey("tagger", i), err)
		}
		systemsByTagger[i] = systems
	}
	for i, systems := range systemsByTagger {
		for _, s := range systems {
			if _, err := tagger.ResolveMembers(s.Spec, resolver.findMember); err != nil {
				return nil, studyfile.WrapError(formatTableKey("tagger", i)+".options", err)
			}
			s.trainArguments = getTaggerArguments(s.Spec, resolver.explicitSettings)
		}
	}
	return slices.Concat(systemsByTagger...), nil
}

// reserveNames adds the names of one tagger's systems, and of their grid, to usedNames.
func reserveNames(usedNames map[string]bool, systems []*system) error {
	var names []string
	if systems[0].grid != "" {
		names = append(names, systems[0].grid)
	}
	for _, s := range systems {
		names = append(names, s.Name)
	}
	for _, name := range names {
		if usedNames[name] {
			return studyfile.Errorf("name", "duplicate tagger name %q; list each tagger once, or set unique names",
				name)
		}
		usedNames[name] = true
	}
	return nil
}

// expandTagger returns the system of t, or one system for each point of its grid.
func (r systemResolver) expandTagger(t Tagger) ([]*system, error) {
	trainer, err := r.catalog.Find(t.Kind)
	if err != nil {
		return nil, studyfile.WrapError("kind", err)
	}
	points, err := t.listGridPoints()
	if err != nil {
		return nil, err
	}
	systems := make([]*system, len(points))
	for i, settings := range points {
		s := &system{Spec: &tagger.Spec{Name: t.getName(), Trainer: trainer}}
		if len(settings) > 0 {
			s.grid = s.Name
			s.Name += " " + settings.String()
		}
		maps.Copy(settings, t.Options)
		if s.Settings, err = trainer.ResolveSettings(settings); err != nil {
			return nil, studyfile.WrapError(t.findInvalidKey(trainer, settings), err)
		}
		r.specsByName[s.Name] = s.Spec
		r.explicitSettings[s.Spec] = settings
		systems[i] = s
	}
	return systems, nil
}

// findMember returns the study's system with the given name, or else the catalog's
// tagger of that name with default options.
func (r systemResolver) findMember(name string) (*tagger.Spec, error) {
	if r.specsByName[name] == nil {
		if _, err := r.expandTagger(Tagger{Kind: name}); err != nil {
			return nil, fmt.Errorf("invalid member %q, expected a tagger of the study or the catalog: %w", name, err)
		}
	}
	return r.specsByName[name], nil
}

func (t Tagger) getName() string { return cmp.Or(t.Name, t.Kind) }

// findInvalidKey returns the study-file key, relative to t, of the option for which trainer rejects settings.
func (t Tagger) findInvalidKey(trainer *tagger.Trainer, settings tagger.Settings) string {
	name, err := findInvalidOption(trainer.Options, settings)
	switch {
	case err == nil:
		return "options" // Only the combination is invalid.
	case t.Grid[name] != nil:
		return "grid." + name
	}
	return "options." + name
}

// findInvalidOption returns the name and error of the first setting that is invalid by itself.
func findInvalidOption(options []tagger.Option, settings tagger.Settings) (string, error) {
	for name, value := range iterateSortedEntries(settings) {
		if _, err := tagger.ResolveSettings(options, tagger.Settings{name: value}); err != nil {
			return name, err
		}
	}
	return "", nil
}

// listGridPoints returns the Cartesian product of the grid's values. Without a grid, that is one empty point.
func (t Tagger) listGridPoints() ([]tagger.Settings, error) {
	points := []tagger.Settings{{}}
	for name, values := range iterateSortedEntries(t.Grid) {
		key := "grid." + name
		_, isFixed := t.Options[name]
		switch {
		case isFixed:
			return nil, studyfile.Errorf(key, "%s: option %s has both a fixed value and a grid; remove one",
				t.getName(), name)
		case len(values) == 0:
			return nil, studyfile.Errorf(key, "%s: empty value list for grid option %s", t.getName(), name)
		case len(points)*len(values) > maxGridPointCount:
			return nil, studyfile.Errorf(key,
				"%s: got at least %d grid points, expected at most %d; list fewer values",
				t.getName(), len(points)*len(values), maxGridPointCount)
		}
		var product []tagger.Settings
		for _, point := range points {
			for _, value := range values {
				extended := maps.Clone(point)
				extended[name] = value
				product = append(product, extended)
			}
		}
		points = product
	}
	return points, nil
}

// listSpecs returns the specs of systems and, recursively, of their members.
func listSpecs(systems []*system) []*tagger.Spec {
	var specs []*tagger.Spec
	for _, s := range systems {
		specs = append(specs, s.Spec)
	}
	return appendMembers(specs)
}

// appendMembers appends each direct or indirect member of specs once, in breadth-first order.
func appendMembers(specs []*tagger.Spec) []*tagger.Spec {
	isAppended := map[*tagger.Spec]bool{}
	for i := 0; i < len(specs); i++ {
		for _, member := range specs[i].Members {
			if !isAppended[member] {
				isAppended[member] = true
				specs = append(specs, member)
			}
		}
	}
	return specs
}

// findDefaultMembers returns the names of the trainers that are default members of an ensemble.
// Their models are always stored, so adding that ensemble later retrains none of them.
func findDefaultMembers(catalog tagger.Catalog) map[string]bool {
	names := map[string]bool{}
	for _, trainer := range catalog {
		if defaults, err := trainer.ResolveSettings(nil); err == nil && trainer.ListMembers != nil {
			for _, name := range trainer.ListMembers(defaults) {
				names[name] = true
			}
		}
	}
	return names
}

// iterateSortedEntries yields the entries of m in key order.
func iterateSortedEntries[M ~map[string]V, V any](m M) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}
