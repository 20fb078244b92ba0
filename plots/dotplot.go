package plots

// DotPlot plots values on one row for each category. A point's X is its value
// and its Y is an index into Rows.
type DotPlot struct {
	Title  string
	X      Axis
	Rows   []Row
	Series []Series
	// DodgeLevelCount is the number of vertical offsets within a row. Series i uses
	// offset i mod DodgeLevelCount, so that markers and error bars do not overlap.
	DodgeLevelCount int
	Notes           []string
}

// Row is one category of a DotPlot.
type Row struct {
	// Group is drawn as a heading if it differs from that of the previous row.
	Group string
	Name  string
	// Value is drawn at the right end of the row.
	Value string
}

// dodgeSpacing is the distance in pixels between the vertical offsets within a row.
const dodgeSpacing = 8.0

// Draw implements Chart.
func (p *DotPlot) Draw(width float64) *Drawing {
	d := newDrawing(width, p.Title)
	style := bodyStyle
	if width < DesktopWidth {
		style.fontSize = smallFontSize
	}
	var nameWidth, valueWidth float64
	for _, row := range p.Rows {
		nameWidth = max(nameWidth, measureText(row.Name, style.fontSize))
		valueWidth = max(valueWidth, measureText(row.Value, style.fontSize))
	}
	nameWidth = min(nameWidth, width*0.36)
	xScale := newScale(p.X, collectCoordinates(p.Series, getX, true))
	xScale.startPixel = margin + nameWidth + 14
	xScale.endPixel = width - 2*margin - valueWidth - 4

	levelCount := max(1, min(p.DodgeLevelCount, len(p.Series)))
	dodgeHeight := float64(levelCount-1) * dodgeSpacing
	plotTop := d.height
	rowCentres := p.drawRows(d, style, nameWidth, max(24, 14+dodgeHeight))
	xScale.drawHorizontalAxis(d, plotTop)
	for i, series := range p.Series {
		offset := float64(i%levelCount)*dodgeSpacing - dodgeHeight/2
		for _, point := range series.Points {
			if !point.isFinite() {
				continue
			}
			y := rowCentres[int(point.Y)] + offset
			if point.hasErrorBar() {
				d.addLine(GetColour(series.Style),
					position{xScale.mapToPixel(point.Low), y}, position{xScale.mapToPixel(point.High), y})
			}
			d.addShape(series.buildMarker(position{xScale.mapToPixel(point.X), y}, point))
		}
	}
	d.addLegend(p.Series)
	d.addFooter(p.Notes)
	return d
}

// drawRows appends the group headings, stripes and labels, and returns the y coordinate of each row's centre.
func (p *DotPlot) drawRows(d *Drawing, style textStyle, nameWidth, rowHeight float64) []float64 {
	right := d.width - margin
	centres := make([]float64, len(p.Rows))
	for i, row := range p.Rows {
		if row.Group != "" && (i == 0 || row.Group != p.Rows[i-1].Group) {
			d.height += 24
			heading := truncateText(row.Group, style.fontSize, nameWidth+14)
			headingStyle := textStyle{style.fontSize, secondaryTextColour}
			d.addLabel(heading, position{margin, d.height - 6}, alignStart, headingStyle)
			d.addLine(axisColour, position{margin, d.height}, position{right, d.height})
		}
		top := d.height
		d.height += rowHeight
		if i%2 == 1 {
			vertices := []position{{margin, top}, {right, top}, {right, d.height}, {margin, d.height}}
			d.addShape(shape{vertices: vertices, isClosed: true, fill: stripeColour})
		}
		centres[i] = top + rowHeight/2
		baseline := centres[i] + baselineOffset*style.fontSize
		name := truncateText(row.Name, style.fontSize, nameWidth)
		d.addLabel(name, position{margin + 4 + nameWidth, baseline}, alignEnd, style)
		if row.Value != "" {
			d.addLabel(row.Value, position{right - 4, baseline}, alignEnd, style)
		}
	}
	return centres
}
