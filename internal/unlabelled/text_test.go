package unlabelled

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/random"
)

func splitSentences(text string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		var words []string // The buffer is reused, as in corpus.Text.
		for line := range strings.Lines(text) {
			words = append(words[:0], strings.Fields(line)...)
			if !yield(words, nil) {
				return
			}
		}
	}
}

func TestIndexTextSortsByCountThenByteOrder(t *testing.T) {
	text, err := IndexText(t.Context(), splitSentences("c b a c\n\nb rare a c"), 2, "$", 1)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(text.Words, text.Counts, slices.Concat(text.Chunks...), text.TokenCount)
	if expected := "[c $ a b] [3 2 2 2] [0 3 2 0 1 3 -1 2 0 1] 10"; got != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
}

func TestIndexTextPreservesTokensAtAnyThreadCount(t *testing.T) {
	rng := random.New(1, "text")
	counts := map[string]int{}
	var source strings.Builder
	for range 10 * chunkTokens {
		word := fmt.Sprint(rng.IntN(1 + rng.IntN(20000)))
		counts[word]++
		source.WriteString(word + "       \n"[rng.IntN(8):][:1])
	}
	words := strings.Fields(source.String())
	for _, threads := range []int{1, 2, 5} {
		text, err := IndexText(t.Context(), splitSentences(source.String()), 3, "", threads)
		if err != nil || text.TokenCount != len(words) {
			t.Fatalf("got %v (error %v), expected %d tokens", text, err, len(words))
		}
		for i, id := range slices.Concat(text.Chunks...) {
			count := counts[words[i]]
			isRare := id == RareID
			if isRare != (count < 3) || !isRare && (text.Words[id] != words[i] || int(text.Counts[id]) != count) {
				t.Fatalf("%d threads: token %d (%q, count %d) has incorrect ID %d", threads, i, words[i], count, id)
			}
		}
	}
}

func TestIndexTextReturnsErrors(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	failingReader := func(yield func([]string, error) bool) { yield(nil, errors.New("read error")) }
	for _, c := range []struct {
		ctx      context.Context
		text     iter.Seq2[[]string, error]
		expected string
	}{
		{t.Context(), splitSentences("\n \n"), "no tokens"},
		{t.Context(), splitSentences("a b\nc d"), "lower min-count"},
		{t.Context(), failingReader, "read error"},
		{cancelled, splitSentences("a a"), "canceled"},
	} {
		for _, threads := range []int{1, 3} {
			_, err := IndexText(c.ctx, c.text, 2, "$", threads)
			if err == nil || !strings.Contains(err.Error(), c.expected) {
				t.Errorf("got error %v, expected %q", err, c.expected)
			}
		}
	}
}

func TestCoverageCountsTokensAndTypes(t *testing.T) {
	vocabulary := dataset.NewVocabulary([]string{"a", "a", "a", "b"})
	const expected = "7 words, covering 75.0% of the corpus's tokens and 50.0% of its word types"
	got, err := MeasureCoverage("f", vocabulary, 7, func(word string) bool { return word == "a" })
	if err != nil || got.String() != expected {
		t.Errorf("got %q (error %v), expected %q", got, err, expected)
	}
	if _, err := MeasureCoverage("f", vocabulary, 7, func(string) bool { return false }); err == nil {
		t.Error("expected an error for zero coverage")
	}
}
