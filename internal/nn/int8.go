package nn

import (
	"encoding/binary"
	"math"

	"github.com/tagbench/tagbench/internal/kernel"
)

const rowScaleBytes = bfloat16Bytes

// int8Table is a table with symmetric per-row quantisation. A row is serialised as
// its bfloat16 scale = max|x|/127, followed by round(x/scale) as int8 for each value x.
type int8Table []byte

func newInt8Table(m kernel.Matrix) int8Table {
	table := make(int8Table, 0, m.Rows*(rowScaleBytes+m.Cols))
	for row := range m.Rows {
		maxMagnitude := float32(1e-20) // An all-zero row also requires a non-zero scale.
		for _, value := range m.Row(row) {
			maxMagnitude = max(maxMagnitude, value, -value)
		}
		// The relative error of bfloat16 is below 1/255, so maxMagnitude/scale still rounds to at most 127.
		scaleBits := float32ToBFloat16(maxMagnitude / math.MaxInt8)
		scale := bfloat16ToFloat32(scaleBits)
		table = binary.LittleEndian.AppendUint16(table, scaleBits)
		for _, value := range m.Row(row) {
			table = append(table, byte(int8(math.RoundToEven(float64(value/scale)))))
		}
	}
	return table
}

func (t int8Table) marshalBytes() []byte { return t }

func (t int8Table) addRow(dst []float32, index int32) {
	row := t[int(index)*(rowScaleBytes+len(dst)):]
	kernel.AddDequantised(dst, bfloat16ToFloat32(binary.LittleEndian.Uint16(row)), row[rowScaleBytes:])
}

// int8Matrix is a packed matrix with per-column quantisation. Its products are single-threaded.
type int8Matrix struct{ packed kernel.Quantised }

func (m *int8Matrix) marshalBytes() []byte { return m.packed.Data }

func (m *int8Matrix) multiplyInto(pool workerPool, out, x kernel.Matrix, accumulate bool) {
	scratch := &pool[0]
	scratch.quantisedInput = kernel.GemmQuantised(out, x, m.packed, accumulate, scratch.quantisedInput)
}
