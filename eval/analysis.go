package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/internal/sliceutil"
)

// Analysis contains a study's scores and significance tests.
type Analysis struct {
	// Entrants are the study's systems. A grid's points are followed by its tuned system.
	// Throughout this package, a system index is an index into Entrants.
	Entrants []ComparedSystem
	// Corpora and Sweeps are the scored datasets, in the study's order.
	Corpora, Sweeps []*ScoredDataset
	// Overall compares the rankable systems over all of Corpora.
	Overall Overall
}

// ComparedSystem is a system of the study, or the tuned system of one of its grids.
type ComparedSystem struct {
	System
	// GridPoints, for a tuned system, lists the indices of the systems that it is selected from.
	GridPoints []int
}

// isRankable reports whether the system may be ranked. A grid point may not, since the
// maximum of many scores is biased upwards; the grid's tuned system is ranked instead.
func (e ComparedSystem) isRankable() bool { return e.Grid == "" || e.GridPoints != nil }

// ScoredDataset is a dataset with the scores of all systems.
type ScoredDataset struct {
	*Dataset
	Statistics
	// Scores has one element for each system of Analysis.Entrants.
	Scores []Score
	// Ranking compares the rankable systems that have a complete score.
	Ranking Ranking

	test *testSet
	// isCrossValidated is false for an official split, whose training set is fixed.
	isCrossValidated bool
	// hasUnmarkedDocuments is set if the folds are contiguous text and the resampling
	// units are sentences, which are then not independent.
	hasUnmarkedDocuments bool
}

// Analyse scores every prediction, on up to threads cores, and compares the
// systems. The analysis depends only on results.
func Analyse(results *Results, threads int) (*Analysis, error) {
	a := &Analysis{Entrants: listComparedSystems(results.Systems)}
	scored := make([]*ScoredDataset, len(results.Datasets))
	errs := make([]error, len(results.Datasets))
	parallel.For(threads, len(results.Datasets), func(_, i int) {
		scored[i], errs[i] = a.scoreDataset(&results.Datasets[i], &results.Protocol)
	})
	for i, d := range scored {
		switch {
		case errs[i] != nil:
			return nil, fmt.Errorf("cannot score %s: %w", results.Datasets[i].Name, errs[i])
		case d.Sweep == NoSweep:
			a.Corpora = append(a.Corpora, d)
		default:
			a.Sweeps = append(a.Sweeps, d)
		}
	}
	a.Overall = compareSystemsOverall(a.Corpora, a.ListRankableSystems())
	return a, nil
}

// ListRankableSystems returns the indices of the systems that may be ranked.
func (a *Analysis) ListRankableSystems() []int {
	return sliceutil.Filter(sliceutil.MakeIndices(len(a.Entrants)), func(e int) bool {
		return a.Entrants[e].isRankable()
	})
}

func listComparedSystems(systems []System) []ComparedSystem {
	var all []ComparedSystem
	points := map[string][]int{}
	for i, system := range systems {
		all = append(all, ComparedSystem{System: system})
		if system.Grid == "" {
			continue
		}
		points[system.Grid] = append(points[system.Grid], len(all)-1)
		if !slices.ContainsFunc(systems[i+1:], func(s System) bool { return s.Grid == system.Grid }) {
			tuned := System{
				Name:          system.Grid + " (tuned)",
				Tagger:        system.Tagger,
				Grid:          system.Grid,
				Deterministic: system.Deterministic,
			}
			all = append(all, ComparedSystem{tuned, points[system.Grid]})
		}
	}
	return all
}

func (a *Analysis) scoreDataset(unscored *Dataset, protocol *Protocol) (*ScoredDataset, error) {
	if err := checkFolds(unscored); err != nil {
		return nil, err
	}
	protocol = cmp.Or(unscored.Protocol, protocol)
	d := &ScoredDataset{Dataset: unscored, Scores: make([]Score, len(a.Entrants))}
	d.isCrossValidated = protocol.Split != string(dataset.SplitOfficial)
	d.test, d.Statistics = newTestSet(unscored, protocol.Split)
	d.hasUnmarkedDocuments = d.isCrossValidated && protocol.Split != string(dataset.SplitCV) && d.Unit == "sentence"
	if d.TestTokens == 0 {
		return nil, fmt.Errorf("no test tokens in %d folds", len(d.Folds))
	}
	var ranked []int
	for i, system := range a.Entrants {
		score := &d.Scores[i]
		if system.GridPoints != nil {
			*score = d.scoreGrid(system.GridPoints)
		} else if err := d.collectRuns(score, system.Name, protocol.CountSeeds(system.System)); err != nil {
			return nil, err
		}
		score.deterministic = system.Deterministic
		score.computeAccuracies(d.test)
		if score.IsComplete() && system.isRankable() {
			ranked = append(ranked, i)
		}
		for _, point := range system.GridPoints {
			d.Scores[point].predicted = nil // Error analysis requires only the rankable systems.
		}
	}
	d.estimateIntervals(protocol.Seed)
	d.Ranking = rankSystems(ranked, func(e int) float64 { return d.Scores[e].All.Value }, d.compareSystems)
	return d, nil
}
