// Package plots lays out charts and encodes them as SVG, PNG and PDF.
//
// Series differ in colour, marker and dash pattern, so they are distinguishable with
// colour-vision deficiency and in greyscale. Legends and notes are outside the axes.
package plots

import (
	"image/color"
	"math"
)

// The standard widths of a drawing, in CSS pixels.
const (
	// DesktopWidth is the text width of a paper or a desktop page.
	DesktopWidth = 720
	// MobileWidth fits a mobile viewport without scaling the text.
	MobileWidth = 340
)

// Chart is a figure that can be laid out at any width.
type Chart interface {
	// Draw lays out the chart at width CSS pixels. The height depends on the content.
	Draw(width float64) *Drawing
}

// Drawing is a chart after layout: shapes and labels in pixel coordinates, with the origin at the top left.
type Drawing struct {
	// height grows during layout, as content is appended at the bottom.
	width, height float64
	title         string
	shapes        []shape
	labels        []label
}

type position struct{ x, y float64 }

// shape is a polygon or a polyline or, if radius > 0, a circle centred on vertices[0].
type shape struct {
	vertices []position
	radius   float64
	isClosed bool
	// A fill or stroke with alpha 0 is not painted.
	fill, stroke color.RGBA
	strokeWidth  float64
	dashPattern  []float64
	// tooltip is the SVG title, shown on hover and read by screen readers.
	tooltip string
}

// label is one line of text whose baseline passes through anchor.
type label struct {
	textStyle
	text   string
	anchor position
	// alignment is the fraction of the text's width that precedes anchor.
	alignment float64
	// isVertical rotates the text 90° anticlockwise around anchor.
	isVertical bool
}

// The values of label.alignment.
const (
	alignStart  = 0
	alignCentre = 0.5
	alignEnd    = 1
)

type textStyle struct {
	fontSize float64
	colour   color.RGBA
}

// Sizes in pixels.
const (
	titleFontSize = 15.0
	bodyFontSize  = 13.0
	smallFontSize = 11.5
	lineHeight    = 17.0
	margin        = 8.0
)

// baselineOffset is the distance in ems from the vertical centre of a line of text to its baseline.
const baselineOffset = 0.35

var (
	textColour          = color.RGBA{0x1c, 0x24, 0x30, 0xff}
	secondaryTextColour = color.RGBA{0x56, 0x60, 0x6e, 0xff}
	axisColour          = color.RGBA{0x9a, 0xa2, 0xad, 0xff}
	gridColour          = color.RGBA{0xe3, 0xe6, 0xea, 0xff}
	stripeColour        = color.RGBA{0xf4, 0xf5, 0xf7, 0xff}
	backgroundColour    = color.RGBA{0xff, 0xff, 0xff, 0xff}

	titleStyle     = textStyle{titleFontSize, textColour}
	bodyStyle      = textStyle{bodyFontSize, textColour}
	secondaryStyle = textStyle{smallFontSize, secondaryTextColour}
)

func newDrawing(width float64, title string) *Drawing {
	d := &Drawing{width: width, height: margin, title: title}
	d.addParagraph(title, titleStyle)
	d.height += margin
	return d
}

func (d *Drawing) addShape(s shape) { d.shapes = append(d.shapes, s) }

func (d *Drawing) addLine(colour color.RGBA, vertices ...position) {
	d.addShape(shape{vertices: vertices, stroke: colour, strokeWidth: 1})
}

func (d *Drawing) addLabel(text string, anchor position, alignment float64, style textStyle) {
	d.labels = append(d.labels, label{textStyle: style, text: text, anchor: anchor, alignment: alignment})
}

func (d *Drawing) addVerticalLabel(text string, anchor position, alignment float64, style textStyle) {
	d.addLabel(text, anchor, alignment, style)
	d.labels[len(d.labels)-1].isVertical = true
}

// addParagraph appends text, wrapped to the drawing's width.
func (d *Drawing) addParagraph(text string, style textStyle) {
	for _, line := range wrapText(text, style.fontSize, d.width-2*margin) {
		d.height += style.fontSize * 1.35
		d.addLabel(line, position{margin, d.height - style.fontSize*0.3}, alignStart, style)
	}
}

// addFooter appends notes and the bottom margin.
func (d *Drawing) addFooter(notes []string) {
	d.height += 4
	for _, note := range notes {
		d.addParagraph(note, secondaryStyle)
	}
	d.height = math.Ceil(d.height + margin)
}
