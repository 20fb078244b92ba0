//go:build !purego

package kernel

func init() {
	if hasAVX2 {
		axpyRows = axpyRowsAVX2
		applyNegativeSamplingStep = applyNegativeSamplingStepAVX2
	}
}
