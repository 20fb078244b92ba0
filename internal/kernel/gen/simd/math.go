package simd

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// emitBoundedExp returns e^x for x in [-87, 88], to within a few ULP. With x = n·ln 2 + r, it evaluates the
// Taylor polynomial of e^r of degree 6, and adds n to the exponent field.
func emitBoundedExp(x Vec) Vec {
	const (
		roundingBias = 3 << 22 // Adding 1.5·2²³ rounds to the nearest integer, in the low mantissa bits.
		ln2High      = 355.0 / 512
	)
	shifted := CopyVec(DefineFloat(roundingBias))
	build.VFMADD231PS(DefineFloat(math.Log2E), x, shifted)
	n := ApplyOp(build.VSUBPS, shifted, DefineFloat(roundingBias))
	r := CopyVec(x)
	build.VFNMADD231PS(DefineFloat(ln2High), n, r)
	build.VFNMADD231PS(DefineFloat(math.Ln2-ln2High), n, r)
	sum := CopyVec(DefineFloat(1.0 / 720))
	for _, coefficient := range []float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1} {
		build.VFMADD213PS(DefineFloat(coefficient), r, sum)
	}
	return ApplyOp(build.VPADDD, sum, ApplyOp(build.VPSLLD, shifted, operand.U8(23)))
}

func emitClamp(x Vec, low, high float32) Vec {
	return ApplyOp(build.VMINPS, ApplyOp(build.VMAXPS, x, DefineFloat(low)), DefineFloat(high))
}

// EmitExp returns e^min(x, 88), or 0 where x is below -64.
func EmitExp(x Vec) Vec {
	const notLess = 5
	inRange := build.YMM()
	build.VCMPPS(operand.U8(notLess), DefineFloat(-64), x, inRange)
	return ApplyOp(build.VANDPS, emitBoundedExp(emitClamp(x, -64, 88)), inRange)
}

// emitLogistic returns amplitude/(1+e^(slope·x)).
// Clamping the exponent prevents denormals in products of saturated gates.
func emitLogistic(x Vec, amplitude, slope float32) Vec {
	e := emitBoundedExp(emitClamp(ApplyOp(build.VMULPS, x, DefineFloat(slope)), -18, 18))
	return ApplyOp(build.VDIVPS, CopyVec(DefineFloat(amplitude)), ApplyOp(build.VADDPS, e, DefineFloat(1)))
}

// EmitSigmoid returns 1/(1+e^-x).
func EmitSigmoid(x Vec) Vec { return emitLogistic(x, 1, -1) }

// EmitTanh returns the hyperbolic tangent of x.
func EmitTanh(x Vec) Vec { return ApplyOp(build.VSUBPS, emitLogistic(x, 2, -2), DefineFloat(1)) }

// ComputeTanhCoefficients rearranges approximateTanh of package kernel. It returns p, q and limit such
// that, for |x| ≤ limit,
//
//	scale·tanh(scale·x) ≈ x·(x⁴ + p[0]·x² + p[1]) / (q[0]·x⁴ + q[1]·x² + q[2])
func ComputeTanhCoefficients(scale float64) (p, q []float32, limit float32) {
	const a0, a2, a4, b2, b4 = 0.999810114, 0.101722713, 6.54931454e-4, 0.434503567, 0.0126390543
	s := scale * scale
	leadingTerm := a4 * s * s
	p = []float32{float32(a2 * s / leadingTerm), float32(a0 / leadingTerm)}
	q = []float32{float32(b4 * s / leadingTerm), float32(b2 / leadingTerm), float32(1 / s / leadingTerm)}
	return p, q, float32(5 / scale)
}

// EmitTanhApprox returns a rational approximation of scale·tanh(scale·x).
func EmitTanhApprox(x Vec, scale float64) Vec {
	p, q, limit := ComputeTanhCoefficients(scale)
	x = emitClamp(x, -limit, limit)
	square := ApplyOp(build.VMULPS, x, x)
	numerator := ApplyOp(build.VADDPS, square, DefineFloat(p[0]))
	denominator := CopyVec(DefineFloat(q[0]))
	build.VFMADD213PS(DefineFloat(p[1]), square, numerator)
	build.VFMADD213PS(DefineFloat(q[1]), square, denominator)
	build.VFMADD213PS(DefineFloat(q[2]), square, denominator)
	return ApplyOp(build.VDIVPS, ApplyOp(build.VMULPS, numerator, x), denominator)
}
