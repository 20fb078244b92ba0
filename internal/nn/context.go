package nn

import (
	"math/rand/v2"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
)

// Context is the state of the forward and backward pass over one batch: memory
// arenas, a worker pool and the recorded backward steps. Memory from its Alloc
// methods is valid until the next Reset. It is not safe for concurrent use.
type Context struct {
	// RNG is the source of dropout and noise. It is nil in inference mode.
	RNG *rand.Rand

	workers       workerPool
	floats        arena[float32]
	ints          arena[int32]
	backwardSteps []func()
}

// NewContext returns a context in inference mode that uses at most threadCount threads.
func NewContext(threadCount int) *Context {
	return &Context{workers: make(workerPool, threadCount)}
}

// SetReleaseOnGrow sets whether the float32 arena returns its old block to the
// operating system when it grows, which lowers peak RSS but adds page faults.
func (c *Context) SetReleaseOnGrow(enabled bool) { c.floats.releaseOnGrow = enabled }

// Reset starts a new batch: in training mode with rng, or in inference mode if rng is nil.
func (c *Context) Reset(rng *rand.Rand) {
	clear(c.backwardSteps) // The closures reference arena blocks that may now be replaced.
	c.backwardSteps = c.backwardSteps[:0]
	c.RNG = rng
	c.floats.reset()
	c.ints.reset()
}

// ReleaseMemory resets c and frees its float32 arena.
func (c *Context) ReleaseMemory() {
	c.Reset(nil)
	c.floats.releaseBlock()
}

// IsTraining reports whether c is in training mode.
func (c *Context) IsTraining() bool { return c.RNG != nil }

// RecordBackward records a step that adds to the gradients of an operation's
// inputs and parameters. It does nothing in inference mode.
func (c *Context) RecordBackward(step func()) {
	if c.IsTraining() {
		c.backwardSteps = append(c.backwardSteps, step)
	}
}

// Backward runs the recorded steps in reverse order.
func (c *Context) Backward() {
	for _, step := range slices.Backward(c.backwardSteps) {
		step()
	}
}

// AllocInts returns an uninitialised int32 slice from the arena.
func (c *Context) AllocInts(length int) []int32 { return c.ints.allocSlice(length) }

// AllocFloats returns an uninitialised float32 slice from the arena.
func (c *Context) AllocFloats(length int) []float32 { return c.floats.allocSlice(length) }

// AllocRagged returns an empty ragged array with capacity for rowCount rows and valueCount values.
func (c *Context) AllocRagged(rowCount, valueCount int) sparse.Ragged {
	return sparse.Ragged{
		Values:  c.AllocInts(valueCount)[:0],
		Offsets: append(c.AllocInts(rowCount + 1)[:0], 0),
	}
}

// AllocMatrix returns an uninitialised matrix.
func (c *Context) AllocMatrix(rowCount, columnCount int) kernel.Matrix {
	data := c.AllocFloats(rowCount * columnCount)
	return kernel.Matrix{Rows: rowCount, Cols: columnCount, Stride: columnCount, Data: data}
}

// AllocZeros returns a zero matrix.
func (c *Context) AllocZeros(rowCount, columnCount int) kernel.Matrix {
	m := c.AllocMatrix(rowCount, columnCount)
	if len(c.workers) == 1 {
		clear(m.Data)
	} else {
		c.ForEachRow(m, func(row int) { clear(m.Row(row)) })
	}
	return m
}

// AllocTensor returns a tensor with uninitialised values and, in training mode, a zero gradient.
func (c *Context) AllocTensor(rowCount, columnCount int) Tensor {
	t := Tensor{Matrix: c.AllocMatrix(rowCount, columnCount)}
	if c.IsTraining() {
		t.Grad = c.AllocZeros(rowCount, columnCount)
	}
	return t
}
