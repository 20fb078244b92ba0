package tagging

import (
	"slices"
	"strconv"
	"testing"
)

func TestWindowsGiveEachTokenItsResultAndContext(t *testing.T) {
	for _, length := range []int{0, 1, WindowLength, WindowLength + 1, 3*WindowLength + windowMargin/2} {
		var words []string
		for i := range length {
			words = append(words, strconv.Itoa(i))
		}
		// A token's two results are the words at the limits of its context.
		fill := func(words, out []string) {
			for i := range words {
				out[2*i] += words[max(0, i-windowMargin)]
				out[2*i+1] += words[min(len(words)-1, i+windowMargin)]
			}
		}
		expected := make([]string, 2*length)
		fill(words, expected)
		actual, err := MapWindows(t.Context(), [][]string{words}, 2, func(words, out []string) {
			if len(words) > WindowLength+2*windowMargin {
				t.Errorf("a window has %d tokens", len(words))
			}
			fill(words, out)
		})
		if err != nil || !slices.Equal(actual[0], expected) {
			t.Errorf("the results for %d tokens differ from those of one pass (error %v)", length, err)
		}
	}
}
