package eval

import (
	"math"
	"slices"

	"github.com/tagbench/tagbench/internal/statistics"
)

// Overall compares the rankable systems by their mean accuracy over corpora.
type Overall struct {
	// Corpora are the corpora on which every ranked system has a score.
	Corpora []*ScoredDataset
	// Ranking holds the tests that the report's summary is based on: AcrossCorpora if
	// IsGeneralisable, and otherwise tests of the mean with Corpora taken as fixed.
	Ranking Ranking
	// AcrossCorpora holds signed-rank tests, in which each corpus is one observation.
	AcrossCorpora Ranking
	// IsGeneralisable is set if there are enough corpora for a signed-rank test to be
	// significant after correction.
	IsGeneralisable bool
}

// ComputeMean returns the unweighted mean over the corpora of one system's metric.
func (o *Overall) ComputeMean(system int, metric func(*Score) float64) float64 {
	return statistics.ComputeMean(o.collectMetric(system, metric))
}

func (o *Overall) collectMetric(system int, metric func(*Score) float64) []float64 {
	values := make([]float64, len(o.Corpora))
	for i, d := range o.Corpora {
		values[i] = metric(&d.Scores[system])
	}
	return values
}

func getAccuracy(s *Score) float64 { return s.All.Value }

// EstimateAccuracy returns a system's mean accuracy, with a CI that takes the corpora as fixed.
func (o *Overall) EstimateAccuracy(system int) Estimate {
	var added trainingVariance
	for _, d := range o.Corpora {
		added = added.add(d.Scores[system].addedVariance.scale(1 / float64(len(o.Corpora))))
	}
	return added.widenAccuracyInterval(o.computeInterval(o.ComputeMean(system, getAccuracy), o.averageReplicates(system)))
}

func (o *Overall) averageReplicates(system int) []float64 {
	means := make([]float64, statistics.ReplicateCount)
	for _, d := range o.Corpora {
		for i, replicate := range d.Scores[system].replicates {
			means[i] += replicate / float64(len(o.Corpora))
		}
	}
	return means
}

func (o *Overall) computeInterval(value float64, replicates []float64) Estimate {
	unitCount := math.MaxInt
	for _, d := range o.Corpora {
		unitCount = min(unitCount, d.UnitCount)
	}
	return computePercentileInterval(value, replicates, unitCount)
}

// compareSystemsOverall ranks systems by their means over one common set of corpora. A system without
// a score on some corpus is excluded unless it is the best on another. Corpora on which a
// remaining system has no score are also excluded; while fewer than half of the corpora would
// remain, the system with the fewest scores is excluded instead.
func compareSystemsOverall(corpora []*ScoredDataset, systems []int) Overall {
	corpora = slices.DeleteFunc(slices.Clone(corpora), func(d *ScoredDataset) bool { return len(d.Ranking.Order) == 0 })
	if len(corpora) == 0 {
		return Overall{}
	}
	listCommonCorpora := func(subset ...int) []*ScoredDataset {
		return slices.DeleteFunc(slices.Clone(corpora), func(d *ScoredDataset) bool {
			return slices.ContainsFunc(subset, func(system int) bool { return !d.Scores[system].IsComplete() })
		})
	}
	systems = slices.DeleteFunc(systems, func(system int) bool {
		isBest := func(d *ScoredDataset) bool { return d.Ranking.Order[0] == system }
		return len(listCommonCorpora(system)) < len(corpora) && !slices.ContainsFunc(corpora, isBest)
	})
	for len(systems) > 1 && 2*len(listCommonCorpora(systems...)) < len(corpora) {
		dropped := slices.MinFunc(systems, func(a, b int) int {
			return len(listCommonCorpora(a)) - len(listCommonCorpora(b))
		})
		systems = slices.DeleteFunc(systems, func(system int) bool { return system == dropped })
	}
	o := Overall{Corpora: listCommonCorpora(systems...)}
	getMean := func(system int) float64 { return o.ComputeMean(system, getAccuracy) }
	if len(o.Corpora) == 1 {
		o.Ranking = rankSystems(systems, getMean, o.Corpora[0].compareSystems)
		return o
	}
	o.AcrossCorpora = rankSystems(systems, getMean, o.compareAcrossCorpora)
	// The smallest two-sided signed-rank p-value of n observations is 2^(1−n).
	minP := math.Pow(2, float64(1-len(o.Corpora)))
	o.IsGeneralisable = minP*float64(len(o.AcrossCorpora.Pairs)) < statistics.Alpha
	if o.IsGeneralisable {
		o.Ranking = o.AcrossCorpora
	} else {
		o.Ranking = rankSystems(systems, getMean, o.compareWithinCorpora)
	}
	return o
}

func (o *Overall) compareAcrossCorpora(a, b int) Pair {
	differences := statistics.SubtractElements(o.collectMetric(a, getAccuracy), o.collectMetric(b, getAccuracy))
	n := float64(len(differences))
	p, positive := statistics.ComputeSignedRankP(differences)
	standardError := math.Sqrt(statistics.ComputeVariance(differences) / n)
	interval := Estimate(statistics.ComputeStudentInterval(statistics.ComputeMean(differences), standardError, n-1))
	return Pair{A: a, B: b, P: p, favoursB: !positive, Difference: interval}
}

func (o *Overall) compareWithinCorpora(a, b int) Pair {
	var mean difference
	n := float64(len(o.Corpora))
	for _, d := range o.Corpora {
		term, _ := d.subtractScores(a, b)
		mean.value += term.value
		mean.unitVariance += term.unitVariance / (n * n)
		mean.training = mean.training.add(term.training.scale(1 / n))
		mean.singleRun = mean.singleRun || term.singleRun
	}
	mean.value /= n
	replicates := statistics.SubtractElements(o.averageReplicates(a), o.averageReplicates(b))
	bootstrap := o.computeInterval(mean.value, replicates)
	interval := mean.training.widenInterval(bootstrap)
	return Pair{A: a, B: b, P: mean.getPValue(), Difference: interval, SingleRun: mean.singleRun}
}
