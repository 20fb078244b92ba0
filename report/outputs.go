package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/report/internal/table"
)

// view holds the parameters of a table or figure.
type view struct {
	// name is the stem of the file names.
	name  string
	title string
	// systems are the systems to show. A grid is represented by its tuned system.
	systems []int
	// referenceSystem is the output's "against" system, or noSystem.
	referenceSystem int
}

const noSystem = -1

// getDefaultView returns a view of all ranked systems, with an empty name and title.
func (r *Report) getDefaultView() view {
	return view{systems: r.analysis.ListRankableSystems(), referenceSystem: noSystem}
}

// applyDefaults returns v with name and title as the defaults of its empty fields.
func (v view) applyDefaults(name, title string) view {
	v.name = cmp.Or(v.name, name)
	v.title = cmp.Or(v.title, title)
	return v
}

// outputKind is a type of table or figure that a study file can request.
type outputKind struct {
	name string
	// Exactly one of buildTable and buildFigure is non-nil.
	buildTable  func(*Report, view) *table.Table
	buildFigure func(*Report, view) *figure
	// These flags determine which of the keys "systems" and "against" are valid.
	acceptsSystems, acceptsAgainst, requiresAgainst bool
}

var outputKinds = []outputKind{
	{name: "corpora", buildTable: (*Report).buildCorporaTable},
	{name: "split-sizes", buildTable: (*Report).buildSplitSizesTable},
	{name: "tag-statistics", buildTable: (*Report).buildTagStatisticsTable},
	{name: "accuracy", buildTable: (*Report).buildAccuracyTable, acceptsSystems: true},
	{name: "error-rates", buildTable: (*Report).buildErrorRatesTable, acceptsSystems: true},
	{name: "reference-gap", buildTable: (*Report).buildReferenceGapTable, acceptsSystems: true},
	{name: "coarse-tags", buildFigure: (*Report).buildCoarseTagsFigure},
	{name: "spread", buildFigure: (*Report).buildSpreadFigure, acceptsSystems: true, acceptsAgainst: true},
	{name: "tagset-size", buildFigure: overallAccuracy.buildTagsetFigure, acceptsSystems: true},
	{name: "tagset-size-oov", buildFigure: oovAccuracy.buildTagsetFigure, acceptsSystems: true},
	{
		name: "error-reduction", buildFigure: (*Report).buildErrorReductionFigure,
		acceptsSystems: true, acceptsAgainst: true, requiresAgainst: true,
	},
}

// ValidateOutput validates the name, kind and keys of a requested output, so that a study can
// fail before training. It does not check that the systems listed in output exist.
func ValidateOutput(output eval.Output) error {
	_, err := resolveOutputKind(output)
	return err
}

// resolveOutputKind validates output and returns its kind.
func resolveOutputKind(output eval.Output) (outputKind, error) {
	var kindNames []string
	for _, kind := range outputKinds {
		kindNames = append(kindNames, kind.name)
	}
	kindIndex := slices.Index(kindNames, output.Kind)
	if kindIndex < 0 {
		expected := strings.Join(kindNames, ", ")
		return outputKind{}, fmt.Errorf("unknown output kind %q, expected one of %s", output.Kind, expected)
	}
	kind := outputKinds[kindIndex]
	if err := validateOutputName(output.Name); err != nil {
		return kind, err
	}
	switch {
	case len(output.Systems) > 0 && !kind.acceptsSystems:
		return kind, fmt.Errorf(`output %q: kind %q does not accept the key "systems"`, output.Name, kind.name)
	case output.ReferenceSystem != "" && !kind.acceptsAgainst:
		return kind, fmt.Errorf(`output %q: kind %q does not accept the key "against"`, output.Name, kind.name)
	case output.ReferenceSystem == "" && kind.requiresAgainst:
		return kind, fmt.Errorf(`output %q: kind %q requires the key "against", the name of the reference system`,
			output.Name, kind.name)
	}
	return kind, nil
}

// buildRequestedItems returns the tables and figures that the study file requests.
func (r *Report) buildRequestedItems() ([]reportItem, error) {
	var items []reportItem
	usedNames := map[string]bool{}
	for _, output := range r.study.Outputs {
		kind, err := resolveOutputKind(output)
		if err != nil {
			return nil, err
		}
		if usedNames[strings.ToLower(output.Name)] {
			return nil, fmt.Errorf("duplicate output name %q; names are case-insensitive", output.Name)
		}
		usedNames[strings.ToLower(output.Name)] = true
		v, err := r.resolveView(output)
		if err != nil {
			return nil, fmt.Errorf("output %q: %w", output.Name, err)
		}
		if kind.buildTable != nil {
			items = append(items, reportItem{table: r.addFootnotes(kind.buildTable(r, v))})
		} else {
			items = append(items, reportItem{figure: kind.buildFigure(r, v)})
		}
	}
	return items, nil
}

func (r *Report) resolveView(output eval.Output) (v view, err error) {
	v = r.getDefaultView().applyDefaults(output.Name, output.Title)
	if len(output.Systems) > 0 {
		v.systems = nil
	}
	for _, name := range output.Systems {
		system, err := r.findSystem(name)
		if err != nil {
			return v, err
		}
		if !slices.Contains(v.systems, system) {
			v.systems = append(v.systems, system)
		}
	}
	if output.ReferenceSystem != "" {
		v.referenceSystem, err = r.findSystem(output.ReferenceSystem)
	}
	return v, err
}
