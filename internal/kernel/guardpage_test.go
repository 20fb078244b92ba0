//go:build unix

package kernel

import (
	"os"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// allocateBeforeGuardPage returns n zeros that end immediately before a PROT_NONE page.
func allocateBeforeGuardPage[T float32 | int32 | byte](t *testing.T, n int) []T {
	pageSize := os.Getpagesize()
	byteCount := n * int(unsafe.Sizeof(T(0)))
	size := (byteCount/pageSize + 1) * pageSize
	memory, err := unix.Mmap(-1, 0, size+pageSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		t.Cleanup(func() { _ = unix.Munmap(memory) })
		err = unix.Mprotect(memory[size:], unix.PROT_NONE)
	}
	if err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[size-byteCount])), n)
}

// Sentinels detect only out-of-bounds writes. The guard page turns an out-of-bounds read into a page fault.
func TestKernelsDoNotReadOutOfBounds(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for _, n := range []int{1, 2, 3, 4, 5, 7, 8, 13, 16, 33} {
		newMatrix := func(rows, cols int) Matrix {
			return Matrix{rows, cols, cols, allocateBeforeGuardPage[float32](t, rows*cols)}
		}
		newVector := func(multiple int) []float32 { return allocateBeforeGuardPage[float32](t, multiple*n) }
		for _, f := range []func(dst, x []float32){Add, Mul, MaxElementwise, Sigmoid, Tanh} {
			f(newVector(1), newVector(1))
		}
		Axpy(newVector(1), 2, newVector(1))
		AddDequantised(newVector(1), 2, allocateBeforeGuardPage[byte](t, n))
		Dot(newVector(1), newVector(1))
		Sum(newVector(1))
		Softmax(newVector(1), newVector(1))

		packed := Packed{n, n, newVector((n + PanelCols - 1) / PanelCols * PanelCols)}
		packed.PackTransposed(newMatrix(n, n))
		Gemm(newMatrix(n, n), newMatrix(n, n), packed, true)
		quantised := Quantised{n, n, allocateBeforeGuardPage[byte](t, ComputeQuantisedSize(n, n))}
		scratch := allocateBeforeGuardPage[byte](t, n*(countWords(n)+2)*wordBytes)
		GemmQuantised(newMatrix(n, n), newMatrix(n, n), quantised, true, scratch)

		LSTMCellForward(newVector(1), newVector(1), newVector(1),
			newVector(4), newVector(4), newVector(4), newVector(1))
		LSTMCellApprox(newVector(1), newVector(1), newVector(4), newVector(4), newVector(1))
		LSTMCellBackward(newVector(4), newVector(1), newVector(1), newVector(1), newVector(1), newVector(1))
		AddWithDropout(newVector(1), newVector(1), 1, 0.5)
		OptimiserStep{}.Apply(newVector(1), newVector(1), newVector(1), newVector(1))

		indices := allocateBeforeGuardPage[int32](t, n)
		AddRows(newVector(Lanes), newVector(Lanes), indices)
		AxpyRows(newVector(RowAlignment), newMatrix(1, RowAlignment*n), indices, 1)
		ApplyNegativeSamplingStep(newVector(RowAlignment), newMatrix(1, RowAlignment*n), indices, 1)
		AccumulateMaxPlus(newVector(1), newVector(1), 1)
		FindIndicesAtLeast(indices, newVector(1), newVector(1), 0)
		ApplyAdaGradStep(newVector(1), newVector(1), newVector(1), 1)
		const tile = Lanes * Lanes
		InterleaveRows(newVector(tile), newVector(tile))
		DeinterleaveRows(newVector(tile), newVector(tile))
		sparse := Sparse{
			Values:  newVector(sparseGroupSize),
			ends:    allocateBeforeGuardPage[int32](t, Lanes*n),
			offsets: allocateBeforeGuardPage[int32](t, sparseGroupSize*n),
		}
		sparse.ends[Lanes*n-1] = int32(sparseGroupSize * n)
		sparse.MulDense(newVector(tile), newVector(tile))
		sparse.MulDenseAndSDDMM(newVector(tile), newVector(tile), newVector(tile), newVector(sparseGroupSize))
	}
}
