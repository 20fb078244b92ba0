package kernel

import "math"

var (
	lstmCellForward    = lstmCellForwardGo
	lstmCellBackward   = lstmCellBackwardGo
	lstmCellApprox     = lstmCellApproxGo
	addWithDropout     = addWithDropoutGo
	applyOptimiserStep = applyOptimiserStepGo
)

// LSTMCellForward computes one LSTM time step. x, recurrent and gates each hold four blocks of len(h)
// elements: the input, forget and output gates and the candidate.
//
//	i, f, o = σ(x + recurrent)
//	g       = tanh(x + recurrent)
//	c       = f*cPrev + i*g
//	tanhC   = tanh(c)
//	h       = o*tanhC
//
// It stores i, f, o and g in gates.
func LSTMCellForward(h, c, tanhC, gates, x, recurrent, cPrev []float32) {
	n := len(h)
	lstmCellForward(h, c[:n], tanhC[:n], gates[:4*n], x[:4*n], recurrent[:4*n], cPrev[:n])
}

// LSTMCellApprox is a faster LSTMCellForward for inference. Its activations have an absolute error of at most 5e-5.
func LSTMCellApprox(h, c, x, recurrent, cPrev []float32) {
	n := len(h)
	lstmCellApprox(h, c[:n], x[:4*n], recurrent[:4*n], cPrev[:n])
}

// LSTMCellBackward backpropagates dh and dc, the gradients of h and c, through LSTMCellForward. It
// overwrites gates with the gradient of x, and adds the gradient of cPrev to dcPrev:
//
//	dcTotal = dc + dh*o*(1-tanhC²)
//	di      = dcTotal*g*i*(1-i)
//	df      = dcTotal*cPrev*f*(1-f)
//	do      = dh*tanhC*o*(1-o)
//	dg      = dcTotal*i*(1-g²)
//	dcPrev += dcTotal*f
func LSTMCellBackward(gates, dcPrev, dh, dc, tanhC, cPrev []float32) {
	n := len(dh)
	lstmCellBackward(gates[:4*n], dcPrev[:n], dh, dc[:n], tanhC[:n], cPrev[:n])
}

// AddWithDropout computes dst[i] += mask[i]*x[i]/(1-rate), where mask[i] is 0 with probability rate and
// otherwise 1. mask[i] is a hash of seed+i, so the backward pass recomputes it instead of storing it.
func AddWithDropout(dst, x []float32, seed uint32, rate float64) {
	addWithDropout(dst, x[:len(dst)], seed, int32(rate*(1<<32)+math.MinInt32), float32(1/(1-rate)))
}

// OptimiserStep holds the coefficients of one update of an adaptive optimiser, such as Adam, RMSProp or AdaGrad.
type OptimiserStep struct {
	MeanDecay, MeanGain, SquareDecay, SquareGain, LearningRate, Epsilon float32
}

// Apply updates the weights w and their moments, and zeroes the gradient g:
//
//	mean   = MeanDecay*mean + MeanGain*g
//	square = SquareDecay*square + SquareGain*g²
//	w     -= LearningRate * mean / (√square + Epsilon)
//
// If MeanDecay is 0, mean may alias g.
func (s OptimiserStep) Apply(w, g, mean, square []float32) {
	n := len(w)
	applyOptimiserStep(w, g[:n], mean[:n], square[:n],
		s.MeanDecay, s.MeanGain, s.SquareDecay, s.SquareGain, s.LearningRate, s.Epsilon)
}

func lstmCellForwardGo(h, c, tanhC, gates, x, recurrent, cPrev []float32) {
	n := len(h)
	for j := range 3 * n {
		gates[j] = computeSigmoid(x[j] + recurrent[j])
	}
	for j := range n {
		gates[3*n+j] = computeTanh(x[3*n+j] + recurrent[3*n+j])
		c[j] = gates[n+j]*cPrev[j] + gates[j]*gates[3*n+j]
		tanhC[j] = computeTanh(c[j])
		h[j] = gates[2*n+j] * tanhC[j]
	}
}

// approximateTanh is the minimax rational approximation of tanh of degree (5, 4) on [-5, 5], to which it clamps x.
func approximateTanh(x float32) float32 {
	x = min(max(x, -5), 5)
	s := x * x
	return x * (0.999810114 + s*(0.101722713+s*6.54931454e-4)) / (1 + s*(0.434503567+s*0.0126390543))
}

func lstmCellApproxGo(h, c, x, recurrent, cPrev []float32) {
	n := len(h)
	gate := func(j int) float32 { return 0.5 + 0.5*approximateTanh(0.5*(x[j]+recurrent[j])) }
	for j := range n {
		c[j] = gate(n+j)*cPrev[j] + gate(j)*approximateTanh(x[3*n+j]+recurrent[3*n+j])
		h[j] = gate(2*n+j) * approximateTanh(c[j])
	}
}

func lstmCellBackwardGo(gates, dcPrev, dh, dc, tanhC, cPrev []float32) {
	n := len(dh)
	for j, t := range tanhC {
		i := gates[j]
		f := gates[n+j]
		o := gates[2*n+j]
		g := gates[3*n+j]
		dcTotal := dc[j] + dh[j]*o*(1-t*t)
		gates[j] = dcTotal * g * i * (1 - i)
		gates[n+j] = dcTotal * cPrev[j] * f * (1 - f)
		gates[2*n+j] = dh[j] * t * o * (1 - o)
		gates[3*n+j] = dcTotal * i * (1 - g*g)
		dcPrev[j] += dcTotal * f
	}
}

func addWithDropoutGo(dst, x []float32, seed uint32, threshold int32, scale float32) {
	for i, v := range x {
		hash := (seed + uint32(i)) * 0x85ebca6b
		hash = (hash ^ hash>>15) * 0xc2b2ae35
		hash = (hash ^ hash>>15) * 0x9e3779b1
		if int32(hash) > threshold {
			dst[i] += v * scale
		}
	}
}

func applyOptimiserStepGo(
	w, g, mean, square []float32,
	meanDecay, meanGain, squareDecay, squareGain, rate, epsilon float32,
) {
	const floor = 1e-25 // Prevents the moments of a zero-gradient weight from decaying to denormals, which are slow.
	for i, gradient := range g {
		mean[i] = meanDecay*mean[i] + floor + meanGain*gradient
		square[i] = squareDecay*square[i] + floor + squareGain*gradient*gradient
		w[i] -= rate * mean[i] / (float32(math.Sqrt(float64(square[i]))) + epsilon)
		g[i] = 0
	}
}
