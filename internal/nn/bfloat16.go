package nn

import (
	"encoding/binary"
	"math"

	"github.com/tagbench/tagbench/internal/kernel"
)

const bfloat16Bytes = 2

// float32ToBFloat16 rounds value to its upper 16 bits, with ties away from zero.
func float32ToBFloat16(value float32) uint16 { return uint16((math.Float32bits(value) + 0x8000) >> 16) }

func bfloat16ToFloat32(bits uint16) float32 { return math.Float32frombits(uint32(bits) << 16) }

// bfloat16Slice is a sequence of little-endian bfloat16 values.
type bfloat16Slice []byte

func newBFloat16Slice(values []float32) bfloat16Slice {
	s := make(bfloat16Slice, bfloat16Bytes*len(values))
	for i, value := range values {
		binary.LittleEndian.PutUint16(s[bfloat16Bytes*i:], float32ToBFloat16(value))
	}
	return s
}

// addRange adds the values at indices [start, start+len(dst)) to dst.
func (s bfloat16Slice) addRange(dst []float32, start int) {
	s = s[bfloat16Bytes*start:][:bfloat16Bytes*len(dst)]
	for len(dst) >= 4 && len(s) >= 4*bfloat16Bytes {
		bits := binary.LittleEndian.Uint64(s)
		dst[0] += math.Float32frombits(uint32(bits) << 16)
		dst[1] += math.Float32frombits(uint32(bits) &^ 0xffff)
		dst[2] += math.Float32frombits(uint32(bits>>32) << 16)
		dst[3] += math.Float32frombits(uint32(bits>>32) &^ 0xffff)
		dst = dst[4:]
		s = s[4*bfloat16Bytes:]
	}
	for i := range dst {
		dst[i] += bfloat16ToFloat32(binary.LittleEndian.Uint16(s[bfloat16Bytes*i:]))
	}
}

// bfloat16Table is a row-major table that is read directly from its serialised bytes.
type bfloat16Table bfloat16Slice

func (t bfloat16Table) marshalBytes() []byte { return t }

func (t bfloat16Table) addRow(dst []float32, index int32) {
	bfloat16Slice(t).addRange(dst, int(index)*len(dst))
}

// bfloat16Matrix is a serialised row-major matrix with a packed float32 copy for the GEMM kernel.
type bfloat16Matrix struct {
	serialised bfloat16Slice
	packed     kernel.Packed
}

// newBFloat16Matrix converts and packs one panel at a time, which avoids an unpacked float32 copy.
func newBFloat16Matrix(values bfloat16Slice, rowCount, columnCount int) *bfloat16Matrix {
	m := &bfloat16Matrix{serialised: values}
	m.packed.Resize(rowCount, columnCount)
	panel := kernel.NewMatrix(rowCount, kernel.PanelCols)
	for start := 0; start < columnCount; start += kernel.PanelCols {
		panel.Cols = min(kernel.PanelCols, columnCount-start)
		clear(panel.Data)
		for row := range rowCount {
			values.addRange(panel.Row(row), row*columnCount+start)
		}
		m.packed.ColRange(start, start+panel.Cols).Pack(panel)
	}
	return m
}

func (m *bfloat16Matrix) marshalBytes() []byte { return m.serialised }

func (m *bfloat16Matrix) multiplyInto(pool workerPool, out, x kernel.Matrix, accumulate bool) {
	pool.multiplyPacked(out, x, m.packed, accumulate)
}
