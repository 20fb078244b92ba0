//go:build !purego

package kernel

func init() {
	if hasAVX2 {
		addRows = addRowsAVX2
		accumulateMaxPlus = accumulateMaxPlusAVX2
		findIndicesAtLeast = findIndicesAtLeastAVX2
		applyAdaGradStep = applyAdaGradStepAVX2
		interleaveRows = interleaveRowsAVX2
		deinterleaveRows = deinterleaveRowsAVX2
		mulDense = mulDenseAVX2
		mulDenseAndSDDMM = mulDenseAndSDDMMAVX2
	}
}
