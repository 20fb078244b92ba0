package nn

import (
	"fmt"
	"math"

	"github.com/tagbench/tagbench/internal/kernel"
)

// gateCount is the number of blocks in an LSTM's pre-activation: i, f, o and g.
const gateCount = 4

// LSTM is a long short-term memory layer in one or two directions. Each direction computes
//
//	[i f o g] = x[t]·W + b + h[t−1]·U
//	c[t] = σ(f) ⊙ c[t−1] + σ(i) ⊙ tanh(g)
//	h[t] = σ(o) ⊙ tanh(c[t])
//
// from h = c = 0. The caller applies Input separately, so that x·W + b can be
// computed once per distinct input, and cached.
type LSTM struct {
	HiddenSize int
	// Input is the projection x·W + b, concatenated over the directions.
	Input Linear

	// recurrent holds U for each direction.
	recurrent []*Parameter
}

// NewLSTM registers the parameters name.input.weight, name.input.bias and, for
// each direction d, name.recurrent.d.weight.
func NewLSTM(ps *Parameters, name string, inputDim, hiddenSize, directionCount int) LSTM {
	gateDim := gateCount * hiddenSize
	l := LSTM{HiddenSize: hiddenSize, Input: NewLinear(ps, name+".input", inputDim, gateDim*directionCount)}
	// The initial gates are near 0.5 and attenuate the signal; twice the Glorot range compensates.
	l.Input.Weight.InitRange = 2 * math.Sqrt(6/float64(inputDim+gateDim))
	for direction := range directionCount {
		weightName := fmt.Sprintf("%s.recurrent.%d.weight", name, direction)
		l.recurrent = append(l.recurrent, ps.Add(weightName, MatrixKind, hiddenSize, gateDim))
	}
	return l
}

// Forward returns, for each direction d, h at every node of schedules[d].
// projected contains the output of Input for each item.
func (l LSTM) Forward(c *Context, projected Selection, schedules []*SequenceSchedule) []Tensor {
	gateDim := gateCount * l.HiddenSize
	directions := make([]*lstmDirection, len(schedules))
	outputs := make([]Tensor, len(schedules))
	for d, schedule := range schedules {
		inputs := Selection{projected.Source.SliceColumns(d*gateDim, (d+1)*gateDim), projected.Indices}
		directions[d] = newLSTMDirection(c, l.recurrent[d], inputs, schedule)
		outputs[d] = directions[d].hidden
	}
	c.workers.runTasks(len(directions), func(d int, subpool workerPool) { directions[d].runForward(subpool) })
	c.RecordBackward(func() {
		c.workers.runTasks(len(directions), func(d int, subpool workerPool) { directions[d].runBackward(subpool) })
	})
	return outputs
}

// lstmDirection holds the activations of one direction of an LSTM for one batch.
type lstmDirection struct {
	*SequenceSchedule
	recurrent *Parameter
	inputs    Selection
	// hidden (h), cell (c), tanhCell and gates have one row per node.
	hidden, cell    Tensor
	tanhCell, gates kernel.Matrix
	// parentHidden (h) and parentGateGrad (the gradient of h·U) have one row per entry of parentNodes.
	parentHidden, parentGateGrad kernel.Matrix
	// levelProducts holds, for one level, parentHidden·U in the forward pass and
	// the gradient of parentHidden in the backward pass.
	levelProducts kernel.Matrix
	// zeroState is the initial state. zeroStateGrad receives its gradient, which is unused.
	zeroState, zeroStateGrad []float32
}

func newLSTMDirection(c *Context, recurrent *Parameter, inputs Selection, schedule *SequenceSchedule) *lstmDirection {
	nodeCount := len(schedule.nodeItems)
	parentCount := len(schedule.parentNodes)
	hiddenSize := recurrent.Rows
	gateDim := recurrent.Cols
	d := &lstmDirection{
		SequenceSchedule: schedule,
		recurrent:        recurrent,
		inputs:           inputs,
		hidden:           c.AllocTensor(nodeCount, hiddenSize),
		cell:             Tensor{Matrix: c.AllocMatrix(nodeCount, hiddenSize)},
		levelProducts:    c.AllocMatrix(len(schedule.FinalNodes), gateDim),
		parentHidden:     c.AllocMatrix(parentCount, hiddenSize),
		zeroState:        c.AllocZeros(1, gateDim).Data,
		zeroStateGrad:    c.AllocZeros(1, hiddenSize).Data,
	}
	if c.IsTraining() {
		d.tanhCell = c.AllocMatrix(nodeCount, hiddenSize)
		d.gates = c.AllocMatrix(nodeCount, gateDim)
		d.parentGateGrad = c.AllocMatrix(parentCount, gateDim)
		d.cell.Grad = c.AllocMatrix(nodeCount, hiddenSize)
	} else {
		// Only the backward pass reads these, so a zero stride lets all nodes write to one row.
		d.tanhCell = c.AllocMatrix(1, hiddenSize)
		d.tanhCell.Stride = 0
		d.gates = c.AllocMatrix(1, gateDim)
		d.gates.Stride = 0
	}
	return d
}

func (d *lstmDirection) runForward(pool workerPool) {
	u := d.recurrent.asMatrix()
	// The error of the approximate activations is negligible compared with the quantisation error of int8 weights.
	_, isQuantised := u.(*int8Matrix)
	for depth := range d.countLevels() {
		level := d.getLevel(depth)
		for i := level.parentStart; i < level.parentEnd; i++ {
			copy(d.parentHidden.Row(i), d.hidden.Row(int(d.parentNodes[i])))
		}
		products := d.levelProducts.RowRange(0, level.parentEnd-level.parentStart)
		u.multiplyInto(pool, products, d.parentHidden.RowRange(level.parentStart, level.parentEnd), false)
		for node := level.nodeStart; node < level.nodeEnd; node++ {
			product := d.zeroState
			previousCell := d.zeroState
			if parent := int(d.parentIndices[node]); parent >= 0 {
				product = products.Row(parent - level.parentStart)
				previousCell = d.cell.Row(int(d.parentNodes[parent]))
			}
			x := d.inputs.Source.Row(d.inputs.getSourceIndex(int(d.nodeItems[node])))
			hidden := d.hidden.Row(node)
			cell := d.cell.Row(node)
			if isQuantised {
				kernel.LSTMCellApprox(hidden, cell, x, product, previousCell)
			} else {
				kernel.LSTMCellForward(hidden, cell, d.tanhCell.Row(node), d.gates.Row(node), x, product, previousCell)
			}
		}
	}
}

// runBackward is backpropagation through time. It overwrites gates with the pre-activation gradients.
func (d *lstmDirection) runBackward(pool workerPool) {
	u := d.recurrent.asFloat32Matrix()
	clear(d.cell.Grad.Data)
	for depth := d.countLevels() - 1; depth >= 0; depth-- {
		level := d.getLevel(depth)
		clear(d.parentGateGrad.Data[level.parentStart*u.Cols : level.parentEnd*u.Cols])
		for node := level.nodeStart; node < level.nodeEnd; node++ {
			parent := int(d.parentIndices[node])
			previousCell := d.zeroState
			previousCellGrad := d.zeroStateGrad
			if parent >= 0 {
				previousCell = d.cell.Row(int(d.parentNodes[parent]))
				previousCellGrad = d.cell.Grad.Row(int(d.parentNodes[parent]))
			}
			gates := d.gates.Row(node)
			kernel.LSTMCellBackward(gates, previousCellGrad,
				d.hidden.Grad.Row(node), d.cell.Grad.Row(node), d.tanhCell.Row(node), previousCell)
			kernel.Add(d.inputs.Source.Grad.Row(d.inputs.getSourceIndex(int(d.nodeItems[node]))), gates)
			if parent >= 0 {
				kernel.Add(d.parentGateGrad.Row(parent), gates)
			}
		}
		gateGrad := d.parentGateGrad.RowRange(level.parentStart, level.parentEnd)
		hiddenGrad := d.levelProducts.RowRange(0, gateGrad.Rows).ColRange(0, d.hidden.Cols)
		pool.multiplyPacked(hiddenGrad, gateGrad, u.packedTranspose, false)
		for i := range hiddenGrad.Rows {
			kernel.Add(d.hidden.Grad.Row(int(d.parentNodes[level.parentStart+i])), hiddenGrad.Row(i))
		}
	}
	pool.addTransposedProduct(u.Grad, d.parentHidden, d.parentGateGrad)
}
