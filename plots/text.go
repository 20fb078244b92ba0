package plots

import (
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/mattn/go-runewidth"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
)

// getEmbeddedFont returns Liberation Sans. It is metric-compatible with Arial and Helvetica,
// which an SVG viewer may substitute.
var getEmbeddedFont = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err) // The embedded font is a constant, so this is a programming error.
	}
	return parsed
})

func newFontFace(fontSize float64) font.Face {
	return font.Face{Font: font.Font{Size: font.Length(fontSize)}, Face: getEmbeddedFont()}
}

func hasGlyph(character rune) bool {
	glyphIndex, err := getEmbeddedFont().GlyphIndex(nil, character)
	return err == nil && glyphIndex != 0
}

// measureText returns the width of text in pixels. A character that is missing from the embedded font is
// overestimated at 0.62 em per terminal column, so that layout does not depend on the system's fonts.
func measureText(text string, fontSize float64) float64 {
	fallbackColumnCount := 0
	localeIndependent := runewidth.Condition{}
	supportedText := strings.Map(func(character rune) rune {
		if hasGlyph(character) {
			return character
		}
		fallbackColumnCount += localeIndependent.RuneWidth(character)
		return -1
	}, text)
	face := newFontFace(fontSize)
	return float64(face.Width(supportedText)) + 0.62*fontSize*float64(fallbackColumnCount)
}

// truncateText shortens text to maxWidth by replacing its middle with an ellipsis,
// because similar names usually differ in their prefix or suffix.
func truncateText(text string, fontSize, maxWidth float64) string {
	runes := []rune(text)
	keptCount := min(len(runes), int(maxWidth))
	for keptCount > 0 && measureText(text, fontSize) > maxWidth {
		keptCount--
		text = string(runes[:(keptCount+1)/2]) + "…" + string(runes[len(runes)-keptCount/2:])
	}
	return text
}

// wrapText breaks text at spaces into lines of at most maxWidth. A wider word is truncated.
func wrapText(text string, fontSize, maxWidth float64) []string {
	var lines []string
	for word := range strings.SplitSeq(text, " ") {
		last := len(lines) - 1
		if last >= 0 && measureText(lines[last]+" "+word, fontSize) <= maxWidth {
			lines[last] += " " + word
		} else if word != "" {
			lines = append(lines, truncateText(word, fontSize, maxWidth))
		}
	}
	return lines
}
