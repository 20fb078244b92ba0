package tagger

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// ResolveSpecs returns the specs of the tagger with name and of its members, in the order of ResolveMembers.
// settingsByName maps their names to unresolved settings; an entry for any other tagger is an error.
func (c Catalog) ResolveSpecs(name string, settingsByName map[string]Settings) ([]*Spec, error) {
	specByName := map[string]*Spec{}
	findSpec := func(name string) (*Spec, error) {
		if spec := specByName[name]; spec != nil {
			return spec, nil
		}
		trainer, err := c.Find(name)
		if err != nil {
			return nil, err
		}
		settings, err := trainer.ResolveSettings(settingsByName[name])
		if err != nil {
			return nil, err
		}
		specByName[name] = &Spec{Name: name, Trainer: trainer, Settings: settings}
		return specByName[name], nil
	}
	root, err := findSpec(name)
	if err != nil {
		return nil, err
	}
	specs, err := ResolveMembers(root, findSpec)
	if err != nil {
		return nil, err
	}
	for _, configured := range slices.Sorted(maps.Keys(settingsByName)) {
		if specByName[configured] == nil {
			return nil, fmt.Errorf("option set for unused tagger %q; expected %s or one of its members",
				configured, name)
		}
	}
	return specs, nil
}

// FitSpecs trains specs, which are in the order of ResolveMembers, and returns the last model. Each spec
// replaces the Settings and Members of training, and each model records layer as its tag layer.
// startProgress is called before each training run and returns its
// Progress function; finish is called after the run.
func FitSpecs(
	ctx context.Context, specs []*Spec, training Training, layer string,
	startProgress func(name string) (update func(fraction float64), finish func()),
) (*Model, error) {
	var model *Model
	modelBySpec := map[*Spec]*Model{}
	for _, spec := range specs {
		training.Settings = spec.Settings
		training.Members = nil
		for _, member := range spec.Members {
			training.Members = append(training.Members, modelBySpec[member])
		}
		update, finish := startProgress(spec.Name)
		training.Progress = update
		var err error
		model, err = spec.Trainer.Fit(ctx, training)
		finish()
		if err != nil {
			return nil, err
		}
		model.Layer = layer
		modelBySpec[spec] = model
	}
	return model, nil
}
