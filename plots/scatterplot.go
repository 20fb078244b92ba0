package plots

import (
	"cmp"
	"slices"
)

// ScatterPlot plots points and lines against two numeric axes. Error bars are parallel to Y.
type ScatterPlot struct {
	Title  string
	X, Y   Axis
	Series []Series
	// ReferenceLines are labelled above the plot area. They are all omitted if their labels do not fit.
	ReferenceLines []ReferenceLine
	Notes          []string
}

// ReferenceLine is a labelled vertical line at X, such as the position of one corpus's points.
type ReferenceLine struct {
	Label string
	X     float64
}

// Draw implements Chart.
func (p *ScatterPlot) Draw(width float64) *Drawing {
	d := newDrawing(width, p.Title)
	xScale, yScale := p.drawAxes(d)
	mapToPosition := func(point Point) position {
		return position{xScale.mapToPixel(point.X), yScale.mapToPixel(point.Y)}
	}
	for _, series := range p.Series {
		var vertices []position
		for _, point := range series.Line {
			if point.isFinite() {
				vertices = append(vertices, mapToPosition(point))
			}
		}
		if len(vertices) > 1 {
			d.addShape(series.buildLine(vertices...))
		}
	}
	for _, series := range p.Series {
		for _, point := range series.Points {
			if !point.isFinite() {
				continue
			}
			centre := mapToPosition(point)
			if point.hasErrorBar() {
				d.addLine(GetColour(series.Style),
					position{centre.x, yScale.mapToPixel(point.Low)}, position{centre.x, yScale.mapToPixel(point.High)})
			}
			d.addShape(series.buildMarker(centre, point))
		}
	}
	d.addLegend(p.Series)
	d.addFooter(p.Notes)
	return d
}

// drawAxes appends the reference lines, the grid and both axes, and returns the scales of the plot area.
func (p *ScatterPlot) drawAxes(d *Drawing) (xScale, yScale scale) {
	xScale = newScale(p.X, collectCoordinates(p.Series, getX, false))
	yScale = newScale(p.Y, collectCoordinates(p.Series, getY, true))
	ticks := yScale.computeTicks(8)
	maxTickWidth := 0.0
	for _, tick := range ticks {
		maxTickWidth = max(maxTickWidth, measureText(formatTick(tick), smallFontSize))
	}
	left := margin + lineHeight + maxTickWidth + 10
	xScale.startPixel = left
	xScale.endPixel = d.width - 2*margin
	plotHeight := max(260, d.width*0.46)
	hasReferenceLines := p.drawReferenceLines(d, xScale, plotHeight)
	top := d.height
	bottom := top + plotHeight
	yScale.startPixel = bottom
	yScale.endPixel = top
	for _, tick := range ticks {
		y := yScale.mapToPixel(tick)
		yScale.drawGridLine(d, tick, position{left, y}, position{xScale.endPixel, y})
		d.addLabel(formatTick(tick), position{left - 6, y + baselineOffset*smallFontSize}, alignEnd, secondaryStyle)
	}
	d.addLine(axisColour, position{left, top}, position{left, bottom})
	yLabel := truncateText(p.Y.Label, bodyFontSize, plotHeight)
	d.addVerticalLabel(yLabel, position{margin + 10, top + plotHeight/2}, alignCentre, bodyStyle)
	d.height = bottom
	if hasReferenceLines {
		xScale.drawHorizontalAxis(d, bottom) // Reference lines replace the vertical grid lines.
	} else {
		xScale.drawHorizontalAxis(d, top)
	}
	return xScale, yScale
}

// drawReferenceLines appends the labels in one row, horizontal if they fit and otherwise vertical,
// each with a connector to its line. It draws nothing and returns false if they fit in neither orientation.
func (p *ScatterPlot) drawReferenceLines(d *Drawing, xScale scale, plotHeight float64) bool {
	const (
		maxLabelWidth      = 130.0
		verticalLabelWidth = smallFontSize + 1.5
		connectorHeight    = 16.0
	)
	lines := slices.Clone(p.ReferenceLines)
	slices.SortStableFunc(lines, func(a, b ReferenceLine) int { return cmp.Compare(a.X, b.X) })
	targets := make([]float64, len(lines))
	widths := make([]float64, len(lines))
	var totalWidth, maxTextWidth float64
	for i := range lines {
		lines[i].Label = truncateText(lines[i].Label, smallFontSize, maxLabelWidth)
		textWidth := measureText(lines[i].Label, smallFontSize)
		targets[i] = xScale.mapToPixel(lines[i].X)
		widths[i] = textWidth + 12
		totalWidth += widths[i]
		maxTextWidth = max(maxTextWidth, textWidth)
	}
	plotWidth := xScale.endPixel - xScale.startPixel
	isVertical := totalWidth > 0.75*plotWidth
	labelHeight := smallFontSize
	if isVertical {
		widths = slices.Repeat([]float64{verticalLabelWidth}, len(lines))
		totalWidth = verticalLabelWidth * float64(len(lines))
		labelHeight = maxTextWidth
	}
	if len(lines) == 0 || totalWidth > plotWidth {
		return false
	}
	labelBottom := d.height + labelHeight
	d.height = labelBottom + 4 + connectorHeight
	for i, centre := range resolveOverlaps(targets, widths, xScale.startPixel, xScale.endPixel) {
		if isVertical {
			anchor := position{centre + baselineOffset*smallFontSize, labelBottom}
			d.addVerticalLabel(lines[i].Label, anchor, alignStart, secondaryStyle)
		} else {
			d.addLabel(lines[i].Label, position{centre, labelBottom}, alignCentre, secondaryStyle)
		}
		d.addLine(axisColour, position{centre, labelBottom + 4}, position{targets[i], d.height})
		d.addLine(gridColour, position{targets[i], d.height}, position{targets[i], d.height + plotHeight})
	}
	return true
}

// resolveOverlaps returns the centres cᵢ that minimise Σ (cᵢ − targetsᵢ)², subject to boxes of
// the given widths being disjoint and within [start, end]. targets must be sorted.
//
// With offsetᵢ = Σ_{j<i} widthsⱼ + widthsᵢ/2, the boxes are disjoint if cᵢ − offsetᵢ is non-decreasing.
// That is isotonic regression, solved by the pool-adjacent-violators algorithm.
func resolveOverlaps(targets, widths []float64, start, end float64) []float64 {
	type block struct{ sum, count float64 }
	var blocks []block
	offsets := make([]float64, len(targets))
	totalWidth := 0.0
	for i, target := range targets {
		offsets[i] = totalWidth + widths[i]/2
		totalWidth += widths[i]
		current := block{target - offsets[i], 1}
		for len(blocks) > 0 {
			previous := blocks[len(blocks)-1]
			if previous.sum/previous.count <= current.sum/current.count {
				break
			}
			current = block{current.sum + previous.sum, current.count + previous.count}
			blocks = blocks[:len(blocks)-1]
		}
		blocks = append(blocks, current)
	}
	var centres []float64
	for _, b := range blocks {
		clampedMean := max(start, min(b.sum/b.count, end-totalWidth))
		for range int(b.count) {
			centres = append(centres, clampedMean+offsets[len(centres)])
		}
	}
	return centres
}
