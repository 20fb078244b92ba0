package dataset

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// generateSentences generates sentences with document boundaries and many duplicates.
func generateSentences(t *rapid.T) []Sentence {
	sentences := make([]Sentence, rapid.IntRange(1, 60).Draw(t, "sentences"))
	document := 0
	for i := range sentences {
		document += rapid.IntRange(0, 3).Draw(t, "break") / 3
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ab"}), 1, 5).Draw(t, "words")
		sentences[i] = Sentence{Words: words, Document: document}
	}
	return sentences
}

func TestFoldsPartitionAndKeepDuplicatesTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sentences := generateSentences(t)
		foldCount := rapid.IntRange(2, 5).Draw(t, "foldCount")
		split := rapid.SampledFrom([]Split{SplitCV, SplitDocument, SplitContiguous}).Draw(t, "split")
		units := map[string]bool{}
		firstOccurrences := map[string]int{}
		for i, sentence := range sentences {
			key := strings.Join(sentence.Words, " ")
			if _, isDuplicate := firstOccurrences[key]; isDuplicate {
				continue
			}
			firstOccurrences[key] = i
			if split == SplitDocument {
				key = fmt.Sprint(sentence.Document)
			}
			units[key] = true
		}
		folds, err := MakeFolds(sentences, split, foldCount, 1)
		if (err != nil) != (len(units) < foldCount) {
			t.Fatalf("%d units, %d folds: error = %v", len(units), foldCount, err)
		}
		if err != nil {
			return
		}
		testFolds := map[int]int{}
		for f, fold := range folds {
			for _, i := range fold.Test {
				if _, isTested := testFolds[i]; isTested || slices.Contains(fold.Train, i) {
					t.Fatalf("sentence %d of fold %d is also in another test set or in the train set", i, f)
				}
				testFolds[i] = f
			}
			if len(fold.Test) == 0 || len(fold.Test)+len(fold.Train) != len(sentences) {
				t.Fatalf("fold %d = %v, expected a partition with a non-empty test set", f, fold)
			}
		}
		previous := -1 // The index of the last sentence that is not a duplicate.
		for i, sentence := range sentences {
			first := firstOccurrences[strings.Join(sentence.Words, " ")]
			if _, isTested := testFolds[i]; !isTested || testFolds[i] != testFolds[first] {
				t.Fatalf("sentence %d is not in the test set of its first occurrence %d", i, first)
			}
			if first < i {
				continue
			}
			if previous >= 0 {
				isOutOfOrder := testFolds[i] < testFolds[previous]
				splitsDocument := sentence.Document == sentences[previous].Document &&
					testFolds[i] != testFolds[previous]
				if split == SplitContiguous && isOutOfOrder || split == SplitDocument && splitsDocument {
					t.Fatalf("the folds of sentences %d and %d violate split %s", previous, i, split)
				}
			}
			previous = i
		}
	})
}

func TestFoldsAreBalancedAndSeeded(t *testing.T) {
	sentences := make([]Sentence, 2000)
	for i := range sentences {
		sentences[i] = Sentence{Words: slices.Repeat([]string{fmt.Sprint(i)}, 1+i*7%30), Document: i / 25}
	}
	for _, split := range []Split{SplitCV, SplitDocument, SplitContiguous} {
		folds, _ := MakeFolds(sentences, split, 10, 1)
		for _, fold := range folds {
			fraction := float64(CountTokens(SelectSentences(sentences, fold.Test))) / float64(CountTokens(sentences))
			if fraction < 0.097 || fraction > 0.103 {
				t.Errorf("%s: a fold has %.3f of the tokens, expected 0.097 to 0.103", split, fraction)
			}
		}
		sameSeed, _ := MakeFolds(sentences, split, 10, 1)
		otherSeed, _ := MakeFolds(sentences, split, 10, 2)
		if !reflect.DeepEqual(folds, sameSeed) || reflect.DeepEqual(folds, otherSeed) != (split == SplitContiguous) {
			t.Errorf("%s: expected equal folds for equal seeds, and different random folds otherwise", split)
		}
	}
}

func TestSampleIsMaximalWithinTokenLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sentences := generateSentences(t)
		maxTokens := rapid.IntRange(1, 200).Draw(t, "maxTokens")
		selected := SampleSentences(sentences, maxTokens, 1)
		remaining := maxTokens - CountTokens(SelectSentences(sentences, selected))
		if remaining < 0 || !slices.IsSorted(selected) ||
			!slices.Equal(selected, SampleSentences(sentences, maxTokens, 1)) {
			t.Fatalf("sample = %v, expected sorted, reproducible indices within %d tokens", selected, maxTokens)
		}
		for i, sentence := range sentences {
			if !slices.Contains(selected, i) && len(sentence.Words) <= remaining {
				t.Fatalf("sentence %d is omitted, but fits in the remaining %d tokens", i, remaining)
			}
		}
	})
}
