package main

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/tagbench/tagbench/bench"
)

const (
	maxJobBarCount = 8
	maxLogInterval = 5 * time.Minute
)

// studyDisplay shows a study's progress: on a terminal as one overall bar
// and one bar for each long job, and otherwise as periodic lines.
type studyDisplay struct {
	output      io.Writer
	startTime   time.Time
	lastLogTime time.Time
	latest      bench.Progress

	// bars is nil unless output is a terminal.
	bars       *mpb.Progress
	overallBar *mpb.Bar
	summary    atomic.Pointer[string]
	jobBars    map[string]*mpb.Bar
}

func (d *studyDisplay) showProgress(progress bench.Progress) {
	d.latest = progress
	if d.startTime.IsZero() {
		d.startDisplay(progress)
	}
	// The interval grows with the elapsed time, so that the log of a long study stays short.
	logInterval := min(max(minLogInterval, time.Since(d.startTime)/10), maxLogInterval)
	if d.bars != nil {
		d.updateBars(progress)
	} else if time.Since(d.lastLogTime) >= logInterval {
		d.lastLogTime = time.Now()
		fmt.Fprintln(d.output, formatProgress(progress))
	}
}

func (d *studyDisplay) startDisplay(progress bench.Progress) {
	d.startTime = time.Now()
	d.lastLogTime = d.startTime
	fmt.Fprintln(d.output, formatJobCounts(progress.StoredCount, progress.JobCount))
	if !isTerminal(d.output) || progress.JobCount == 0 {
		return
	}
	d.summary.Store(new(""))
	d.bars = mpb.New(mpb.WithOutput(d.output), mpb.WithWidth(24))
	d.overallBar = d.addBar(decor.Any(func(decor.Statistics) string { return *d.summary.Load() }))
}

func (d *studyDisplay) addBar(label decor.Decorator) *mpb.Bar {
	return d.bars.AddBar(barStepCount+1,
		mpb.AppendDecorators(decor.Percentage(decor.WC{W: 5}), decor.Name("  "), label))
}

func (d *studyDisplay) updateBars(progress bench.Progress) {
	d.summary.Store(new(formatProgress(progress)))
	d.overallBar.SetCurrent(int64(progress.Fraction * barStepCount))
	visibleBars := map[string]*mpb.Bar{}
	for _, job := range progress.Running[:min(len(progress.Running), maxJobBarCount)] {
		bar := d.jobBars[job.Name]
		if bar == nil {
			if job.Fraction == 0 {
				continue // A short job finishes before it reports any progress.
			}
			bar = d.addBar(decor.Name(job.Name))
		}
		bar.SetCurrent(int64(job.Fraction * barStepCount))
		visibleBars[job.Name] = bar
	}
	for name, bar := range d.jobBars {
		if visibleBars[name] == nil {
			bar.Abort(true)
		}
	}
	d.jobBars = visibleBars
}

// finishDisplay clears the bars, and prints the number of finished jobs and the elapsed time.
func (d *studyDisplay) finishDisplay() {
	if d.bars != nil {
		d.latest.Running = nil
		d.updateBars(d.latest)
		d.overallBar.Abort(true)
		d.bars.Wait()
	}
	if d.latest.JobCount > 0 {
		fmt.Fprintf(d.output, "%d of %s done in %s\n\n",
			d.latest.DoneCount, formatCount(d.latest.JobCount, "job"), formatSeconds(time.Since(d.startTime).Seconds()))
	}
}

func formatJobCounts(storedCount, pendingCount int) string {
	return fmt.Sprintf("%s: %d stored, %d to run",
		formatCount(storedCount+pendingCount, "job"), storedCount, pendingCount)
}

func formatProgress(progress bench.Progress) string {
	text := fmt.Sprintf("%d of %s done", progress.DoneCount, formatCount(progress.JobCount, "job"))
	if progress.FailedCount > 0 {
		text += fmt.Sprintf(", %d failed", progress.FailedCount)
	}
	if progress.LockedCount > 0 && len(progress.Running) == 0 {
		return text + fmt.Sprintf(", waiting for %d in another process", progress.LockedCount)
	}
	return text + ", about " + formatSeconds(progress.RemainingTime.Seconds()) + " remaining"
}
