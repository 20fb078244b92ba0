package nn

import "runtime/debug"

// arena is a bump allocator. Its block grows on reset to fit the peak demand,
// so a step allocates nothing once the largest batch has been processed.
type arena[T int32 | float32] struct {
	block  []T
	offset int
	// releaseOnGrow makes reset release a replaced block to the operating system immediately.
	// The larger block cannot reuse its address range, so both would otherwise be
	// resident. The cost is additional page faults.
	releaseOnGrow bool
}

// AlignToCacheLine rounds a count of 4-byte elements up to a multiple of 64 bytes.
func AlignToCacheLine(elementCount int) int {
	const elementsPerLine = 16
	return (elementCount + elementsPerLine - 1) / elementsPerLine * elementsPerLine
}

// allocSlice returns length uninitialised elements, from the heap if the block is exhausted.
func (a *arena[T]) allocSlice(length int) []T {
	start := a.offset
	a.offset += AlignToCacheLine(length)
	if a.offset > len(a.block) {
		return make([]T, length)
	}
	return a.block[start : start+length : start+length]
}

// reset invalidates all allocations, and grows the block if they exceeded it.
func (a *arena[T]) reset() {
	if a.offset > len(a.block) {
		a.releaseBlock()
		a.block = make([]T, a.offset+a.offset/8)
	}
	a.offset = 0
}

func (a *arena[T]) releaseBlock() {
	a.block = nil
	if a.releaseOnGrow {
		debug.FreeOSMemory()
	}
}
