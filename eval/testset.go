package eval

import (
	"errors"
	"fmt"
	"math"

	"github.com/tagbench/tagbench/dataset"
)

// minDocumentCount is the minimum number of test documents for resampling by document.
const minDocumentCount = 20

// testToken is one test token, with its statistics in its fold's training sentences.
type testToken struct {
	sentence, position, unit, gold int32
	// frequency is the word's training count, and wordTagCount its number of distinct training tags.
	frequency, wordTagCount int32
	// tagSeen is set if the gold tag occurs in training, and pairSeen if it occurs with this word.
	tagSeen, pairSeen bool
}

func (t testToken) packCounts() packedCounts {
	if t.frequency == 0 {
		return oneOOVToken
	}
	return oneToken
}

// testSet is a dataset's test tokens, in fold order.
type testSet struct {
	tokens []testToken
	// Fold i spans tokens[foldStarts[i]:foldStarts[i+1]].
	foldStarts []int
	// unitSizes counts the tokens of each resampling unit.
	unitSizes []packedCounts
	// tags assigns IDs to the gold tags, then to any others that were predicted.
	tags *dataset.Vocabulary
}

// Statistics describes a dataset's sample and folds.
type Statistics struct {
	// Tokens and Tags count the sample's tokens and distinct tags.
	Tokens, Tags int
	// TrainSentences, TrainTokens and TrainTags are means over the folds.
	TrainSentences, TrainTokens, TrainTags float64
	// TestTokens counts over all folds. Of these, OOVTokens are absent from
	// their training sentences, RareTokens occur there fewer than five times,
	// and UnseenTagTokens have a tag that is absent from them.
	TestTokens, OOVTokens, RareTokens, UnseenTagTokens int
	// DuplicateTokens counts the tokens of the test sentences that duplicate the words of
	// a training sentence. It can be non-zero only for an official split.
	DuplicateTokens int
	// TagEntropy is the cross-entropy, in bits, of the test tags under their
	// relative frequencies in training, an unseen tag counting as seen once.
	TagEntropy float64
	// Unit is the resampling unit, which CIs and tests treat as independent: "sentence"
	// or "document". UnitCount is the number of test units.
	Unit      string
	UnitCount int
}

// checkFolds verifies that no token is scored twice, or by a model that was trained on it.
func checkFolds(d *Dataset) error {
	if len(d.Folds) == 0 {
		return errors.New("got 0 folds, expected at least 1")
	}
	for i, sentence := range d.Sentences {
		if len(sentence.Words) != len(sentence.Tags) {
			return fmt.Errorf("sentence %d: got %d tags, expected %d", i+1, len(sentence.Tags), len(sentence.Words))
		}
	}
	testFolds := make([]int, len(d.Sentences)) // The 1-based test fold of each sentence, or 0.
	for f, fold := range d.Folds {
		for part, indices := range [][]int{fold.Test, fold.Train, fold.Dev} {
			for _, i := range indices {
				switch {
				case i < 0 || i >= len(d.Sentences):
					return fmt.Errorf("fold %d: sentence %d is out of range 1 to %d", f+1, i+1, len(d.Sentences))
				case part == 0 && testFolds[i] != 0:
					return fmt.Errorf("sentence %d is in more than one test set: folds %d and %d",
						i+1, testFolds[i], f+1)
				case part == 0:
					testFolds[i] = f + 1
				case testFolds[i] == f+1:
					return fmt.Errorf("fold %d: test sentence %d is also in the train or dev set", f+1, i+1)
				}
			}
		}
	}
	return nil
}

// newTestSet looks up every test token in its fold's training sentences.
func newTestSet(d *Dataset, split string) (*testSet, Statistics) {
	data := dataset.Index(d.Sentences)
	starts := make([]int, len(d.Sentences)+1) // Unlike data.Starts, this includes empty sentences.
	for i, sentence := range d.Sentences {
		starts[i+1] = starts[i] + len(sentence.Words)
	}
	pairIDs, pairCount := indexWordTagPairs(data)

	s := Statistics{Tokens: len(data.WordIDs), Tags: data.Tags.Len(), DuplicateTokens: countDuplicateTokens(d)}
	var unitIDs []int32
	unitIDs, s.Unit, s.UnitCount = assignResamplingUnits(d, split)
	t := &testSet{tags: data.Tags, foldStarts: []int{0}, unitSizes: make([]packedCounts, s.UnitCount)}
	for _, fold := range d.Folds {
		frequencies := make([]int32, data.Words.Len())
		wordTagCounts := make([]int32, data.Words.Len())
		tagCounts := make([]int, s.Tags)
		pairSeen := make([]bool, pairCount)
		trainTokens := 0
		for _, sentence := range fold.Train {
			for i := starts[sentence]; i < starts[sentence+1]; i++ {
				trainTokens++
				frequencies[data.WordIDs[i]]++
				tagCounts[data.TagIDs[i]]++
				if tagCounts[data.TagIDs[i]] == 1 {
					s.TrainTags++
				}
				if !pairSeen[pairIDs[i]] {
					pairSeen[pairIDs[i]] = true
					wordTagCounts[data.WordIDs[i]]++
				}
			}
		}
		s.TrainSentences += float64(len(fold.Train))
		s.TrainTokens += float64(trainTokens)
		for _, sentence := range fold.Test {
			for i := starts[sentence]; i < starts[sentence+1]; i++ {
				word := data.WordIDs[i]
				tag := data.TagIDs[i]
				token := testToken{
					sentence:     int32(sentence),
					position:     int32(i - starts[sentence]),
					unit:         unitIDs[sentence],
					gold:         tag,
					frequency:    frequencies[word],
					wordTagCount: wordTagCounts[word],
					tagSeen:      tagCounts[tag] > 0,
					pairSeen:     pairSeen[pairIDs[i]],
				}
				t.tokens = append(t.tokens, token)
				t.unitSizes[token.unit] += token.packCounts()
				s.addToken(token, float64(max(1, tagCounts[tag]))/float64(trainTokens))
			}
		}
		t.foldStarts = append(t.foldStarts, len(t.tokens))
	}
	foldCount := float64(len(d.Folds))
	s.TrainSentences /= foldCount
	s.TrainTokens /= foldCount
	s.TrainTags /= foldCount
	s.TagEntropy /= float64(s.TestTokens)
	return t, s
}

// indexWordTagPairs returns the ID of each token's (word, tag) pair, and the number of distinct pairs.
func indexWordTagPairs(data *dataset.Indexed) (pairIDs []int32, pairCount int) {
	pairIDs = make([]int32, len(data.WordIDs))
	ids := map[uint64]int32{}
	for i, word := range data.WordIDs {
		key := uint64(word)<<32 | uint64(data.TagIDs[i])
		if _, known := ids[key]; !known {
			ids[key] = int32(len(ids))
		}
		pairIDs[i] = ids[key]
	}
	return pairIDs, len(ids)
}

func (s *Statistics) addToken(t testToken, tagProbability float64) {
	s.TestTokens++
	s.OOVTokens += t.packCounts().oovCount()
	if t.frequency < 5 {
		s.RareTokens++
	}
	s.TagEntropy -= math.Log2(tagProbability)
	if !t.tagSeen {
		s.UnseenTagTokens++
	}
}

func countDuplicateTokens(d *Dataset) int {
	tokenCount := 0
	for _, fold := range d.Folds {
		train := dataset.SelectSentences(d.Sentences, fold.Train)
		test := dataset.SelectSentences(d.Sentences, fold.Test)
		tokenCount += dataset.CountTokens(dataset.SelectSentences(test, dataset.FindOverlap(train, test)))
	}
	return tokenCount
}

// assignResamplingUnits groups the test sentences into units that may be treated as
// independent. Random folds are a sample of sentences, in which duplicates form one
// unit; other splits are a sample of documents, if there are minDocumentCount or more.
func assignResamplingUnits(d *Dataset, split string) (unitIDs []int32, unit string, unitCount int) {
	if split != string(dataset.SplitCV) {
		unitIDs, unitCount = groupTestSentences(d, func(i int) int { return d.Sentences[i].Document })
		if unitCount >= minDocumentCount {
			return unitIDs, "document", unitCount
		}
	}
	firstOccurrences := dataset.FindFirstOccurrences(d.Sentences)
	unitIDs, unitCount = groupTestSentences(d, func(i int) int { return firstOccurrences[i] })
	return unitIDs, "sentence", unitCount
}

// groupTestSentences assigns the same ID to test sentences with equal keys, in order of first occurrence.
func groupTestSentences(d *Dataset, getKey func(sentence int) int) (unitIDs []int32, unitCount int) {
	unitIDs = make([]int32, len(d.Sentences))
	ids := map[int]int32{}
	for _, fold := range d.Folds {
		for _, i := range fold.Test {
			key := getKey(i)
			if _, known := ids[key]; !known {
				ids[key] = int32(len(ids))
			}
			unitIDs[i] = ids[key]
		}
	}
	return unitIDs, len(ids)
}

// ComputeTypeTokenRatio returns the percentage of distinct words among the first maxTokens
// tokens of the first fold's training sentences. The ratio decreases with text length,
// so corpora are comparable only at equal maxTokens.
func (d *Dataset) ComputeTypeTokenRatio(maxTokens int) float64 {
	var types dataset.Vocabulary
	tokenCount := 0
	for _, i := range d.Folds[0].Train {
		words := d.Sentences[i].Words
		for _, word := range words[:min(len(words), maxTokens-tokenCount)] {
			types.Add(word)
			tokenCount++
		}
	}
	return 100 * float64(types.Len()) / float64(tokenCount)
}
