package kernel

// RowAlignment must divide table.Cols in AxpyRows and ApplyNegativeSamplingStep. Pad rows with zeros, which
// both kernels preserve.
const RowAlignment = 8

var (
	axpyRows                  = axpyRowsGo
	applyNegativeSamplingStep = applyNegativeSamplingStepGo
)

// AxpyRows computes dst += scale * Σ_k table.Row(rows[k]).
func AxpyRows(dst []float32, table Matrix, rows []int32, scale float32) {
	if checkRows(table, rows, 0) {
		axpyRows(dst[:table.Cols], table.Data, table.Stride, rows, scale)
	}
}

// ApplyNegativeSamplingStep updates the logistic regression weights v by gradient ascent, in mini-batches of four
// examples. An example is encoded as 2*rowIndex + label, with label 0 or 1:
//
//	v += rate * (label - σ(v·row)) * row
func ApplyNegativeSamplingStep(v []float32, table Matrix, examples []int32, rate float32) {
	if checkRows(table, examples, 1) {
		applyNegativeSamplingStep(v[:table.Cols], table.Data, table.Stride, examples, rate)
	}
}

// checkRows reports whether indices and the table's rows are non-empty. It panics unless each
// index>>shift is a row within table.Data.
func checkRows(table Matrix, indices []int32, shift uint) bool {
	if len(indices) == 0 || table.Cols == 0 {
		return false
	}
	var maxIndex uint32
	for _, index := range indices {
		maxIndex = max(maxIndex, uint32(index))
	}
	if table.Cols%RowAlignment != 0 || int(maxIndex>>shift)*table.Stride+table.Cols > len(table.Data) {
		panic("kernel: row index out of range, or table.Cols is not a multiple of RowAlignment")
	}
	return true
}

func axpyRowsGo(dst, table []float32, stride int, rows []int32, scale float32) {
	for _, row := range rows {
		Axpy(dst, scale, table[int(row)*stride:])
	}
}

func applyNegativeSamplingStepGo(v, table []float32, stride int, examples []int32, rate float32) {
	const batchSize = 4
	scores := make([]float32, batchSize)
	for ; len(examples) > 0; examples = examples[min(batchSize, len(examples)):] {
		batch := examples[:min(batchSize, len(examples))]
		for i, example := range batch {
			scores[i] = Dot(v, table[int(example>>1)*stride:])
		}
		Sigmoid(scores, scores)
		for i, example := range batch {
			Axpy(v, rate*(float32(example&1)-scores[i]), table[int(example>>1)*stride:])
		}
	}
}
