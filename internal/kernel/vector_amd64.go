//go:build !purego

package kernel

func init() {
	if hasAVX2 {
		add = addAVX2
		mul = mulAVX2
		maxElementwise = maxElementwiseAVX2
		sigmoid = sigmoidAVX2
		tanh = tanhAVX2
		axpy = axpyAVX2
		scale = scaleAVX2
		dot = dotAVX2
		sum = sumAVX2
		reduceMax = reduceMaxAVX2
		expSum = expSumAVX2
	}
}
