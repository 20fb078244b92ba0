package plots

import (
	"encoding/xml"
	"fmt"
	"image/color"
	"math"
	"strconv"
	"strings"
)

// EncodeSVG returns the drawing as an svg element, valid both as a file and inline in HTML.
// Labels are text elements, so the viewer's fonts render any script.
func (d *Drawing) EncodeSVG() []byte {
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %g %g" width="%[1]g" height="%[2]g"`,
		d.width, d.height)
	svg = fmt.Appendf(svg, ` role="img" aria-label="%s"`, escapeXML(d.title))
	svg = append(svg, ` font-family="Arial,'Liberation Sans',Helvetica,sans-serif">`+"\n"...)
	svg = append(svg, `<rect width="100%" height="100%" fill="#fff"/>`+"\n"...)
	for _, s := range d.shapes {
		svg = appendSVGShape(svg, s)
	}
	for _, l := range d.labels {
		svg = appendSVGLabel(svg, l)
	}
	return append(svg, "</svg>\n"...)
}

func appendSVGShape(svg []byte, s shape) []byte {
	element := "polyline"
	if s.radius > 0 {
		element = "circle"
		svg = fmt.Appendf(svg, `<circle cx="%s" cy="%s" r="%s"`,
			formatPixels(s.vertices[0].x), formatPixels(s.vertices[0].y), formatPixels(s.radius))
	} else {
		if s.isClosed {
			element = "polygon"
		}
		points := make([]string, len(s.vertices))
		for i, vertex := range s.vertices {
			points[i] = formatPixels(vertex.x) + "," + formatPixels(vertex.y)
		}
		svg = fmt.Appendf(svg, `<%s points="%s"`, element, strings.Join(points, " "))
	}
	svg = fmt.Appendf(svg, ` fill="%s" stroke="%s"`, formatColour(s.fill), formatColour(s.stroke))
	if s.strokeWidth != 1 {
		svg = fmt.Appendf(svg, ` stroke-width="%g"`, s.strokeWidth)
	}
	if s.dashPattern != nil {
		svg = fmt.Appendf(svg, ` stroke-dasharray="%s"`, strings.Trim(fmt.Sprint(s.dashPattern), "[]"))
	}
	if s.tooltip == "" {
		return append(svg, "/>\n"...)
	}
	return fmt.Appendf(svg, "><title>%s</title></%s>\n", escapeXML(s.tooltip), element)
}

func appendSVGLabel(svg []byte, l label) []byte {
	x := formatPixels(l.anchor.x)
	y := formatPixels(l.anchor.y)
	svg = fmt.Appendf(svg, `<text x="%s" y="%s" font-size="%g" fill="%s"`, x, y, l.fontSize, formatColour(l.colour))
	switch l.alignment {
	case alignCentre:
		svg = append(svg, ` text-anchor="middle"`...)
	case alignEnd:
		svg = append(svg, ` text-anchor="end"`...)
	}
	if !l.isShapingRequired() {
		// Without textLength, a wider fallback font such as DejaVu Sans would overlap other labels or be clipped.
		width := formatPixels(measureText(l.text, l.fontSize))
		svg = fmt.Appendf(svg, ` textLength="%s" lengthAdjust="spacingAndGlyphs"`, width)
	}
	if l.isVertical {
		svg = fmt.Appendf(svg, ` transform="rotate(-90 %s %s)"`, x, y)
	}
	return fmt.Appendf(svg, ">%s</text>\n", escapeXML(l.text))
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // Writing to a strings.Builder returns no error.
	return escaped.String()
}

// formatPixels formats pixels with at most one decimal.
func formatPixels(pixels float64) string {
	return strconv.FormatFloat(math.Round(pixels*10)/10, 'f', -1, 64)
}

func formatColour(colour color.RGBA) string {
	if colour.A == 0 {
		return "none"
	}
	return fmt.Sprintf("#%02x%02x%02x", colour.R, colour.G, colour.B)
}
