package plots

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/internal/random"
)

// newDenseCharts returns one chart of each type, with long labels and X values skewed towards the minimum.
func newDenseCharts(corpusCount, systemCount int) []Chart {
	rng := random.New(1, "crowded", corpusCount, systemCount)
	notes := []string{strings.Repeat("A long note. ", 20)}
	scatterPlot := &ScatterPlot{
		Title: strings.Repeat("A long title ", 9),
		X:     Axis{Label: "Tokens", IsLogarithmic: systemCount%2 == 0},
		Y:     Axis{Label: "Accuracy (%)", IsPercentage: true},
		Notes: notes,
	}
	dotPlot := &DotPlot{
		Title:           "Dots",
		X:               Axis{Label: "Difference in accuracy (percentage points), with 95% CI", HasZeroLine: true},
		DodgeLevelCount: 3,
		Notes:           notes,
	}
	for i := range corpusCount {
		name := fmt.Sprint(strings.Repeat("Name", 1+i%9), i)
		line := ReferenceLine{name, 12 + 1500*math.Pow(rng.Float64(), 4)}
		scatterPlot.ReferenceLines = append(scatterPlot.ReferenceLines, line)
		dotPlot.Rows = append(dotPlot.Rows, Row{Group: fmt.Sprint("Group ", i/5), Name: name, Value: "+12.34"})
	}
	for i := range systemCount {
		scatterSeries := Series{
			Name:       strings.Repeat("system-", 1+i),
			Annotation: "−0.70 per 100 tags (−0.91 to −0.49)",
			Style:      i,
		}
		dotSeries := scatterSeries
		for rowIndex, line := range scatterPlot.ReferenceLines {
			value := 60 + 40*rng.Float64()
			scatterSeries.Points = append(scatterSeries.Points, Point{X: line.X, Y: value})
			dot := Point{X: value, Y: float64(rowIndex), Low: value - 1, High: value + 1}
			dotSeries.Points = append(dotSeries.Points, dot)
		}
		scatterSeries.Line = scatterSeries.Points
		scatterPlot.Series = append(scatterPlot.Series, scatterSeries)
		dotPlot.Series = append(dotPlot.Series, dotSeries)
	}
	return []Chart{scatterPlot, dotPlot}
}

// getBoundingBox returns the corners of the rectangle that the label's glyphs occupy.
func (l label) getBoundingBox() (topLeft, bottomRight position) {
	width := measureText(l.text, l.fontSize)
	ascent := 0.75 * l.fontSize
	descent := 0.2 * l.fontSize
	before := l.alignment * width
	after := width - before
	if l.isVertical {
		return position{l.anchor.x - ascent, l.anchor.y - after}, position{l.anchor.x + descent, l.anchor.y + before}
	}
	return position{l.anchor.x - before, l.anchor.y - ascent}, position{l.anchor.x + after, l.anchor.y + descent}
}

func checkLabelLayout(t *testing.T, d *Drawing) {
	t.Helper()
	for i, l := range d.labels {
		topLeft, bottomRight := l.getBoundingBox()
		isInBounds := topLeft.x >= 0 && topLeft.y >= 0 && bottomRight.x <= d.width && bottomRight.y <= d.height
		if !isInBounds {
			t.Errorf("label %q spans %v to %v, outside %g × %g", l.text, topLeft, bottomRight, d.width, d.height)
		}
		isOverlapping := func(otherTopLeft, otherBottomRight position) bool {
			return otherTopLeft.x < bottomRight.x && topLeft.x < otherBottomRight.x &&
				otherTopLeft.y < bottomRight.y && topLeft.y < otherBottomRight.y
		}
		for _, other := range d.labels[:i] {
			if isOverlapping(other.getBoundingBox()) {
				t.Errorf("label %q overlaps label %q", l.text, other.text)
			}
		}
		for _, s := range d.shapes {
			if s.isClosed && s.strokeWidth > 0 && isOverlapping(s.vertices[0], s.vertices[0]) {
				t.Errorf("label %q overlaps the marker at %v", l.text, s.vertices[0])
			}
		}
	}
}

func TestLabelsAreInBoundsAndDoNotOverlap(t *testing.T) {
	for _, size := range []struct{ corpusCount, systemCount int }{{0, 0}, {1, 1}, {4, 4}, {20, 3}, {27, 14}, {80, 2}} {
		for _, chart := range newDenseCharts(size.corpusCount, size.systemCount) {
			for _, width := range []float64{DesktopWidth, MobileWidth} {
				t.Run(fmt.Sprintf("%T,%v,width=%g", chart, size, width), func(t *testing.T) {
					checkLabelLayout(t, chart.Draw(width))
				})
			}
		}
	}
}

func TestStylesAreDistinctInGreyscale(t *testing.T) {
	geometries := map[string]bool{}
	patterns := map[string]bool{}
	markers := map[string]bool{}
	for style := range 56 {
		series := &Series{Style: style}
		marker := series.buildMarker(position{}, Point{})
		markers[fmt.Sprint(marker)] = true
		if style < 8 {
			geometries[fmt.Sprint(marker.vertices)] = true
			patterns[fmt.Sprint(series.buildLine().dashPattern)] = true
		}
	}
	if len(geometries) != 8 || len(patterns) != 8 || len(markers) != 56 {
		t.Errorf("got %d geometries, %d dash patterns and %d markers, expected 8, 8 and 56",
			len(geometries), len(patterns), len(markers))
	}
}

func TestResolveOverlapsMinimisesDisplacement(t *testing.T) {
	actual := resolveOverlaps([]float64{0, 50, 50, 50, 80, 100}, slices.Repeat([]float64{10}, 6), 0, 100)
	expected := []float64{5, 40, 50, 60, 80, 95}
	if !slices.Equal(actual, expected) {
		t.Errorf("got centres %v, expected %v", actual, expected)
	}
}

func TestEncodersPreserveSpecialCharacters(t *testing.T) {
	names := []string{`</text><script>&"'`, `(a\b) Tj`, "Čeština Русский Ελληνικά", "العربية", "中文 😀", "עברית"}
	chart := &DotPlot{Title: names[0], Series: []Series{{Points: []Point{{Tooltip: names[0]}}}}}
	for _, name := range names {
		chart.Rows = append(chart.Rows, Row{Name: name})
	}
	d := chart.Draw(DesktopWidth)

	var svg struct {
		Texts    []string `xml:"text"`
		Tooltips []string `xml:"circle>title"`
	}
	if err := xml.Unmarshal(d.EncodeSVG(), &svg); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(svg.Texts[1:1+len(names)], names) || !slices.Equal(svg.Tooltips, names[:1]) {
		t.Errorf("got SVG texts and tooltips %q, expected row names %q and tooltip %q", svg, names, names[0])
	}

	pngData, err := d.EncodePNG()
	if err != nil {
		t.Fatal(err)
	}
	config, err := png.DecodeConfig(bytes.NewReader(pngData))
	if err != nil || config.Width != DesktopWidth*pngScale {
		t.Errorf("got PNG width %d and error %v, expected width %g", config.Width, err, DesktopWidth*pngScale)
	}

	pdfData, err := d.EncodePDF()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	command := exec.Command("pdftotext", "-", "-")
	command.Stdin = bytes.NewReader(pdfData)
	text, err := command.CombinedOutput()
	for _, name := range names[:3] {
		if err != nil || !bytes.Contains(text, []byte(name)) {
			t.Errorf("PDF text does not contain %q (pdftotext error: %v):\n%s", name, err, text)
		}
	}
}

func TestSVGLabelsDeclareTheirLayoutWidth(t *testing.T) {
	const title = "Accuracy"
	svg := (&DotPlot{Title: title}).Draw(DesktopWidth).EncodeSVG()
	expected := `textLength="` + formatPixels(measureText(title, titleFontSize)) + `"`
	if !bytes.Contains(svg, []byte(expected)) {
		t.Errorf("SVG does not contain %s:\n%s", expected, svg)
	}
}

func ExampleScatterPlot() {
	points := []Point{{X: 17, Y: 95.1, Tooltip: "coarse"}, {X: 800, Y: 83.4, Tooltip: "fine"}}
	chart := &ScatterPlot{
		Title:  "Accuracy against tagset size",
		X:      Axis{Label: "Tags"},
		Y:      Axis{Label: "Accuracy (%)", IsPercentage: true},
		Series: []Series{{Name: "hmm", Points: points}},
	}
	svg := chart.Draw(DesktopWidth).EncodeSVG()
	fmt.Println(bytes.Count(svg, []byte("<title>")), "tooltips")
	// Output: 2 tooltips
}
