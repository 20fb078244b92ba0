package nn

import "github.com/tagbench/tagbench/internal/kernel"

// float32Table is a trainable weight matrix in row-major order.
type float32Table struct {
	Tensor
	// activeRows lists the rows of an embedding that have a gradient, possibly with duplicates.
	activeRows []int32
}

func (t *float32Table) marshalBytes() []byte { return newBFloat16Slice(t.Data) }

func (t *float32Table) addRow(dst []float32, index int32) { kernel.Add(dst, t.Row(int(index))) }

func (t *float32Table) asFloat32() *float32Table { return t }

func (t *float32Table) releaseTrainingState() {
	t.Grad = kernel.Matrix{}
	t.activeRows = nil
}

// float32Matrix is a trainable weight matrix W, with packed copies of W and Wᵀ for the GEMM kernel.
type float32Matrix struct {
	float32Table
	packed, packedTranspose kernel.Packed
}

func newFloat32Matrix(rowCount, columnCount int) *float32Matrix {
	return &float32Matrix{Matrix: kernel.NewMatrix(rowCount, columnCount)}
}

func (m *float32Matrix) multiplyInto(pool workerPool, out, x kernel.Matrix, accumulate bool) {
	pool.multiplyPacked(out, x, m.packed, accumulate)
}

func (m *float32Matrix) releaseTrainingState() {
	m.float32Table.releaseTrainingState()
	m.packedTranspose = kernel.Packed{}
}

func (m *float32Matrix) packValues() {
	m.packed.Resize(m.Rows, m.Cols)
	m.packed.Pack(m.Matrix)
}

func (m *float32Matrix) packTranspose() {
	m.packedTranspose.Resize(m.Cols, m.Rows)
	m.packedTranspose.PackTransposed(m.Matrix)
}
