package table

import (
	"math"
	"strconv"
	"strings"
)

// Cell is a text, or a number with its formatted text.
type Cell struct {
	Text      string
	IsNumeric bool
	// Value is NaN for a missing number.
	Value float64
	// IsBest marks the best value of a row.
	IsBest bool
	// IsTied marks a value that is not significantly different from the best.
	IsTied bool
	// FootnoteMark follows Text in every format except CSV and JSON.
	FootnoteMark string

	// interval is the confidence interval of Value, or nil.
	interval *interval
	// Text[highlightStart:highlightEnd] is highlighted in HTML, and enclosed in brackets in Text.
	highlightStart, highlightEnd int
}

type interval struct{ low, high float64 }

// missingText is the text of a NaN or infinite number.
const missingText = "n/a"

// maxUnwrappedWidth is the display width above which HTML and LaTeX wrap a cell.
const maxUnwrappedWidth = 40

// NewText returns a text cell.
func NewText(text string) Cell { return Cell{Text: text} }

// NewBoolean returns a text cell with the text "yes" or "no".
func NewBoolean(value bool) Cell {
	if value {
		return NewText("yes")
	}
	return NewText("no")
}

// NewHighlightedText returns the text cell "prefix[keyword]suffix". HTML highlights keyword and omits the brackets.
func NewHighlightedText(prefix, keyword, suffix string) Cell {
	start := len(prefix) + len("[")
	return Cell{Text: prefix + "[" + keyword + "]" + suffix, highlightStart: start, highlightEnd: start + len(keyword)}
}

func newNumericCell(value float64, format func(float64) string) Cell {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Cell{Text: missingText, IsNumeric: true, Value: math.NaN()}
	}
	return Cell{Text: format(value), IsNumeric: true, Value: value}
}

// NewNumber returns a cell that shows value with decimalCount decimals.
func NewNumber(value float64, decimalCount int) Cell {
	return newNumericCell(value, func(value float64) string { return FormatNumber(value, decimalCount) })
}

// NewInteger returns a cell that shows value without decimals.
func NewInteger(value int) Cell { return NewNumber(float64(value), 0) }

// NewPercentage returns a cell that shows 100 · numerator / denominator with one decimal.
func NewPercentage(numerator, denominator int) Cell {
	return NewNumber(100*float64(numerator)/float64(denominator), 1)
}

// NewSignedNumber returns a cell that shows value with two decimals, and a sign unless it rounds to zero.
func NewSignedNumber(value float64) Cell {
	cell := NewNumber(value, 2)
	if value >= 0.005 {
		cell.Text = "+" + cell.Text
	}
	return cell
}

// NewEstimate returns a cell that shows value and its confidence interval [low, high] with two decimals.
// If low is NaN, it shows value only.
func NewEstimate(value, low, high float64) Cell {
	cell := NewNumber(value, 2)
	cell.interval = &interval{low, high}
	return cell
}

// NewMeasurement returns a cell that shows value with three significant digits and at most four decimals.
func NewMeasurement(value float64) Cell {
	return newNumericCell(value, func(value float64) string {
		decimalCount := min(4, 2-math.Floor(math.Log10(value)))
		resolution := math.Pow(10, -decimalCount)
		return FormatNumber(math.Round(value/resolution)*resolution, int(max(0, decimalCount)))
	})
}

// NewPValue returns a cell that shows p with three decimals, or "< 0.001".
func NewPValue(p float64) Cell {
	return newNumericCell(p, func(p float64) string {
		if p < 0.001 {
			return "< 0.001"
		}
		// Rounding down prevents a significant p = 0.0497 from being shown as 0.050.
		return FormatNumber(math.Floor(p*1000)/1000, 3)
	})
}

// FormatNumber formats value with decimalCount decimals, thousands separators and U+2212 as the minus sign.
func FormatNumber(value float64, decimalCount int) string {
	digits := strconv.FormatFloat(math.Abs(value), 'f', decimalCount, 64)
	integerPart, _, _ := strings.Cut(digits, ".")
	for i := len(integerPart) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if value < 0 && strings.Trim(digits, "0.") != "" {
		return "−" + digits
	}
	return digits
}

// FormatInterval returns "low to high", or "" if the cell has no confidence interval.
func (c Cell) FormatInterval() string {
	if c.interval == nil || math.IsNaN(c.interval.low) {
		return ""
	}
	return FormatNumber(c.interval.low, 2) + " to " + FormatNumber(c.interval.high, 2)
}

// String returns Text followed by the confidence interval or FootnoteMark.
func (c Cell) String() string {
	if bounds := c.FormatInterval(); bounds != "" {
		return c.Text + " (" + bounds + ")"
	}
	return c.Text + c.FootnoteMark
}

func (c Cell) isWrapped() bool { return measureWidth(c.Text) > maxUnwrappedWidth }

// MarkBest sets IsBest on the cells with the maximum Value, and returns the index of the first.
// It marks nothing and returns -1 if there are fewer than two cells or all values are NaN.
func MarkBest(cells []Cell) int {
	bestIndex := -1
	for i, cell := range cells {
		if len(cells) > 1 && !math.IsNaN(cell.Value) && (bestIndex < 0 || cell.Value > cells[bestIndex].Value) {
			bestIndex = i
		}
	}
	for i := range cells {
		cells[i].IsBest = bestIndex >= 0 && cells[i].Value == cells[bestIndex].Value
	}
	return bestIndex
}
