package plots

import (
	"image/color"
	"math"
)

// Series is a set of points that share a style and a legend entry.
type Series struct {
	// Name is the legend entry. A series with an empty Name is not in the legend.
	Name string
	// Annotation follows Name in the legend, in grey.
	Annotation string
	// Style selects the colour, marker and dash pattern. Styles 0 to 55 are distinct.
	Style int
	// IsBackground replaces the style's markers with small grey circles.
	IsBackground bool
	Points       []Point
	// Line is a polyline, such as a regression line. Only X and Y of its points are used.
	Line []Point
}

// Point is one observation. It is not drawn if X or Y is NaN or infinite.
type Point struct {
	X, Y float64
	// Low and High are the bounds of an error bar on the value axis. It is drawn if Low < High.
	Low, High float64
	// IsHollow draws the marker unfilled.
	IsHollow bool
	// Tooltip is shown on hover in SVG.
	Tooltip string
}

func (p Point) isFinite() bool { return !math.IsNaN(p.X+p.Y) && !math.IsInf(p.X+p.Y, 0) }

func (p Point) hasErrorBar() bool { return p.Low < p.High }

// palette is the Okabe–Ito palette without yellow, which has too little contrast on white.
var palette = [...]color.RGBA{
	{0x33, 0x33, 0x33, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff},
	{0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff}, {0x56, 0xb4, 0xe9, 0xff},
}

var dashPatterns = [][]float64{{2, 3}, {7, 4}, nil, {10, 3, 2, 3}, {14, 4}, {4, 2}, {8, 2, 2, 2, 2, 2}, {2, 6}}

// markerSize is the unit of a markerGeometry's radii, in pixels.
const markerSize = 4.6

// markerGeometry is a regular polygon, a star polygon if innerRadius > 0, or a circle if cornerCount is 0.
type markerGeometry struct {
	cornerCount         int
	radius, innerRadius float64
	// rotation is clockwise, in units of 360°.
	rotation float64
}

// markerGeometries have radii that give all markers approximately the same area.
var markerGeometries = [...]markerGeometry{
	{0, 0.95, 0, 0}, {4, 1.2, 0, 0.125}, {3, 1.35, 0, 0}, {4, 1.25, 0, 0},
	{3, 1.35, 0, 0.5}, {5, 1.5, 0.68, 0}, {4, 1.55, 0.55, 0.125}, {3, 1.35, 0, 0.25},
}

// GetColour returns the colour of a series whose Style is style.
func GetColour(style int) color.RGBA { return palette[style%len(palette)] }

func (s *Series) buildLine(vertices ...position) shape {
	dashPattern := dashPatterns[s.Style%len(dashPatterns)]
	return shape{vertices: vertices, stroke: GetColour(s.Style), strokeWidth: 1.6, dashPattern: dashPattern}
}

func (s *Series) buildMarker(centre position, point Point) shape {
	marker := shape{
		isClosed:    true,
		fill:        GetColour(s.Style),
		stroke:      backgroundColour,
		strokeWidth: 0.6,
		tooltip:     point.Tooltip,
	}
	geometry := markerGeometries[s.Style%len(markerGeometries)]
	if s.IsBackground {
		marker.fill = axisColour
		geometry = markerGeometry{radius: 0.65}
	}
	if point.IsHollow {
		marker.fill, marker.stroke = marker.stroke, marker.fill
		marker.strokeWidth = 1.4
		geometry.radius *= 0.85
	}
	if geometry.cornerCount == 0 {
		marker.vertices = []position{centre}
		marker.radius = markerSize * geometry.radius
	}
	// addVertex adds the vertex at the angle 2π(rotation + cornerIndex/cornerCount), clockwise from the top.
	addVertex := func(cornerIndex, radius float64) {
		sin, cos := math.Sincos(2 * math.Pi * (geometry.rotation + cornerIndex/float64(geometry.cornerCount)))
		vertex := position{centre.x + markerSize*radius*sin, centre.y - markerSize*radius*cos}
		marker.vertices = append(marker.vertices, vertex)
	}
	for i := range geometry.cornerCount {
		addVertex(float64(i), geometry.radius)
		if geometry.innerRadius > 0 {
			addVertex(float64(i)+0.5, geometry.innerRadius)
		}
	}
	return marker
}
