package kernel

// Matrix is a row-major view of memory: element (i, j) is Data[i*Stride+j].
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: make([]float32, rows*cols)}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// RowRange returns a view of rows [from, to).
func (m Matrix) RowRange(from, to int) Matrix {
	m.Rows = to - from
	m.Data = m.Data[min(from*m.Stride, len(m.Data)):]
	return m
}

// ColRange returns a view of columns [from, to).
func (m Matrix) ColRange(from, to int) Matrix {
	m.Cols = to - from
	m.Data = m.Data[min(from, len(m.Data)):]
	return m
}
