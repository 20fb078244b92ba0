package kernel

import "math"

// This file contains the kernels of the linear-chain CRF.

// Lanes is the number of vectors in an interleaved block: element i of vector l has index i*Lanes+l.
const Lanes = 8

var (
	addRows            = addRowsGo
	accumulateMaxPlus  = accumulateMaxPlusGo
	findIndicesAtLeast = findIndicesAtLeastGo
	applyAdaGradStep   = applyAdaGradStepGo
	interleaveRows     = interleaveRowsGo
	deinterleaveRows   = deinterleaveRowsGo
	mulDense           = mulDenseGo
	mulDenseAndSDDMM   = mulDenseAndSDDMMGo
)

// AddRows computes dst[i] += x[offset+i] for each of offsets, in order. len(dst) must be a multiple of Lanes.
func AddRows(dst, x []float32, offsets []int32) {
	for _, offset := range offsets {
		_ = x[offset:][:len(dst)]
	}
	if len(offsets) > 0 {
		addRows(dst[:checkLaneMultiple(len(dst))], x, offsets)
	}
}

// AccumulateMaxPlus computes dst[i] = max(dst[i], x[i]+a).
func AccumulateMaxPlus(dst, x []float32, a float32) { accumulateMaxPlus(dst, x[:len(dst)], a) }

// FindIndicesAtLeast returns, in ascending order, each index i for which x[i]+y[i] >= threshold or the
// comparison involves NaN. The result aliases dst, which must be at least as long as x.
func FindIndicesAtLeast(dst []int32, x, y []float32, threshold float32) []int32 {
	return dst[:findIndicesAtLeast(dst[:len(x)], x, y[:len(x)], threshold)]
}

// ApplyAdaGradStep computes
//
//	squares[i] += g[i]²
//	weights[i] -= rate * g[i] / √squares[i]
//
// The reciprocal square root has a relative error below 4%, which suffices for a step size.
func ApplyAdaGradStep(weights, squares, g []float32, rate float32) {
	if len(g) < Lanes/2 { // For such short slices, scalar code is faster than a masked vector operation.
		applyAdaGradStepGo(weights[:len(g)], squares[:len(g)], g, rate)
		return
	}
	applyAdaGradStep(weights[:len(g)], squares[:len(g)], g, rate)
}

// InterleaveRows computes block[i*Lanes+l] = rows[l*n+i], for Lanes rows of length n. n must be a multiple of Lanes.
func InterleaveRows(block, rows []float32) {
	checkLaneMultiple(len(block) / Lanes)
	interleaveRows(block, rows[:len(block)])
}

// DeinterleaveRows is the inverse of InterleaveRows: rows[l*n+i] = block[i*Lanes+l].
func DeinterleaveRows(rows, block []float32) {
	checkLaneMultiple(len(block) / Lanes)
	deinterleaveRows(rows[:len(block)], block)
}

// checkLaneMultiple returns n, and panics unless it is a multiple of Lanes.
func checkLaneMultiple(n int) int {
	if n%Lanes != 0 {
		panic("kernel: row length is not a multiple of Lanes")
	}
	return n
}

// sparseGroupSize is the number of entries that the sparse kernels process per iteration.
const sparseGroupSize = 4

// Sparse is the square matrix J + S, where J is all ones and S is in compressed sparse row format.
type Sparse struct {
	// Values holds the entries of S. Each row is padded to a multiple of sparseGroupSize; the padding must stay 0.
	Values []float32
	// ends[r] is the end index of row r in Values. offsets[k] is Lanes times the column of Values[k].
	ends, offsets []int32
}

// NewSparse returns an n×n matrix with an entry at each (rows[k], columns[k]), and the index of each
// entry in Values. n must be a multiple of Lanes.
func NewSparse(n int, rows, columns []int32) (*Sparse, []int32) {
	s := &Sparse{ends: make([]int32, checkLaneMultiple(n))}
	next := make([]int32, n)
	for k, row := range rows {
		_ = next[columns[k]]
		s.ends[row]++
	}
	var size int32
	for row, entryCount := range s.ends {
		next[row] = size
		size += (entryCount + sparseGroupSize - 1) / sparseGroupSize * sparseGroupSize
		s.ends[row] = size
	}
	s.Values = make([]float32, size)
	s.offsets = make([]int32, size)
	valueIndices := make([]int32, len(rows))
	for k, row := range rows {
		valueIndices[k] = next[row]
		s.offsets[next[row]] = columns[k] * Lanes
		next[row]++
	}
	return s, valueIndices
}

// MulDense computes dst = (J + S)·x, where dst and x are interleaved blocks.
func (s *Sparse) MulDense(dst, x []float32) {
	n := len(s.ends) * Lanes
	mulDense(dst[:n], x[:n], s.ends, s.offsets, s.Values[:len(s.offsets)])
}

// MulDenseAndSDDMM fuses MulDense with a sampled dense-dense matrix multiplication. For the entry
// (r, c) with index k in Values, it also computes
//
//	sums[k] += Σ_l y[r*Lanes+l] * x[c*Lanes+l]
func (s *Sparse) MulDenseAndSDDMM(dst, x, y, sums []float32) {
	n := len(s.ends) * Lanes
	mulDenseAndSDDMM(dst[:n], x[:n], s.ends, s.offsets, s.Values[:len(s.offsets)], y[:n], sums[:len(s.offsets)])
}

func addRowsGo(dst, x []float32, offsets []int32) {
	for _, offset := range offsets {
		add(dst, x[offset:][:len(dst)])
	}
}

func accumulateMaxPlusGo(dst, x []float32, a float32) {
	for i, v := range x {
		dst[i] = max(dst[i], v+a)
	}
}

func findIndicesAtLeastGo(dst []int32, x, y []float32, threshold float32) (count int) {
	for i, v := range x {
		if !(v+y[i] < threshold) {
			dst[count] = int32(i)
			count++
		}
	}
	return count
}

// rsqrtMagic is the constant of the fast inverse square root: bits(1/√x) ≈ rsqrtMagic - bits(x)/2.
const rsqrtMagic = 0x5f37642f

func applyAdaGradStepGo(weights, squares, g []float32, rate float32) {
	for i, v := range g {
		squares[i] += v * v
		weights[i] -= rate * v * math.Float32frombits(rsqrtMagic-math.Float32bits(squares[i])>>1)
	}
}

func interleaveRowsGo(block, rows []float32) {
	n := len(block) / Lanes
	for lane := range Lanes {
		for i, v := range rows[lane*n:][:n] {
			block[i*Lanes+lane] = v
		}
	}
}

func deinterleaveRowsGo(rows, block []float32) {
	n := len(block) / Lanes
	for lane := range Lanes {
		for i := range n {
			rows[lane*n+i] = block[i*Lanes+lane]
		}
	}
}

func mulDenseGo(dst, x []float32, ends, offsets []int32, values []float32) {
	var totals [Lanes]float32
	for i, v := range x {
		totals[i%Lanes] += v
	}
	var k int32
	for row, end := range ends {
		s0, s1, s2, s3 := totals[0], totals[1], totals[2], totals[3]
		s4, s5, s6, s7 := totals[4], totals[5], totals[6], totals[7]
		for ; k < end; k++ {
			a := values[k]
			v := (*[Lanes]float32)(x[offsets[k]:])
			s0, s1, s2, s3 = s0+a*v[0], s1+a*v[1], s2+a*v[2], s3+a*v[3]
			s4, s5, s6, s7 = s4+a*v[4], s5+a*v[5], s6+a*v[6], s7+a*v[7]
		}
		*(*[Lanes]float32)(dst[row*Lanes:]) = [Lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}

func mulDenseAndSDDMMGo(dst, x []float32, ends, offsets []int32, values, y, sums []float32) {
	mulDenseGo(dst, x, ends, offsets, values)
	var k int32
	for row, end := range ends {
		u := (*[Lanes]float32)(y[row*Lanes:])
		for ; k < end; k++ {
			v := (*[Lanes]float32)(x[offsets[k]:])
			sums[k] += u[0]*v[0] + u[1]*v[1] + u[2]*v[2] + u[3]*v[3] + (u[4]*v[4] + u[5]*v[5] + u[6]*v[6] + u[7]*v[7])
		}
	}
}
