//go:build !purego

package kernel

func init() {
	if hasAVX2 {
		lstmCellForward = lstmCellForwardAVX2
		lstmCellBackward = lstmCellBackwardAVX2
		lstmCellApprox = lstmCellApproxAVX2
		addWithDropout = addWithDropoutAVX2
		applyOptimiserStep = applyOptimiserStepAVX2
	}
	if hasAVX512 {
		lstmCellForward = lstmCellForwardAVX512
		lstmCellBackward = lstmCellBackwardAVX512
		lstmCellApprox = lstmCellApproxAVX512
		applyOptimiserStep = applyOptimiserStepAVX512
	}
}
