package eval

import (
	"cmp"
	"slices"

	"github.com/tagbench/tagbench/internal/statistics"
)

// Ranking orders systems by accuracy and tests every pair of them.
type Ranking struct {
	// Order lists system indices, the most accurate first.
	Order []int
	// Pairs lists every pair of systems in Order, starting with the pairs that include the best system.
	Pairs []Pair
}

// Pair compares system A with B, which ranks below it.
type Pair struct {
	A, B int
	// Difference is A's accuracy minus B's, in points. Its CI, like P,
	// includes seed variance unless SingleRun is set.
	Difference Estimate
	// P is the two-sided p-value, and AdjustedP that after Holm's correction
	// for all pairs of the ranking.
	P, AdjustedP float64
	// Significant is set if A is significantly more accurate. It is never set with SingleRun.
	Significant bool
	// SingleRun is set if A or B depends on the seed, but has too few seeds and
	// folds to estimate seed variance. Difference and P then compare the trained models only.
	SingleRun bool

	// VarianceSource is, on one corpus, the source of the seed variance estimate, or empty if there is none.
	VarianceSource VarianceSource

	// favoursB marks a test whose statistic favours B.
	favoursB bool
}

// VarianceSource identifies the replicates from which seed variance is estimated.
type VarianceSource string

// The sources of seed variance.
const (
	BetweenSeeds VarianceSource = "seeds"
	BetweenFolds VarianceSource = "folds"
)

// IsTied reports whether the test finds no significant difference between the taggers or their trained models.
func (p Pair) IsTied() bool { return p.AdjustedP >= statistics.Alpha || p.favoursB }

// ListTiedSystems lists the best system, then those that are not significantly different from it.
func (r Ranking) ListTiedSystems() []int {
	tied := slices.Clone(r.Order[:min(1, len(r.Order))])
	for _, pair := range r.Pairs {
		if pair.A == tied[0] && pair.IsTied() {
			tied = append(tied, pair.B)
		}
	}
	return tied
}

// ListInconclusiveSystems lists the systems whose trained models are less accurate than
// that of the best system, where seed variance is unknown.
func (r Ranking) ListInconclusiveSystems() (systems []int) {
	for _, pair := range r.Pairs {
		if pair.A == r.Order[0] && pair.SingleRun && !pair.IsTied() {
			systems = append(systems, pair.B)
		}
	}
	return systems
}

// rankSystems corrects for all pairs, not only those with the best system, because
// which system is best depends on the data.
func rankSystems(systems []int, accuracy func(int) float64, compare func(a, b int) Pair) Ranking {
	r := Ranking{Order: slices.Clone(systems)}
	slices.SortStableFunc(r.Order, func(a, b int) int { return cmp.Compare(accuracy(b), accuracy(a)) })
	var p []float64
	for i, a := range r.Order {
		for _, b := range r.Order[i+1:] {
			pair := compare(a, b)
			r.Pairs = append(r.Pairs, pair)
			p = append(p, pair.P)
		}
	}
	for i, adjusted := range statistics.AdjustHolm(p) {
		r.Pairs[i].AdjustedP = adjusted
		r.Pairs[i].Significant = !r.Pairs[i].IsTied() && !r.Pairs[i].SingleRun
	}
	return r
}
