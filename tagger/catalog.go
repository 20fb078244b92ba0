package tagger

import (
	"fmt"
	"strings"
)

// Catalog is a list of trainers with distinct names.
type Catalog []*Trainer

// Find returns the trainer with the given name.
func (c Catalog) Find(name string) (*Trainer, error) {
	names := make([]string, len(c))
	for i, trainer := range c {
		if trainer.Name == name {
			return trainer, nil
		}
		names[i] = trainer.Name
	}
	return nil, fmt.Errorf("unknown tagger %q; expected one of %s", name, strings.Join(names, ", "))
}
