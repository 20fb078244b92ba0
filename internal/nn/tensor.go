package nn

import "github.com/tagbench/tagbench/internal/kernel"

// Tensor is a matrix of values and, in training, the gradient of the loss with respect to them.
type Tensor struct {
	kernel.Matrix
	Grad kernel.Matrix
}

// SliceColumns returns a view of columns [start, end) of the values and the gradient.
func (t Tensor) SliceColumns(start, end int) Tensor {
	return Tensor{t.ColRange(start, end), t.Grad.ColRange(start, end)}
}

// Selection is a lazy row gather: its row i is row Indices[i]
// of Source. Nil Indices selects every row in order.
type Selection struct {
	Source  Tensor
	Indices []int32
}

func (s Selection) getSourceIndex(row int) int {
	if s.Indices == nil {
		return row
	}
	return int(s.Indices[row])
}

// ConcatColumns concatenates inputs, which have rowCount rows each, horizontally.
func ConcatColumns(c *Context, rowCount int, inputs ...Selection) Tensor {
	columnCount := 0
	for _, input := range inputs {
		columnCount += input.Source.Cols
	}
	y := c.AllocTensor(rowCount, columnCount)
	ConcatColumnsInto(c, y, inputs...)
	return y
}

// ConcatColumnsInto concatenates inputs horizontally into the preallocated tensor y, which may be a view.
func ConcatColumnsInto(c *Context, y Tensor, inputs ...Selection) {
	c.ForEachRow(y.Matrix, func(row int) {
		remaining := y.Row(row)
		for _, input := range inputs {
			copy(remaining, input.Source.Row(input.getSourceIndex(row)))
			remaining = remaining[input.Source.Cols:]
		}
	})
	c.RecordBackward(func() {
		for row := range y.Rows {
			remaining := y.Grad.Row(row)
			for _, input := range inputs {
				kernel.Add(input.Source.Grad.Row(input.getSourceIndex(row)), remaining)
				remaining = remaining[input.Source.Cols:]
			}
		}
	})
}

// AddTensors returns a + b. Both must be contiguous, not views.
func AddTensors(c *Context, a, b Tensor) Tensor {
	y := c.AllocTensor(a.Rows, a.Cols)
	copy(y.Data, a.Data)
	kernel.Add(y.Data, b.Data)
	c.RecordBackward(func() {
		kernel.Add(a.Grad.Data, y.Grad.Data)
		kernel.Add(b.Grad.Data, y.Grad.Data)
	})
	return y
}

// ApplyTanh returns y = tanh(x), with dx += dy ⊙ (1 − y²). x must be contiguous, not a view.
func ApplyTanh(c *Context, x Tensor) Tensor {
	y := c.AllocTensor(x.Rows, x.Cols)
	kernel.Tanh(y.Data, x.Data)
	c.RecordBackward(func() {
		for i, value := range y.Data {
			x.Grad.Data[i] += y.Grad.Data[i] * (1 - value*value)
		}
	})
	return y
}
