package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/montanaflynn/stats"

	"github.com/tagbench/tagbench/internal/kernel"
)

// row compares tagbench with a peer on one workload.
type row struct {
	work, peer            string
	target                target
	ownResult, peerResult measurement
	// notes describe deviations from a complete, unmodified run.
	notes []string
}

// target holds the minimum required speed ratio and the goal.
type target struct{ must, goal float64 }

// measurement holds one program's results in a row. A zero value means not measured.
type measurement struct {
	samples    []sample
	accuracy   float64
	modelBytes int64
}

// summariseSeconds returns the minimum, median and maximum time of m.samples.
func (m measurement) summariseSeconds() (minimum, median, maximum float64) {
	var times stats.Float64Data
	for _, timing := range m.samples {
		times = append(times, timing.seconds)
	}
	median, _ = times.Median() // Callers pass at least one sample.
	return slices.Min(times), median, slices.Max(times)
}

func (m measurement) getMedianSeconds() float64 {
	_, median, _ := m.summariseSeconds()
	return median
}

func (m measurement) formatTime() string {
	if len(m.samples) == 0 {
		return "not measured"
	}
	return fmt.Sprintf("%s (%d)", formatNumber(m.getMedianSeconds()), len(m.samples))
}

func (m measurement) getPeakBytes() (peakBytes int64) {
	for _, timing := range m.samples {
		peakBytes = max(peakBytes, timing.peakBytes)
	}
	return peakBytes
}

// formatRatio returns the peer's median time divided by tagbench's, and the ratio's range over all pairs of runs.
func (r row) formatRatio() (ratio, spread string) {
	if len(r.ownResult.samples) == 0 || len(r.peerResult.samples) == 0 {
		return "not measured", emptyCell
	}
	ownMin, ownMedian, ownMax := r.ownResult.summariseSeconds()
	peerMin, peerMedian, peerMax := r.peerResult.summariseSeconds()
	if ownMin <= 0 || peerMin <= 0 {
		return "below load-time noise", emptyCell
	}
	ratio = "**" + formatNumber(peerMedian/ownMedian) + "×**"
	if len(r.ownResult.samples)+len(r.peerResult.samples) == 2 {
		return ratio, emptyCell
	}
	return ratio, formatNumber(peerMin/ownMax) + "–" + formatNumber(peerMax/ownMin)
}

const emptyCell = "–"

// formatNumber formats x with three significant digits, or as an integer if it is at least 100.
func formatNumber(x float64) string {
	if x >= 100 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

func formatPair(format func(float64) string, a, b float64) string {
	cells := []string{emptyCell, emptyCell}
	for i, x := range []float64{a, b} {
		if x != 0 {
			cells[i] = format(x)
		}
	}
	return strings.Join(cells, " / ")
}

// table writes each row immediately, and the numbered notes at the end.
type table struct {
	out   io.Writer
	notes []string
}

func newTable(out io.Writer, threads int, legend string, headers ...string) *table {
	fmt.Fprintf(out, "Threads: %d, on %s/%s with %s. Times are medians. %s\n\n",
		threads, runtime.GOOS, runtime.GOARCH, kernel.InstructionSet(), legend)
	t := &table{out: out}
	t.writeRow(headers...)
	t.writeRow(slices.Repeat([]string{"---"}, len(headers))...)
	return t
}

func newPeerTable(out io.Writer, threads int) *table {
	return newTable(out, threads, "The number of runs is in brackets, and pairs are tagbench / peer.",
		"Case", "Work", "Peer", "tagbench, s", "Peer, s", "Ratio", "Spread", "Must / goal",
		"Accuracy, %", "Peak memory, MB", "Model, MB", "Notes")
}

func (t *table) writeRow(cells ...string) { fmt.Fprintln(t.out, "|", strings.Join(cells, " | "), "|") }

func (t *table) writeResults(name string, rows []row) {
	formatPercent := func(x float64) string { return fmt.Sprintf("%.2f", x) }
	formatMegabytes := func(x float64) string { return formatNumber(x / 1e6) }
	for _, r := range rows {
		var noteNumbers []string
		for _, note := range r.notes {
			if !slices.Contains(t.notes, note) {
				t.notes = append(t.notes, note)
			}
			noteNumbers = append(noteNumbers, strconv.Itoa(1+slices.Index(t.notes, note)))
		}
		ratio, spread := r.formatRatio()
		t.writeRow(name, r.work, r.peer, r.ownResult.formatTime(), r.peerResult.formatTime(), ratio, spread,
			formatPair(formatNumber, r.target.must, r.target.goal),
			formatPair(formatPercent, r.ownResult.accuracy, r.peerResult.accuracy),
			formatPair(formatMegabytes, float64(r.ownResult.getPeakBytes()), float64(r.peerResult.getPeakBytes())),
			formatPair(formatMegabytes, float64(r.ownResult.modelBytes), float64(r.peerResult.modelBytes)),
			strings.Join(noteNumbers, ", "))
	}
}

func (t *table) writeNotes() {
	fmt.Fprintln(t.out)
	for i, note := range t.notes {
		fmt.Fprintf(t.out, "%d. %s\n", i+1, note)
	}
}
