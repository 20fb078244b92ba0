package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

const (
	// barStepCount is the resolution of a progress bar. A bar's total is
	// barStepCount+1, so that it never completes and can always be cleared.
	barStepCount = 1000
	// minLogInterval is the minimum time between progress lines if the output is not a terminal.
	minLogInterval = 10 * time.Second
)

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// startProgress reports one task on standard error: as a bar on a terminal, and otherwise as
// periodic lines. update takes the completed fraction, from 0 to 1, and is not safe for
// concurrent use. Call finish before printing anything else.
func (g *globalFlags) startProgress(cmd *cobra.Command, name string) (update func(fraction float64), finish func()) {
	if g.isQuiet {
		return func(float64) {}, func() {}
	}
	if isTerminal(cmd.ErrOrStderr()) {
		return startProgressBar(cmd.ErrOrStderr(), name)
	}
	return newProgressLogger(cmd.ErrOrStderr(), name), func() {}
}

func startProgressBar(w io.Writer, name string) (update func(fraction float64), finish func()) {
	bars := mpb.New(mpb.WithOutput(w), mpb.WithWidth(60))
	bar := bars.AddBar(barStepCount+1,
		mpb.PrependDecorators(decor.Name(name+" ")),
		mpb.AppendDecorators(decor.Percentage(), decor.Name(" "), decor.Elapsed(decor.ET_STYLE_GO)))
	update = func(fraction float64) { bar.SetCurrent(int64(min(fraction, 1) * barStepCount)) }
	finish = func() {
		bar.Abort(true)
		bars.Wait()
	}
	return update, finish
}

func newProgressLogger(w io.Writer, name string) (update func(fraction float64)) {
	lastLogTime := time.Now()
	lastPercent := 0
	return func(fraction float64) {
		if percent := int(100 * fraction); percent > lastPercent && time.Since(lastLogTime) >= minLogInterval {
			lastLogTime = time.Now()
			lastPercent = percent
			fmt.Fprintf(w, "%s: %d%%\n", name, percent)
		}
	}
}
