package eval

import (
	"testing"

	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/statistics"
	"github.com/tagbench/tagbench/internal/testutil"
)

// Expected values that name a SciPy function are those of SciPy 1.17.1.

// Nine rows of accuracies from Horsmann and Zesch (2017).
var (
	paperLSTM = []float64{98, 96.9, 96, 94.9, 97.2, 89.1, 86.6, 87.5, 87.7}
	paperHMM  = []float64{97.3, 94.9, 94.4, 93.8, 96.6, 84.7, 82.9, 86.2, 81.7}
)

func TestAcrossCorporaMatchesSciPy(t *testing.T) {
	var o Overall
	for i := range paperLSTM {
		scores := []Score{{All: newPointEstimate(paperLSTM[i])}, {All: newPointEstimate(paperHMM[i])}}
		o.Corpora = append(o.Corpora, &ScoredDataset{Scores: scores})
	}
	pair := o.compareAcrossCorpora(0, 1)
	testutil.AssertNear(t, "p", pair.P, 0.00390625, 1e-12)                       // wilcoxon
	testutil.AssertNear(t, "low", pair.Difference.Low, 0.9275709801871481, 1e-9) // ttest_rel
	testutil.AssertNear(t, "high", pair.Difference.High, 3.8279845753684056, 1e-9)
}

func TestBootstrapMatchesSciPy(t *testing.T) {
	sizes := make([]packedCounts, 300)
	correct := make([]packedCounts, 300)
	for i := range sizes {
		sizes[i] = packedCounts(5 + i*7%20)
		correct[i] = sizes[i] - packedCounts(i*i%7%5)
	}
	totals := resampleUnits([][]packedCounts{sizes, correct}, random.New(1, "test"))
	replicates := make([]float64, statistics.ReplicateCount)
	for i := range replicates {
		replicates[i] = Count{totals[1][i].allCount(), totals[0][i].allCount()}.Percent()
	}
	// bootstrap with paired=True, method="percentile" and 40,000 samples. The Monte Carlo
	// error here is about 0.04, and the bounds of a 90% CI would differ by 0.2.
	got := computePercentileInterval(86.18, replicates, len(sizes))
	testutil.AssertNear(t, "low", got.Low, 84.8912, 0.1)
	testutil.AssertNear(t, "high", got.High, 87.3972, 0.1)
}
