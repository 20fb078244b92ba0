package nn

import (
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
)

// Embedding is an embedding-bag layer: y[i] = Σ Weight[j] over the indices j in bag i.
type Embedding struct{ Weight *Parameter }

// NewEmbedding registers the parameter name.weight, which is initially zero.
func NewEmbedding(ps *Parameters, name string, rowCount, dim int) Embedding {
	return Embedding{ps.Add(name+".weight", EmbeddingKind, rowCount, dim)}
}

// OutputDim returns the embedding dimension.
func (e Embedding) OutputDim() int { return e.Weight.Cols }

// Forward returns one row per bag. An empty bag yields the zero vector.
func (e Embedding) Forward(c *Context, bags sparse.Ragged) Tensor {
	y := c.AllocTensor(bags.Len(), e.OutputDim())
	sumRows(y.Matrix, e.Weight.asTable(), bags)
	c.RecordBackward(func() {
		w := e.Weight.asFloat32()
		w.activeRows = append(w.activeRows, bags.Values...)
		scatterAddRows(w.Grad, y.Grad, bags)
	})
	return y
}

// sumRows sets row i of dst, which must be contiguous, to the sum of the rows of table in bag i.
func sumRows(dst kernel.Matrix, table tableWeights, bags sparse.Ragged) {
	clear(dst.Data)
	for i := range dst.Rows {
		for _, index := range bags.Row(i) {
			table.addRow(dst.Row(i), index)
		}
	}
}

// scatterAddRows is the backward step of sumRows: it adds row i of sumGrad to the rows of tableGrad in bag i.
func scatterAddRows(tableGrad, sumGrad kernel.Matrix, bags sparse.Ragged) {
	for i := range sumGrad.Rows {
		for _, index := range bags.Row(i) {
			kernel.Add(tableGrad.Row(int(index)), sumGrad.Row(i))
		}
	}
}
