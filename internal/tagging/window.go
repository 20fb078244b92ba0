package tagging

import (
	"context"
	"iter"
)

// To bound a tagger's working memory, a sentence longer than WindowLength tokens is tagged
// in windows of that length, each with windowMargin tokens of context on both sides.
const (
	WindowLength = 640
	windowMargin = 64
)

// Window selects tokens [Start, End) of a sentence, with their context.
type Window struct {
	// Words holds those tokens and their context. LeftMargin is the index of token Start in Words.
	Words      []string
	LeftMargin int
	Start, End int
}

// SplitWindows yields the windows that partition words.
func SplitWindows(words []string) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		for start := 0; start < len(words); start += WindowLength {
			end := min(start+WindowLength, len(words))
			leftMargin := min(start, windowMargin)
			withContext := words[start-leftMargin : min(end+windowMargin, len(words))]
			if !yield(Window{Words: withContext, LeftMargin: leftMargin, Start: start, End: end}) {
				return
			}
		}
	}
}

// MapWindows is like MapSentences, but calls fill with each window of a long sentence
// and discards the results for the window's context.
func MapWindows[T string | float32](
	ctx context.Context, sentences [][]string, width int, fill func(words []string, out []T),
) ([][]T, error) {
	return MapSentences(ctx, sentences, width, func(words []string, out []T) {
		if len(words) <= WindowLength {
			fill(words, out)
			return
		}
		buffer := make([]T, (WindowLength+2*windowMargin)*width)
		for window := range SplitWindows(words) {
			clear(buffer)
			fill(window.Words, buffer[:len(window.Words)*width])
			copy(out[window.Start*width:window.End*width], buffer[window.LeftMargin*width:])
		}
	})
}
