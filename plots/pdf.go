package plots

import (
	"bytes"
	"image/color"
	"slices"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
)

// pdfScale is in points per pixel: a drawing of DesktopWidth is 16 cm wide, with 8 pt text.
const pdfScale = 0.63

const pdfFontFamily = "sans"

// EncodePDF returns the drawing as a one-page PDF file with its font embedded.
// It does not use gonum's PDF canvas, which corrupts non-ASCII text.
func (d *Drawing) EncodePDF() ([]byte, error) {
	pageSize := fpdf.SizeType{Wd: d.width * pdfScale, Ht: d.height * pdfScale}
	pdf := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: pageSize})
	// Constant timestamps and a sorted catalog make the output deterministic.
	pdf.SetCreationDate(time.Unix(0, 0).UTC())
	pdf.SetModificationDate(time.Unix(0, 0).UTC())
	pdf.SetCatalogSort(true)
	pdf.AddUTF8FontFromBytes(pdfFontFamily, "", slices.Clone(liberationsansregular.TTF))
	pdf.AddPage()
	pdf.TransformBegin()
	pdf.TransformScale(100*pdfScale, 100*pdfScale, 0, 0)
	for _, s := range d.shapes {
		drawPDFShape(pdf, s)
	}
	for _, l := range d.labels {
		drawPDFLabel(pdf, l)
	}
	pdf.TransformEnd()
	var output bytes.Buffer
	err := pdf.Output(&output)
	return output.Bytes(), err
}

func getChannels(colour color.RGBA) (red, green, blue int) {
	return int(colour.R), int(colour.G), int(colour.B)
}

func drawPDFShape(pdf *fpdf.Fpdf, s shape) {
	style := ""
	if s.isClosed {
		style = "F"
		pdf.SetFillColor(getChannels(s.fill))
	}
	if s.strokeWidth > 0 {
		style += "D"
		pdf.SetDrawColor(getChannels(s.stroke))
		pdf.SetLineWidth(s.strokeWidth)
		pdf.SetDashPattern(s.dashPattern, 0)
	}
	if s.radius > 0 {
		pdf.Circle(s.vertices[0].x, s.vertices[0].y, s.radius, style)
		return
	}
	pdf.MoveTo(s.vertices[0].x, s.vertices[0].y)
	for _, vertex := range s.vertices[1:] {
		pdf.LineTo(vertex.x, vertex.y)
	}
	if s.isClosed {
		pdf.ClosePath()
	}
	pdf.DrawPath(style)
}

func drawPDFLabel(pdf *fpdf.Fpdf, l label) {
	pdf.SetFont(pdfFontFamily, "", l.fontSize)
	pdf.SetFillColor(getChannels(l.colour))
	pdf.SetTextColor(getChannels(l.colour))
	pdf.TransformBegin()
	if l.isVertical {
		pdf.TransformRotate(90, l.anchor.x, l.anchor.y)
	}
	if l.isShapingRequired() {
		drawPDFOutline(pdf, l.buildOutline(), l.anchor)
	} else {
		pdf.Text(l.anchor.x-l.alignment*pdf.GetStringWidth(l.text), l.anchor.y, l.text)
	}
	pdf.TransformEnd()
}

func drawPDFOutline(pdf *fpdf.Fpdf, outline vg.Path, origin position) {
	mapToPage := func(point vg.Point) (x, y float64) { return origin.x + float64(point.X), origin.y - float64(point.Y) }
	for _, component := range outline {
		switch component.Type {
		case vg.MoveComp:
			pdf.MoveTo(mapToPage(component.Pos))
		case vg.LineComp:
			pdf.LineTo(mapToPage(component.Pos))
		case vg.CurveComp:
			x0, y0 := mapToPage(component.Control[0])
			x1, y1 := mapToPage(component.Control[1])
			x, y := mapToPage(component.Pos)
			pdf.CurveBezierCubicTo(x0, y0, x1, y1, x, y)
		}
	}
	if len(outline) > 0 {
		pdf.DrawPath("F")
	}
}
