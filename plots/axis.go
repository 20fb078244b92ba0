package plots

import (
	"math"
	"strconv"
	"strings"
)

// Axis describes one axis of a chart. Its range is computed from the data.
type Axis struct {
	Label string
	// IsLogarithmic selects a base-10 logarithmic scale. All values must be positive.
	IsLogarithmic bool
	// IsPercentage limits the ticks to [0, 100].
	IsPercentage bool
	// HasZeroLine includes 0 in the range and emphasises its grid line.
	HasZeroLine bool
}

// scale maps the transformed values [low, high] of an axis linearly to the pixels [startPixel, endPixel].
type scale struct {
	Axis
	low, high            float64
	startPixel, endPixel float64
}

func (a Axis) transformValue(value float64) float64 {
	if a.IsLogarithmic {
		return math.Log10(value)
	}
	return value
}

// newScale returns a scale whose range contains values, with 5% padding at each end.
func newScale(axis Axis, values []float64) scale {
	if axis.HasZeroLine || len(values) == 0 && !axis.IsLogarithmic {
		values = append(values, 0)
	} else if len(values) == 0 {
		values = append(values, 1)
	}
	s := scale{Axis: axis, low: math.Inf(1), high: math.Inf(-1)}
	for _, value := range values {
		s.low = min(s.low, axis.transformValue(value))
		s.high = max(s.high, axis.transformValue(value))
	}
	padding := (s.high - s.low) * 0.05
	if padding < 1e-9 {
		padding = 1
	}
	s.low -= padding
	s.high += padding
	return s
}

func (s scale) mapToPixel(value float64) float64 {
	return s.startPixel + (s.transformValue(value)-s.low)/(s.high-s.low)*(s.endPixel-s.startPixel)
}

// computeTicks returns up to about maxCount tick values. Linear ticks are multiples of 1, 2 or 5 × 10ⁿ.
// A logarithmic scale uses them too if its range contains too few logarithmic ticks.
func (s scale) computeTicks(maxCount int) []float64 {
	if s.IsLogarithmic {
		for _, mantissas := range [][]float64{{1, 2, 5}, {1, 3}, {1}} {
			ticks := s.computeLogTicks(mantissas)
			if len(ticks) < 2 || len(ticks) < 3 && len(mantissas) == 3 {
				break
			}
			if len(ticks) <= maxCount || len(mantissas) == 1 {
				return ticks
			}
		}
		s.low = math.Pow(10, s.low)
		s.high = math.Pow(10, s.high)
	}
	if s.IsPercentage {
		s.low = max(s.low, 0)
		s.high = min(s.high, 100)
	}
	minStep := (s.high - s.low) / float64(maxCount)
	step := math.Pow(10, math.Floor(math.Log10(minStep)))
	for _, mantissa := range []float64{1, 2, 5, 10} {
		if step*mantissa >= minStep {
			step *= mantissa
			break
		}
	}
	var ticks []float64
	for i := math.Ceil(s.low / step); i*step <= s.high; i++ {
		ticks = append(ticks, i*step)
	}
	return ticks
}

// computeLogTicks returns the values mantissa × 10ⁿ that are within the range.
func (s scale) computeLogTicks(mantissas []float64) []float64 {
	var ticks []float64
	for exponent := math.Floor(s.low); exponent <= s.high; exponent++ {
		for _, mantissa := range mantissas {
			logValue := exponent + math.Log10(mantissa)
			if s.low <= logValue && logValue <= s.high {
				ticks = append(ticks, mantissa*math.Pow(10, exponent))
			}
		}
	}
	return ticks
}

// computeHorizontalTicks returns the densest ticks whose labels are more than minLabelGap pixels apart.
func (s scale) computeHorizontalTicks() []float64 {
	const minLabelGap = 14
	for maxCount := 10; ; maxCount-- {
		ticks := s.computeTicks(maxCount)
		isSeparated := true
		for i := 1; i < len(ticks); i++ {
			meanWidth := measureText(formatTick(ticks[i-1])+formatTick(ticks[i]), smallFontSize) / 2
			isSeparated = isSeparated && s.mapToPixel(ticks[i])-s.mapToPixel(ticks[i-1]) > meanWidth+minLabelGap
		}
		if isSeparated || maxCount == 1 {
			return ticks
		}
	}
}

func formatTick(value float64) string {
	suffix := ""
	switch {
	case value == 0:
		return "0"
	case value >= 1e6:
		value /= 1e6
		suffix = "M"
	case value >= 1e4:
		value /= 1e3
		suffix = "k"
	}
	// Rounding to 8 significant digits removes floating-point error.
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 8, 64), 64)
	return strings.Replace(strconv.FormatFloat(value, 'f', -1, 64), "-", "−", 1) + suffix
}

func (s scale) drawGridLine(d *Drawing, value float64, start, end position) {
	if s.HasZeroLine && value == 0 {
		d.addLine(secondaryTextColour, start, end)
	} else {
		d.addLine(gridColour, start, end)
	}
}

// drawHorizontalAxis appends the axis at y = d.height, with grid lines up to y = gridTop.
func (s scale) drawHorizontalAxis(d *Drawing, gridTop float64) {
	bottom := d.height
	for _, tick := range s.computeHorizontalTicks() {
		x := s.mapToPixel(tick)
		s.drawGridLine(d, tick, position{x, gridTop}, position{x, bottom})
		d.addLine(axisColour, position{x, bottom}, position{x, bottom + 4})
		d.addLabel(formatTick(tick), position{x, bottom + 17}, alignCentre, secondaryStyle)
	}
	d.addLine(axisColour, position{s.startPixel, bottom}, position{s.endPixel, bottom})
	d.height += 20
	for _, line := range wrapText(s.Label, bodyFontSize, d.width-2*margin) {
		d.height += lineHeight
		centre := min((s.startPixel+s.endPixel)/2, d.width-margin-measureText(line, bodyFontSize)/2)
		d.addLabel(line, position{centre, d.height}, alignCentre, bodyStyle)
	}
	d.height += 12
}

// collectCoordinates returns one coordinate of every finite point and line vertex in allSeries,
// and the bounds of the error bars if includeErrorBars is set.
func collectCoordinates(allSeries []Series, getCoordinate func(Point) float64, includeErrorBars bool) []float64 {
	var coordinates []float64
	for _, series := range allSeries {
		for _, points := range [][]Point{series.Points, series.Line} {
			for _, point := range points {
				if !point.isFinite() {
					continue
				}
				coordinates = append(coordinates, getCoordinate(point))
				if includeErrorBars && point.hasErrorBar() {
					coordinates = append(coordinates, point.Low, point.High)
				}
			}
		}
	}
	return coordinates
}

func getX(point Point) float64 { return point.X }
func getY(point Point) float64 { return point.Y }
