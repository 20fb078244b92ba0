package plots

import (
	"math"
	"slices"
)

// Widths in pixels. A legend key is the sample of a series' marker and line.
const (
	markerKeyWidth  = 18.0
	lineKeyWidth    = 46.0
	legendColumnGap = 18.0
)

// addLegend appends an entry for each series that has a Name, in as many columns as fit.
func (d *Drawing) addLegend(allSeries []Series) {
	keyWidth := markerKeyWidth
	var entries []Series
	var textWidths []float64
	for _, series := range allSeries {
		if series.Name == "" {
			continue
		}
		entries = append(entries, series)
		textWidths = append(textWidths, measureText(series.Name+"  "+series.Annotation, bodyFontSize))
		if len(series.Line) > 0 {
			keyWidth = lineKeyWidth
		}
	}
	if entries == nil {
		return
	}
	// A column fits every entry of up to twice the median width. A wider entry spans several columns.
	sortedWidths := slices.Sorted(slices.Values(textWidths))
	outlierIndex, _ := slices.BinarySearch(sortedWidths, 2*sortedWidths[len(sortedWidths)/2]+1)
	columnWidth := keyWidth + sortedWidths[outlierIndex-1] + legendColumnGap
	availableWidth := d.width - 2*margin
	offset := availableWidth
	for i, series := range entries {
		if offset+keyWidth+textWidths[i] > availableWidth {
			offset = 0
			d.height += lineHeight + 2
		}
		d.addLegendEntry(&series, margin+offset, keyWidth)
		offset += columnWidth * math.Ceil((keyWidth+textWidths[i]+legendColumnGap)/columnWidth)
	}
}

// addLegendEntry draws the key and name of series at x on the last line.
// An annotation that does not fit on that line is wrapped onto new lines.
func (d *Drawing) addLegendEntry(series *Series, x, keyWidth float64) {
	y := d.height - lineHeight/2
	if len(series.Line) > 0 {
		d.addShape(series.buildLine(position{x, y}, position{x + keyWidth - 6, y}))
	}
	d.addShape(series.buildMarker(position{x + (keyWidth-6)/2, y}, Point{}))
	maxTextWidth := d.width - 2*margin - keyWidth
	name := truncateText(series.Name, bodyFontSize, maxTextWidth)
	anchor := position{x + keyWidth, y + baselineOffset*bodyFontSize}
	d.addLabel(name, anchor, alignStart, bodyStyle)
	if series.Annotation == "" {
		return
	}
	if measureText(name+"  "+series.Annotation, bodyFontSize) <= maxTextWidth {
		anchor.x += measureText(name+"  ", bodyFontSize)
		d.addLabel(series.Annotation, anchor, alignStart, textStyle{bodyFontSize, secondaryTextColour})
		return
	}
	for _, line := range wrapText(series.Annotation, smallFontSize, maxTextWidth) {
		anchor.y += lineHeight - 2
		d.height += lineHeight - 2
		d.addLabel(line, anchor, alignStart, secondaryStyle)
	}
}
