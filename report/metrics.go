package report

import (
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/report/internal/table"
)

// accuracyMetric is accuracy on all tokens or on OOV tokens.
type accuracyMetric struct {
	// fileSuffix is appended to the stems of the metric's figures.
	fileSuffix string
	// tokenLabel is the label of the scored tokens, and name is the label of the metric.
	tokenLabel, name string
	getEstimate      func(*eval.Score) eval.Estimate
}

var (
	overallAccuracy = accuracyMetric{"", "All", "Accuracy", func(s *eval.Score) eval.Estimate { return s.All }}
	oovAccuracy     = accuracyMetric{"-oov", "OOV", "OOV accuracy", func(s *eval.Score) eval.Estimate { return s.OOV }}
	accuracyMetrics = []accuracyMetric{overallAccuracy, oovAccuracy}
)

const oovNote = "OOV (out of vocabulary): test tokens whose word form is not in the fold's training sentences."

func (m accuracyMetric) getValue(score *eval.Score) float64 { return m.getEstimate(score).Value }

// getMeanAccuracy returns the mean accuracy of system over the corpora of the overall ranking.
func (r *Report) getMeanAccuracy(system int) float64 {
	return r.analysis.Overall.ComputeMean(system, overallAccuracy.getValue)
}

// computeErrorReduction returns the relative error reduction in percent:
// 100 · (accuracy − referenceAccuracy) / (100 − referenceAccuracy).
func computeErrorReduction(accuracy, referenceAccuracy float64) float64 {
	return 100 * (accuracy - referenceAccuracy) / (100 - referenceAccuracy)
}

func newEstimateCell(estimate eval.Estimate) table.Cell {
	return table.NewEstimate(estimate.Value, estimate.Low, estimate.High)
}
