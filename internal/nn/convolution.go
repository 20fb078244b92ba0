package nn

import (
	"fmt"
	"math"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
)

// expectedMaxResponse approximates the expected maximum of ten standard normal values.
const expectedMaxResponse = 1.5

// FilterBank describes FilterCount filters that each span Width consecutive items.
type FilterBank struct{ Width, FilterCount int }

// Convolution is a one-dimensional convolution with stride 1. For a bank of width k,
//
//	y[t] = [x[t], …, x[t+k−1]]·W + b
//
// where x is zero past the end of its sequence. The outputs of all banks are concatenated.
type Convolution struct{ banks []Linear }

// NewConvolution registers the parameters name.i.weight and name.i.bias for bank i.
// banks must be in ascending order of Width.
//
// The initial responses have unit variance and mean −expectedMaxResponse, so their
// maximum over a short sequence is near zero, where tanh does not saturate.
func NewConvolution(ps *Parameters, name string, inputDim int, banks ...FilterBank) Convolution {
	var l Convolution
	for i, bank := range banks {
		fanIn := bank.Width * inputDim
		filters := NewLinear(ps, fmt.Sprintf("%s.%d", name, i), fanIn, bank.FilterCount)
		filters.Weight.InitRange = 3 / math.Sqrt(float64(fanIn))
		bias := filters.Bias.Tensor().Data
		for j := range bias {
			bias[j] = -expectedMaxResponse
		}
		l.banks = append(l.banks, filters)
	}
	return l
}

// OutputDim returns the total filter count.
func (l Convolution) OutputDim() int {
	filterCount := 0
	for _, bank := range l.banks {
		filterCount += bank.OutputDim()
	}
	return filterCount
}

// Forward returns the filter responses at each item of sequences. x has one row per item.
func (l Convolution) Forward(c *Context, x Selection, sequences sparse.Ragged) Tensor {
	windows := unfoldWindows(c, x, sequences, l.banks[len(l.banks)-1].InputDim())
	y := c.AllocTensor(windows.Rows, l.OutputDim())
	start := 0
	for _, bank := range l.banks {
		end := start + bank.OutputDim()
		bank.ForwardInto(c, y.SliceColumns(start, end), windows.SliceColumns(0, bank.InputDim()))
		start = end
	}
	return y
}

// unfoldWindows is the im2col transform. Row t of the result concatenates x[t], x[t+1], …
// up to columnCount values, with zero padding past the end of the sequence.
func unfoldWindows(c *Context, x Selection, sequences sparse.Ragged, columnCount int) Tensor {
	inputDim := x.Source.Cols
	y := c.AllocTensor(len(sequences.Values), columnCount)
	clear(y.Data)
	forEachWindowItem := func(visit func(window, column, sourceRow int)) {
		for sequence := range sequences.Len() {
			end := int(sequences.Offsets[sequence+1])
			for window := int(sequences.Offsets[sequence]); window < end; window++ {
				for k := range min(columnCount/inputDim, end-window) {
					visit(window, k*inputDim, x.getSourceIndex(window+k))
				}
			}
		}
	}
	forEachWindowItem(func(window, column, sourceRow int) {
		copy(y.Row(window)[column:], x.Source.Row(sourceRow))
	})
	c.RecordBackward(func() {
		forEachWindowItem(func(window, column, sourceRow int) {
			kernel.Add(x.Source.Grad.Row(sourceRow), y.Grad.Row(window)[column:])
		})
	})
	return y
}

// MaxPool returns, for each i, the column maxima of rows [offsets[i], offsets[i+1]) of x.
// The gradient propagates to the first row that attains each maximum.
func MaxPool(c *Context, x Tensor, offsets []int32) Tensor {
	y := c.AllocTensor(len(offsets)-1, x.Cols)
	c.ForEachRow(y.Matrix, func(i int) {
		copy(y.Row(i), x.Row(int(offsets[i])))
		for row := offsets[i] + 1; row < offsets[i+1]; row++ {
			kernel.MaxElementwise(y.Row(i), x.Row(int(row)))
		}
	})
	c.RecordBackward(func() {
		c.ForEachRow(y.Matrix, func(i int) {
			lastRowStart := int(offsets[i+1]-1) * x.Stride
			dy := y.Grad.Row(i)
			for column, maximum := range y.Row(i) {
				index := int(offsets[i])*x.Stride + column
				for index < lastRowStart && x.Data[index] != maximum {
					index += x.Stride
				}
				x.Grad.Data[index] += dy[column]
			}
		})
	})
	return y
}
