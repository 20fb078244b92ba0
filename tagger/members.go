package tagger

import (
	"fmt"
	"slices"
	"strings"
)

// Spec is a named trainer with resolved settings.
type Spec struct {
	Name     string
	Trainer  *Trainer
	Settings Settings
	// Members are the specs whose models the trainer combines. ResolveMembers sets them.
	Members []*Spec
}

// ResolveMembers sets the members of spec and, recursively, theirs. findMember returns
// the spec for a member's name, the same one at each call. The result lists each
// spec that must be trained once, after its members; spec itself comes last.
func ResolveMembers(spec *Spec, findMember func(name string) (*Spec, error)) ([]*Spec, error) {
	var order []*Spec
	var visit func(spec *Spec, ancestors []string) error
	visit = func(spec *Spec, ancestors []string) error {
		if slices.Contains(ancestors, spec.Name) {
			return fmt.Errorf("ensemble cycle: %s is its own member (%s, %[1]s)",
				spec.Name, strings.Join(ancestors, ", "))
		}
		if slices.Contains(order, spec) {
			return nil
		}
		var names []string
		if spec.Trainer.ListMembers != nil {
			names = spec.Trainer.ListMembers(spec.Settings)
		}
		spec.Members = nil
		for _, name := range names {
			member, err := findMember(name)
			if err != nil {
				return fmt.Errorf("member of %s: %w", spec.Name, err)
			}
			if !member.Trainer.Probabilistic {
				return fmt.Errorf("%s: member %s does not output tag probabilities; expected a probabilistic tagger",
					spec.Name, name)
			}
			if err := visit(member, append(ancestors, spec.Name)); err != nil {
				return err
			}
			spec.Members = append(spec.Members, member)
		}
		order = append(order, spec)
		return nil
	}
	if err := visit(spec, nil); err != nil {
		return nil, err
	}
	return order, nil
}
