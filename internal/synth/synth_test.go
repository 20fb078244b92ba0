package synth

import (
	"reflect"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/sparse"
)

func TestDemoLanguagesSpanTagsetSizes(t *testing.T) {
	var sizes []int
	for i, language := range GenerateDemoLanguages(1) {
		x := dataset.Index(language.Sentences)
		wordTagPairs, _ := sparse.CountPairs(x.WordIDs, x.TagIDs, x.Words.Len(), x.Tags.Len())
		hapaxCount := 0
		for _, count := range x.Words.Counts {
			if count == 1 {
				hapaxCount++
			}
		}
		t.Logf("%s: %d tags, %d types, %d hapax legomena; %v",
			language.Name, x.Tags.Len(), x.Words.Len(), hapaxCount, language.Sentences[0])
		if len(x.WordIDs) < 6000 || hapaxCount < x.Words.Len()/2 || wordTagPairs.Len() < x.Words.Len()+20 {
			t.Errorf("%s has too few tokens, rare words or ambiguous words", language.Name)
		}
		sizes = append(sizes, x.Tags.Len())
		if i > 0 && sizes[i] <= sizes[i-1] {
			t.Errorf("tagset sizes = %v, expected strictly increasing", sizes)
		}
	}
	if sizes[0] != 12 || sizes[4] < 300 {
		t.Errorf("tagset sizes = %v, expected 12 first and at least 300 last", sizes)
	}
}

func TestSeedDeterminesLanguage(t *testing.T) {
	short := Generate(1, 50, 100)
	long := Generate(1, 50, 300)
	if !reflect.DeepEqual(short, long[:len(short)]) {
		t.Error("the shorter sample is not a prefix of the longer one")
	}
	if reflect.DeepEqual(short, Generate(2, 50, 100)) {
		t.Error("seeds 1 and 2 generated identical sentences")
	}
}
