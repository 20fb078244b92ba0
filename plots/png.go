package plots

import (
	"bytes"
	"image/png"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// pngScale is in image pixels per drawing pixel: a drawing of DesktopWidth has 285 dpi at 16 cm.
const pngScale = 2.5

// EncodePNG returns the drawing as a PNG file.
func (d *Drawing) EncodePNG() ([]byte, error) {
	canvas := vgimg.NewWith(vgimg.UseWH(vg.Length(d.width), vg.Length(d.height)), vgimg.UseDPI(72*pngScale))
	for _, s := range d.shapes {
		d.rasteriseShape(canvas, s)
	}
	for _, l := range d.labels {
		d.rasteriseLabel(canvas, l)
	}
	var output bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&output, canvas.Image())
	return output.Bytes(), err
}

// mapToCanvas converts p to the canvas's coordinates, whose origin is at the bottom left.
func (d *Drawing) mapToCanvas(p position) vg.Point {
	return vg.Point{X: vg.Length(p.x), Y: vg.Length(d.height - p.y)}
}

func (d *Drawing) rasteriseShape(canvas *vgimg.Canvas, s shape) {
	var path vg.Path
	if s.radius > 0 {
		centre := s.vertices[0]
		path.Move(d.mapToCanvas(position{centre.x + s.radius, centre.y}))
		path.Arc(d.mapToCanvas(centre), vg.Length(s.radius), 0, 2*math.Pi)
	} else {
		path.Move(d.mapToCanvas(s.vertices[0]))
		for _, vertex := range s.vertices[1:] {
			path.Line(d.mapToCanvas(vertex))
		}
	}
	if s.isClosed {
		path.Close()
		canvas.SetColor(s.fill)
		canvas.Fill(path)
	}
	if s.strokeWidth > 0 {
		dashPattern := make([]vg.Length, len(s.dashPattern))
		for i, length := range s.dashPattern {
			dashPattern[i] = vg.Length(length)
		}
		canvas.SetLineDash(dashPattern, 0)
		canvas.SetLineWidth(vg.Length(s.strokeWidth))
		canvas.SetColor(s.stroke)
		canvas.Stroke(path)
	}
}

func (d *Drawing) rasteriseLabel(canvas *vgimg.Canvas, l label) {
	canvas.Push()
	defer canvas.Pop()
	canvas.SetColor(l.colour)
	canvas.Translate(d.mapToCanvas(l.anchor))
	if l.isVertical {
		canvas.Rotate(math.Pi / 2)
	}
	if l.isShapingRequired() {
		canvas.Fill(l.buildOutline())
	} else {
		start := vg.Point{X: vg.Length(-l.alignment * measureText(l.text, l.fontSize))}
		canvas.FillString(newFontFace(l.fontSize), start, l.text)
	}
}
