package kernel

import (
	"encoding/binary"
	"math"
	"slices"
)

const (
	// A word is 32 bits: one scalar, or four adjacent int8 quantisation levels, whose dot product is one instruction.
	wordBytes = 4
	lineBytes = PanelCols * wordBytes
	// The left matrix is quantised to integer levels in ±leftMaxLevel. The right matrix is quantised to
	// ±rightMaxLevel and offset by rightZeroPoint, so that its bytes are equal as int8 and uint8. No sum
	// of two products overflows int16, so every instruction set computes the exact sum.
	leftMaxLevel   = 127
	rightMaxLevel  = 63
	rightZeroPoint = 64
	// minRange prevents a zero or denormal scale for an all-zero row.
	minRange = 1e-20
)

var (
	gemmQuantisedPanelGroup = gemmQuantisedEachPanel
	gemmQuantisedPanel      = gemmQuantisedPanelGo
	quantiseRow             = quantiseRowGo
	addDequantised          = addDequantisedGo
)

// Quantised is the right operand of GemmQuantised, with one byte per element and one scale per column.
type Quantised struct {
	Rows, Cols int
	// Data is a sequence of panels of PanelCols columns. A panel has one line per four rows, with one word
	// per column, then one line of column scales as little-endian float32. Model files store Data
	// verbatim.
	Data []byte
}

func countWords(byteCount int) int { return (byteCount + wordBytes - 1) / wordBytes }

func countPanelBytes(rows int) int { return (countWords(rows) + 1) * lineBytes }

// ComputeQuantisedSize returns the length of Data for a rows×cols matrix.
func ComputeQuantisedSize(rows, cols int) int {
	return (cols + PanelCols - 1) / PanelCols * countPanelBytes(rows)
}

// QuantiseMatrix quantises m symmetrically, column by column:
//
//	scale[j]   = max_i |m[i,j]| / rightMaxLevel
//	level[i,j] = round(m[i,j] / scale[j])
func QuantiseMatrix(m Matrix) Quantised {
	q := Quantised{m.Rows, m.Cols, make([]byte, ComputeQuantisedSize(m.Rows, m.Cols))}
	for first := 0; first < m.Cols; first += PanelCols {
		panel := q.getPanel(first)
		columns := m.ColRange(first, min(first+PanelCols, m.Cols))
		var scales [PanelCols]float32
		for i := range columns.Rows {
			for j, v := range columns.Row(i) {
				scales[j] = max(scales[j], max(v, -v, minRange)/rightMaxLevel)
			}
		}
		for i := range columns.Rows {
			for j, v := range columns.Row(i) {
				level := roundToInt32(v / scales[j])
				panel[i/wordBytes*lineBytes+j*wordBytes+i%wordBytes] = byte(rightZeroPoint + level)
			}
		}
		for j, scale := range scales {
			putFloat32(panel[len(panel)-lineBytes+j*wordBytes:], scale)
		}
	}
	return q
}

func (q Quantised) getPanel(col int) []byte {
	return q.Data[col/PanelCols*countPanelBytes(q.Rows):][:countPanelBytes(q.Rows)]
}

func roundToInt32(x float32) int32 { return int32(math.RoundToEven(float64(x))) }

func putFloat32(dst []byte, x float32) { binary.LittleEndian.PutUint32(dst, math.Float32bits(x)) }

func getFloat32(src []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(src)) }

// GemmQuantised computes C ≈ A·B, or adds it to C if accumulate is true. It quantises each row of a
// with its own scale. It returns scratch, possibly reallocated, for reuse in the next call.
func GemmQuantised(c, a Matrix, b Quantised, accumulate bool, scratch []byte) []byte {
	depth := countWords(b.Rows)
	panelStride := countPanelBytes(b.Rows)
	aRowStride := depth + 2
	for first := 0; first < c.Rows; first += blockRows {
		block := c.RowRange(first, min(first+blockRows, c.Rows))
		size := block.Rows * aRowStride * wordBytes
		scratch = slices.Grow(scratch[:0], size)[:size]
		for i := range block.Rows {
			quantiseRow(scratch[i*aRowStride*wordBytes:][:aRowStride*wordBytes], a.Row(first + i)[:b.Rows])
		}
		for col := 0; col < b.Cols; col += groupCols {
			cols := min(groupCols, b.Cols-col)
			panels := b.Data[col/PanelCols*panelStride:][:ComputeQuantisedSize(b.Rows, cols)]
			gemmQuantisedPanelGroup(block.Data[col:][:(block.Rows-1)*c.Stride+cols], c.Stride, block.Rows, cols,
				scratch, aRowStride, 1, tileRows*aRowStride, panels, panelStride/wordBytes, depth, accumulate)
		}
	}
	return scratch
}

// AddDequantised computes dst[i] += scale*int8(levels[i]).
func AddDequantised(dst []float32, scale float32, levels []byte) {
	const vectorWidth = 8 // There is no masked byte load, so the SIMD kernels process only full vectors.
	n := len(dst) / vectorWidth * vectorWidth
	addDequantised(dst[:n], scale, levels[:n])
	addDequantisedGo(dst[n:], scale, levels[n:len(dst)])
}

func addDequantisedGo(dst []float32, scale float32, levels []byte) {
	for i, level := range levels {
		dst[i] += scale * float32(int8(level))
	}
}

// quantiseRowGo writes to dst the zero-point correction -rightZeroPoint*Σ level as one word, then the
// levels of x, then their scale as one word.
func quantiseRowGo(dst []byte, x []float32) {
	maxAbs := float32(minRange)
	total := int32(0)
	for _, v := range x {
		maxAbs = max(maxAbs, v, -v)
	}
	inverseScale := leftMaxLevel / maxAbs
	for i, v := range x {
		level := roundToInt32(v * inverseScale)
		dst[wordBytes+i] = byte(level)
		total = total + level
	}
	binary.LittleEndian.PutUint32(dst, uint32(-rightZeroPoint*total))
	putFloat32(dst[len(dst)-wordBytes:], maxAbs/leftMaxLevel)
}

// gemmQuantisedEachPanel is the variant of gemmEachPanel for quantised rows a. The strides of a and b are in words.
func gemmQuantisedEachPanel(
	c []float32, cStride, rows, cols int,
	a []byte, aRowStride, aColStride, aTileStride int,
	b []byte, panelStride, depth int, accumulate bool,
) {
	for col := 0; col < cols; col += PanelCols {
		gemmQuantisedPanel(c[col:], cStride, rows, min(PanelCols, cols-col),
			a, aRowStride, aColStride, aTileStride, b[col/PanelCols*panelStride*wordBytes:], depth, accumulate)
	}
}

// gemmQuantisedPanelGo multiplies the quantised rows a, each with depth words of levels, by one panel.
func gemmQuantisedPanelGo(
	c []float32, cStride, rows, cols int,
	a []byte, aRowStride, _, _ int,
	panel []byte, depth int, accumulate bool,
) {
	for i := range rows {
		row := a[i*aRowStride*wordBytes:]
		out := c[i*cStride:][:cols]
		var sums [PanelCols]int32
		for k := range depth {
			x := [wordBytes]byte(row[(k+1)*wordBytes:])
			line := (*[lineBytes]byte)(panel[k*lineBytes:])
			x0, x1, x2, x3 := int32(int8(x[0])), int32(int8(x[1])), int32(int8(x[2])), int32(int8(x[3]))
			for j := range sums {
				sums[j] += x0*int32(line[4*j]) + x1*int32(line[4*j+1]) + x2*int32(line[4*j+2]) + x3*int32(line[4*j+3])
			}
		}
		if !accumulate {
			clear(out)
		}
		zeroPointCorrection := int32(binary.LittleEndian.Uint32(row))
		scale := getFloat32(row[(depth+1)*wordBytes:])
		for j := range out {
			out[j] += float32(zeroPointCorrection+sums[j]) * scale * getFloat32(panel[depth*lineBytes+j*wordBytes:])
		}
	}
}
