package plots

import (
	"bytes"
	"cmp"
	"io"
	"log"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"
)

// systemFontsMutex guards the font map that getSystemFonts returns, and its faces.
var systemFontsMutex sync.Mutex

var getSystemFonts = sync.OnceValue(func() *fontscan.FontMap {
	const embeddedFamily = "built-in"
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	_ = fonts.UseSystemFonts("") // Without system fonts, the embedded font is the fallback.
	if err := fonts.AddFont(bytes.NewReader(liberationsansregular.TTF), embeddedFamily, embeddedFamily); err != nil {
		panic(err) // The embedded font is a constant, so this is a programming error.
	}
	fonts.SetQuery(fontscan.Query{Families: []string{embeddedFamily, fontscan.SansSerif}})
	return fonts
})

// isShapingRequired reports whether the text has a right-to-left character or a
// character that is missing from the embedded font.
func (l label) isShapingRequired() bool {
	return strings.ContainsFunc(l.text, func(character rune) bool {
		return !hasGlyph(character) || unicode.Is(unicode.Hebrew, character)
	})
}

// buildOutline shapes the text with the system's fonts and returns its glyph outlines,
// relative to the anchor and with y increasing upwards.
func (l label) buildOutline() vg.Path {
	systemFontsMutex.Lock()
	defer systemFontsMutex.Unlock()
	const shapingSize = 256 // The shaper rounds to integer units, so a large size minimises the error.
	runs, advance := shapeLine([]rune(l.text), shapingSize)
	// The second term limits the outline to the width that layout reserved.
	factor := min(l.fontSize/shapingSize, measureText(l.text, l.fontSize)/advance)
	penX := -l.alignment * advance
	var path vg.Path
	for _, run := range runs {
		fontUnit := shapingSize / float64(run.Face.Upem())
		for _, glyph := range run.Glyphs {
			outline, _ := run.Face.GlyphDataOutline(glyph.GlyphID)
			path = appendGlyph(path, outline, func(point font.SegmentPoint) vg.Point {
				x := penX + convertToFloat(glyph.XOffset) + fontUnit*float64(point.X)
				y := convertToFloat(glyph.YOffset) + fontUnit*float64(point.Y)
				return vg.Point{X: vg.Length(x * factor), Y: vg.Length(y * factor)}
			})
			penX += convertToFloat(glyph.Advance)
		}
	}
	return path
}

func convertToFloat(value fixed.Int26_6) float64 { return float64(value) / 64 }

// shapeLine returns the glyph runs of text in visual order, and their total advance.
func shapeLine(text []rune, fontSize int) (runs []shaping.Output, advance float64) {
	var (
		segmenter   shaping.Segmenter
		shaper      shaping.HarfbuzzShaper
		wrapper     shaping.LineWrapper
		logicalRuns []shaping.Output
	)
	paragraph := shaping.Input{Text: text, RunEnd: len(text), Size: fixed.I(fontSize)}
	for _, segment := range segmenter.Split(paragraph, getSystemFonts()) {
		logicalRuns = append(logicalRuns, shaper.Shape(segment))
	}
	const unlimitedWidth = math.MaxInt32 >> 7
	lines, _ := wrapper.WrapParagraph(shaping.WrapConfig{}, unlimitedWidth, text, shaping.NewSliceIterator(logicalRuns))
	for _, line := range lines {
		slices.SortFunc(line, func(a, b shaping.Output) int { return cmp.Compare(a.VisualIndex, b.VisualIndex) })
		for _, run := range line {
			runs = append(runs, run)
			advance += convertToFloat(run.Advance)
		}
	}
	return runs, max(advance, 1)
}

// appendGlyph appends outline to path as lines and cubic Bézier curves, which PNG and PDF both support.
func appendGlyph(path vg.Path, outline font.GlyphOutline, transform func(font.SegmentPoint) vg.Point) vg.Path {
	for _, segment := range outline.Segments {
		p1 := transform(segment.Args[0])
		p2 := transform(segment.Args[1])
		p3 := transform(segment.Args[2])
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.Move(p1)
		case opentype.SegmentOpLineTo:
			path.Line(p1)
		case opentype.SegmentOpQuadTo:
			// Degree elevation: the control points are p0 + ⅔(p1 − p0) and p2 + ⅔(p1 − p2).
			p0 := path[len(path)-1].Pos
			path.CubeTo(p0.Add(p1.Sub(p0).Scale(2.0/3)), p2.Add(p1.Sub(p2).Scale(2.0/3)), p2)
		case opentype.SegmentOpCubeTo:
			path.CubeTo(p1, p2, p3)
		}
	}
	return path
}
