package dataset

import (
	"slices"
	"strings"
	"testing"
)

func parseSentences(lines ...string) []Sentence {
	sentences := make([]Sentence, len(lines))
	for i, line := range lines {
		sentences[i].Words = strings.Fields(line)
	}
	return sentences
}

func TestFindFirstOccurrencesDistinguishesWordBoundaries(t *testing.T) {
	actual := FindFirstOccurrences(parseSentences("a b", "ab", "a b", "a", "ab"))
	if expected := []int{0, 1, 0, 3, 1}; !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestFindOverlapReturnsTestSentencesThatOccurInTrain(t *testing.T) {
	test := parseSentences("c", "a b", "c", "a", "a b")
	if actual := FindOverlap(parseSentences("d", "a b"), test); !slices.Equal(actual, []int{1, 4}) {
		t.Errorf("got %v, expected [1 4]", actual)
	}
	if actual := FindOverlap(nil, test); actual != nil {
		t.Errorf("got %v for an empty train set, expected nil", actual)
	}
}
