package brown

import (
	"math"
	"sync"
)

// fixedPointUnit is the resolution of n·ln n. Integer addition is exact, so
// incrementally updated sums accumulate no rounding error.
const fixedPointUnit = 1.0 / (1 << 26)

const tableSize = 1 << 16

// xlogxTable holds n·ln n in fixed point for n < tableSize, which covers almost all counts.
type xlogxTable [tableSize]int64

var getXLogXTable = sync.OnceValue(func() *xlogxTable {
	t := new(xlogxTable)
	for n := int32(1); n < tableSize; n++ {
		t[n] = computeXLogX(n)
	}
	return t
})

//go:noinline
func computeXLogX(n int32) int64 {
	return int64(math.Round(float64(n) * math.Log(float64(n)) / fixedPointUnit))
}

// getXLogX returns n·ln n in fixed point.
func (t *xlogxTable) getXLogX(n int32) int64 {
	if uint32(n) < tableSize {
		return t[uint32(n)]
	}
	return computeXLogX(n)
}

// computeLog returns ln n.
func (t *xlogxTable) computeLog(n int32) float64 {
	return float64(t.getXLogX(n)) * fixedPointUnit / float64(n)
}

// computePoolingGain returns (a+b)·ln(a+b) − a·ln a − b·ln b in fixed point.
func (t *xlogxTable) computePoolingGain(a, b int32) int64 {
	return t.getXLogX(a+b) - t.getXLogX(a) - t.getXLogX(b)
}

// sumPooled returns Σ n·ln n over n = a[i]+b[i]. Every n must be at most maxCount.
func (t *xlogxTable) sumPooled(a, b []int32, maxCount int32) (sum int64) {
	b = b[:len(a)]
	i := 0
	if maxCount < tableSize {
		for ; i+4 <= len(a); i += 4 {
			x, y := a[i:i+4:i+4], b[i:i+4:i+4]
			sum += t[uint16(x[0]+y[0])] + t[uint16(x[1]+y[1])] + t[uint16(x[2]+y[2])] + t[uint16(x[3]+y[3])]
		}
	}
	for ; i < len(a); i++ {
		sum += t.getXLogX(a[i] + b[i])
	}
	return sum
}

// addPoolingGains computes gains[i] += computePoolingGain(counts[i], n).
func (t *xlogxTable) addPoolingGains(gains []int64, counts []int32, n int32) {
	counts = counts[:len(gains)]
	nLogN := t.getXLogX(n)
	for i := 0; i < len(counts); i++ {
		// The inner loop has no calls, so no register is spilled.
		for ; i < len(counts) && uint32(counts[i]+n) < tableSize; i++ {
			gains[i] += t[uint16(counts[i]+n)] - t[uint16(counts[i])] - nLogN
		}
		if i < len(counts) {
			gains[i] += t.computePoolingGain(counts[i], n)
		}
	}
}
