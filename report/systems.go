package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/report/internal/table"
)

func (r *Report) getSystemName(system int) string { return r.analysis.Entrants[system].Name }

func (r *Report) getSystemNames(systems []int) []string {
	names := make([]string, len(systems))
	for i, system := range systems {
		names[i] = r.getSystemName(system)
	}
	return names
}

func (r *Report) joinSystemNames(systems []int) string { return joinList(r.getSystemNames(systems)) }

// findSystem returns the system with that name, or the tuned system of the grid with that name.
func (r *Report) findSystem(name string) (int, error) {
	for system, entry := range r.analysis.Entrants {
		if entry.Name == name || r.isTuned(system) && entry.Grid == name {
			return system, nil
		}
	}
	return noSystem, fmt.Errorf("unknown system or grid %q", name)
}

// getGridPoints returns the systems from which a tuned system is selected, or nil if system is not tuned.
func (r *Report) getGridPoints(system int) []int { return r.analysis.Entrants[system].GridPoints }

func (r *Report) isTuned(system int) bool { return r.getGridPoints(system) != nil }

// countConfigurations returns the number of hyperparameter configurations that the study evaluated for system.
func (r *Report) countConfigurations(system int) int { return max(1, len(r.getGridPoints(system))) }

// getResources returns the sorted names of the external resources that system used on any dataset.
func (r *Report) getResources(system int) []string {
	var names []string
	for _, corpus := range slices.Concat(r.analysis.Corpora, r.analysis.Sweeps) {
		names = append(names, corpus.Scores[system].Resources...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// describeResources returns a sentence that lists the external resources of systems, or nil if they used none.
func (r *Report) describeResources(systems []int) []string {
	var clauses []string
	for i, system := range systems {
		resources := r.getResources(system)
		hasSameResources := func(other int) bool { return slices.Equal(r.getResources(other), resources) }
		if len(resources) > 0 && !slices.ContainsFunc(systems[:i], hasSameResources) {
			names := r.joinSystemNames(sliceutil.Filter(systems, hasSameResources))
			clauses = append(clauses, names+" used "+joinList(resources))
		}
	}
	if clauses == nil {
		return nil
	}
	usage := strings.Join(clauses, "; ")
	return []string{"In addition to the training sentences, on some or all corpora, " + usage + "."}
}

// describeMissingScores returns a sentence, with the reason, for each of systems that has no score on some of corpora.
func (r *Report) describeMissingScores(corpora []*eval.ScoredDataset, systems []int) []string {
	var sentences []string
	for _, system := range systems {
		var corpusNames []string
		firstReason := ""
		hasSingleReason := true
		for _, corpus := range corpora {
			if score := &corpus.Scores[system]; !score.IsComplete() {
				corpusNames = append(corpusNames, corpus.Name)
				firstReason = cmp.Or(firstReason, score.MissingReason)
				hasSingleReason = hasSingleReason && firstReason == score.MissingReason
			}
		}
		if corpusNames == nil {
			continue
		}
		reason, _, _ := strings.Cut(firstReason, "\n")
		if !hasSingleReason {
			reason = "on " + corpusNames[0] + ", " + reason
		}
		sentences = append(sentences, fmt.Sprintf("No score for %s on %s (%s).",
			r.getSystemName(system), joinCorpusNames(corpusNames), strings.TrimSuffix(reason, ".")))
	}
	return sentences
}

// buildSystemNotes returns the notes on resources, missing scores and tuning that a comparison of systems requires.
func (r *Report) buildSystemNotes(systems []int) []string {
	notes := slices.Concat(r.describeResources(systems), r.describeMissingScores(r.analysis.Corpora, systems))
	if slices.ContainsFunc(systems, r.isTuned) {
		notes = append(notes,
			"Tuned: the best configuration of a grid, selected without the tokens on which it is scored.")
	}
	return notes
}

func (r *Report) isImported(system int) bool { return r.analysis.Entrants[system].IsImported() }

// buildTaggersTable lists the type, resources and options of every system that was run.
func (r *Report) buildTaggersTable() *table.Table {
	t := &table.Table{
		Name:           "taggers",
		Title:          "Tagger configurations",
		KeyColumnCount: 1,
		Columns: table.ParseColumns("tagger:Name", "kind:Tagger", "grid:Grid",
			"resources:External resources", "settings:Options"),
	}
	for system, entry := range r.analysis.Entrants {
		if !r.isTuned(system) {
			t.AddRow(table.NewText(entry.Name), table.NewText(entry.Tagger), table.NewText(entry.Grid),
				table.NewText(strings.Join(r.getResources(system), ", ")), table.NewText(entry.Settings.String()))
		}
	}
	return t.OmitEmptyColumns()
}
