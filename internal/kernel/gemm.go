package kernel

import "slices"

// PanelCols is the number of columns in each panel of a Packed matrix.
const PanelCols = 16

const (
	tileRows = 6
	// groupCols is the maximum number of columns per gemmPanelGroup call.
	groupCols = 4 * PanelCols
	// blockDepth rows of a panel fit the L1 cache; blockRows×blockDepth of the left matrix fit the L2 cache.
	blockDepth = 256
	blockRows  = 36 * tileRows
)

var (
	gemmPanelGroup = gemmEachPanel
	gemmPanel      = gemmPanelGo
	packRows       = packRowsGo
	transposeStrip = transposeStripGo
)

// Packed is the right operand of a matrix multiplication, stored as consecutive column panels so that
// the kernel reads it sequentially. The zero value is ready for Resize.
type Packed struct {
	Rows, Cols int
	data       []float32
}

// Resize sets the shape of p and grows its buffer. Pack or PackTransposed must then fill it, directly
// or through ColRange views.
func (p *Packed) Resize(rows, cols int) {
	size := rows * ((cols + PanelCols - 1) / PanelCols * PanelCols)
	p.Rows = rows
	p.Cols = cols
	p.data = slices.Grow(p.data[:0], size)[:size]
}

// ColRange returns a view of columns [from, to). from must be a multiple of PanelCols.
func (p Packed) ColRange(from, to int) Packed {
	return Packed{Rows: p.Rows, Cols: to - from, data: p.data[from*p.Rows:]}
}

func (p Packed) getPanel(col int) []float32 { return p.data[col*p.Rows:][:p.Rows*PanelCols] }

// Pack copies m into p. Their shapes must be equal.
func (p Packed) Pack(m Matrix) {
	// Copying bandRows rows per call keeps both the reads and the writes sequential.
	const bandRows = 8
	fullCols := p.Cols / PanelCols * PanelCols
	for first := 0; first < p.Rows && fullCols > 0; first += bandRows {
		rows := min(bandRows, p.Rows-first)
		src := m.Data[first*m.Stride:][:(rows-1)*m.Stride+fullCols]
		packRows(p.data[first*PanelCols:fullCols*p.Rows], p.Rows*PanelCols, src, m.Stride, rows, fullCols)
	}
	if fullCols < p.Cols {
		panel := p.getPanel(fullCols)
		clear(panel)
		for i := range p.Rows {
			copy(panel[i*PanelCols:], m.Row(i)[fullCols:])
		}
	}
}

// PackTransposed copies mᵀ into p. Their shapes must be equal.
func (p Packed) PackTransposed(m Matrix) {
	const stripRows = PanelCols / 2
	if p.Cols%PanelCols != 0 {
		clear(p.getPanel(p.Cols / PanelCols * PanelCols))
	}
	for first := 0; first < p.Cols; first += stripRows {
		panel := p.getPanel(first / PanelCols * PanelCols)[first%PanelCols:]
		copiedRows := 0
		if first+stripRows <= p.Cols && p.Rows >= 4 {
			copiedRows = p.Rows &^ 3
			transposeStrip(panel, m.Data[first*m.Stride:][:(stripRows-1)*m.Stride+copiedRows], m.Stride, copiedRows)
		}
		for j := first; j < min(first+stripRows, p.Cols); j++ {
			for i, v := range m.Row(j)[copiedRows:] {
				panel[(copiedRows+i)*PanelCols+j-first] = v
			}
		}
	}
}

// Gemm computes C = A·B, or C += A·B if accumulate is true. b.Rows must be positive.
func Gemm(c, a Matrix, b Packed, accumulate bool) {
	for first := 0; first < c.Rows; first += blockRows {
		rows := min(blockRows, c.Rows-first)
		for from := 0; from < b.Rows; from += blockDepth {
			to := min(from+blockDepth, b.Rows)
			block := a.Data[first*a.Stride+from:][:(rows-1)*a.Stride+to-from]
			cBlock := c.RowRange(first, first+rows)
			gemmBlock(cBlock, block, a.Stride, 1, tileRows*a.Stride, b, from, to, accumulate || from > 0)
		}
	}
}

// GemmTransposed computes C += Aᵀ·B. It returns scratch, possibly reallocated, for reuse in the next call.
func GemmTransposed(c, a Matrix, b Packed, scratch []float32) []float32 {
	scratch = slices.Grow(scratch[:0], blockRows*blockDepth)[:blockRows*blockDepth]
	for first := 0; first < c.Rows; first += blockRows {
		rows := min(blockRows, c.Rows-first)
		for from := 0; from < b.Rows; from += blockDepth {
			to := min(from+blockDepth, b.Rows)
			// Pack a into scratch: reading its columns directly would load a cache line per tileRows values.
			tileSize := tileRows * (to - from)
			for k := from; k < to; k++ {
				row := a.Row(k)[first : first+rows]
				offset := (k - from) * tileRows
				for ; len(row) >= tileRows; row, offset = row[tileRows:], offset+tileSize {
					values := [tileRows]float32(row)
					*(*[tileRows]float32)(scratch[offset:]) = values
				}
				if len(row) > 0 {
					copy(scratch[offset:], row)
				}
			}
			gemmBlock(c.RowRange(first, first+rows), scratch, 1, tileRows, tileSize, b, from, to, true)
		}
	}
	return scratch
}

// gemmBlock multiplies the block a by rows [from, to) of every panel of b.
func gemmBlock(
	c Matrix,
	a []float32, aRowStride, aColStride, aTileStride int,
	b Packed, from, to int, accumulate bool,
) {
	for col := 0; col < b.Cols; col += groupCols {
		cols := min(groupCols, b.Cols-col)
		panels := b.data[col*b.Rows:][from*PanelCols : (cols+PanelCols-1)/PanelCols*PanelCols*b.Rows]
		gemmPanelGroup(c.Data[col:][:(c.Rows-1)*c.Stride+cols], c.Stride, c.Rows, cols,
			a, aRowStride, aColStride, aTileStride, panels, b.Rows*PanelCols, to-from, accumulate)
	}
}

// gemmEachPanel implements gemmPanelGroup with one gemmPanel call per panel. b holds up to four panels
// of depth rows, panelStride elements apart.
func gemmEachPanel(
	c []float32, cStride, rows, cols int,
	a []float32, aRowStride, aColStride, aTileStride int,
	b []float32, panelStride, depth int, accumulate bool,
) {
	for col := 0; col < cols; col += PanelCols {
		panel := b[col/PanelCols*panelStride:][:depth*PanelCols]
		gemmPanel(c[col:], cStride, rows, min(PanelCols, cols-col),
			a, aRowStride, aColStride, aTileStride, panel, accumulate)
	}
}

// gemmPanelGo multiplies a by one panel. Element (i, k) of a is
//
//	a[i/tileRows*aTileStride + i%tileRows*aRowStride + k*aColStride]
func gemmPanelGo(
	c []float32, cStride, rows, cols int,
	a []float32, aRowStride, aColStride, aTileStride int,
	panel []float32, accumulate bool,
) {
	for i := range rows {
		var sums [PanelCols]float32
		for half := 0; half < cols; half += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			offset := i/tileRows*aTileStride + i%tileRows*aRowStride
			for k := half; k < len(panel); k, offset = k+PanelCols, offset+aColStride {
				x := a[offset]
				b := (*[8]float32)(panel[k:])
				s0, s1, s2, s3 = s0+x*b[0], s1+x*b[1], s2+x*b[2], s3+x*b[3]
				s4, s5, s6, s7 = s4+x*b[4], s5+x*b[5], s6+x*b[6], s7+x*b[7]
			}
			*(*[8]float32)(sums[half:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
		row := c[i*cStride:][:cols]
		if accumulate {
			addGo(row, sums[:cols])
		} else {
			copy(row, sums[:])
		}
	}
}

// packRowsGo copies a rows×cols block of src to the start of panels that are panelStride elements
// apart. cols must be a positive multiple of PanelCols.
func packRowsGo(panels []float32, panelStride int, src []float32, stride, rows, cols int) {
	for col := 0; col < cols; col += PanelCols {
		for i := range rows {
			row := [PanelCols]float32(src[i*stride+col:])
			*(*[PanelCols]float32)(panels[col/PanelCols*panelStride+i*PanelCols:]) = row
		}
	}
}

// transposeStripGo copies eight rows of src to eight columns of panel. cols must be a positive multiple of 4.
func transposeStripGo(panel, src []float32, stride, cols int) {
	for j := range PanelCols / 2 {
		for i, v := range src[j*stride:][:cols] {
			panel[i*PanelCols+j] = v
		}
	}
}
