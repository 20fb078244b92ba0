package wordvec

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/internal/unlabelled"
	"github.com/tagbench/tagbench/tagger"
)

// generateTopicText returns sentences that are each sampled from one of ten topics, and the
// topic of each word. Every word starts with prefix; its spelling is independent of its topic.
func generateTopicText(prefix string, wordCount, sentenceCount int) ([][]string, map[string]string) {
	rng := random.New(1, "topics")
	wordTopics := map[string]string{}
	names := rng.Perm(wordCount)
	text := make([][]string, sentenceCount)
	for i := range text {
		topic := rng.IntN(10)
		for range 10 {
			word := fmt.Sprint(prefix, names[10*rng.IntN(wordCount/10)+topic])
			text[i] = append(text[i], word)
			wordTopics[word] = fmt.Sprint(topic)
		}
	}
	return text, wordTopics
}

// measureNeighbourAccuracy returns the percentage of labelled words whose nearest
// labelled neighbour, by cosine similarity, has the same label.
func measureNeighbourAccuracy(vectors *tagger.Vectors, labels map[string]string) float64 {
	var rows [][]float32
	var rowLabels []string
	for _, word := range vectors.Words.Items {
		if label, found := labels[word]; found {
			row := slices.Clone(vectors.FindRow(word))
			kernel.Scale(row, float32(1/math.Sqrt(float64(kernel.Dot(row, row)))))
			rows = append(rows, row)
			rowLabels = append(rowLabels, label)
		}
	}
	matchCount := 0
	cosines := make([]float32, len(rows))
	for i, row := range rows {
		for j, other := range rows {
			cosines[j] = kernel.Dot(row, other)
		}
		cosines[i] = -1
		if rowLabels[kernel.ArgMax(cosines)] == rowLabels[i] {
			matchCount++
		}
	}
	return 100 * float64(matchCount) / float64(len(rows))
}

func TestNearestNeighboursHaveSameTopic(t *testing.T) {
	for name, c := range map[string]struct {
		prefix   string
		settings tagger.Settings
	}{
		"subwords":        {"", tagger.Settings{"dim": "20", "sample": "1"}},
		"no subwords":     {"", tagger.Settings{"dim": "9", "sample": "1", "max-ngram": "0"}},
		"a common prefix": {"international", tagger.Settings{"dim": "20", "sample": "1", "epochs": "10"}},
	} {
		text, wordTopics := generateTopicText(c.prefix, 300, 3000)
		vectors, err := Train(t.Context(), testutil.IterateSentences(text...), c.settings, 1, 1, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := measureNeighbourAccuracy(vectors, wordTopics); got < 95 {
			t.Errorf("%s: nearest-neighbour accuracy is %.0f%%, expected at least 95%% (chance level: 10%%)", name, got)
		}
	}
}

func TestVectorsDependOnSeedButNotThreadCount(t *testing.T) {
	text, _ := generateTopicText("w", 1000, 4000)
	trainVectors := func(seed uint64, threads int) []float32 {
		settings := tagger.Settings{"dim": "12", "epochs": "2", "sample": "0.001"}
		vectors, err := Train(t.Context(), testutil.IterateSentences(text...), settings, seed, threads, nil)
		if err != nil {
			t.Fatal(err)
		}
		return vectors.Values
	}
	expected := trainVectors(1, 1)
	if !slices.Equal(trainVectors(1, 2), expected) || !slices.Equal(trainVectors(1, 5), expected) {
		t.Error("vectors depend on the thread count, expected identical vectors")
	}
	if slices.Equal(trainVectors(2, 1), expected) {
		t.Error("vectors are identical for seeds 1 and 2, expected different vectors")
	}
}

func TestTrainAcceptsMinimalTexts(t *testing.T) {
	for _, line := range []string{"a a a a a", "a a a a a b", "a b a b a b a b a b"} {
		text := testutil.IterateSentences(strings.Fields(line))
		vectors, err := Train(t.Context(), text, tagger.Settings{"sample": "1"}, 1, 2, nil)
		if err != nil || len(vectors.FindRow("a")) != 100 {
			t.Errorf("%q: expected a vector of dimension 100 (error %v)", line, err)
		}
	}
}

func TestTrainReturnsErrors(t *testing.T) {
	text, _ := generateTopicText("", 100, 100)
	oneWordPerLine := slices.Collect(slices.Chunk(slices.Concat(text...), 1))
	commonPrefixText, _ := generateTopicText("international", 100, 1000)
	for _, c := range []struct {
		text     [][]string
		settings tagger.Settings
		expected string
	}{
		{text, tagger.Settings{"max-ngram": "2"}, "at least min-ngram"},
		{oneWordPerLine, nil, "one word"},
		{commonPrefixText, tagger.Settings{"rate": "1", "dim": "8", "sample": "1"}, "decrease option rate"},
	} {
		_, err := Train(t.Context(), testutil.IterateSentences(c.text...), c.settings, 1, 1, nil)
		if err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("got error %v, expected %q", err, c.expected)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Train(ctx, testutil.IterateSentences(text...), nil, 1, 2, func(float64) { cancel() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v, expected context.Canceled", err)
	}
}

func TestHashBucketsMatchFastText(t *testing.T) {
	var expected []int32
	for _, gram := range []string{"<a", "<ab", "a", "ab", "ab>", "b", "b>"} {
		hash := fnv.New32a()
		hash.Write([]byte(gram))
		expected = append(expected, int32(hash.Sum32()%bucketCount))
	}
	if got := appendBuckets(nil, "ab", 1, 3); !slices.Equal(got, expected) {
		t.Errorf("got %v, expected %v", got, expected)
	}
	// "<çã", "çã>": lengths are in characters, and the hash sign-extends bytes.
	if got := appendBuckets(nil, "çã", 3, 3); len(got) != 2 || got[0] != 1324827 {
		t.Errorf("got %v, expected 2 buckets starting with 1324827", got)
	}
}

func TestOnlySharedBucketsHaveRows(t *testing.T) {
	s := indexSubwords([]string{"cat", "cap", endToken}, 3, 3)
	rows := s.sharedRows
	got := fmt.Sprint(s.sharedRowCount, rows.Row(0), rows.Row(1), rows.Row(2), s.summedRowCounts)
	if expected := "1 [0] [0] [] [3 3 1]"; got != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
}

func TestSampledExamplesMatchExpectedFrequencies(t *testing.T) {
	const sentenceCount = 4000
	// Sentences alternate between "a b c d e" and nine repetitions of "z".
	text := slices.Repeat([][]string{strings.Fields("a b c d e"), slices.Repeat([]string{"z"}, 9)}, sentenceCount)
	indexed, err := unlabelled.IndexText(t.Context(), testutil.IterateSentences(text...), 1, endToken, 1)
	if err != nil {
		t.Fatal(err)
	}
	noSubwords := indexSubwords(indexed.Words, 1, 0)
	countExamples := func(sample string) map[string]float64 {
		s := newSampler(indexed, tagger.Settings{"window": "3", "sample": sample}, 1)
		counts := map[string]float64{}
		var b batch
		for index := range s.batchCount() {
			s.sampleBatch(&b, noSubwords, 0, index)
			for i, output := range b.byOutput.keys {
				for _, example := range b.byOutput.Row(i) {
					centre := b.byCentre.keys[example>>1]
					counts[fmt.Sprint(indexed.Words[centre], indexed.Words[output], example&1)] += 1.0 / sentenceCount
				}
			}
			for i, centre := range b.positions.keys {
				counts[indexed.Words[centre]] += float64(len(b.positions.Row(i))) / sentenceCount
			}
		}
		return counts
	}
	all := countExamples("1")
	subsampled := countExamples("0.01")
	negativeTotal := all["aa0"] + all["ab0"] + all["ac0"] + all["ad0"] + all["ae0"] + all["az0"] + all["a</s>0"]
	for name, c := range map[string][2]float64{
		"context at distance 1":      {all["ab1"], 1},
		"context at distance 2":      {all["ca1"], 2.0 / 3},
		"context at distance 3":      {all["ad1"], 1.0 / 3},
		"context at distance 4":      {all["ae1"], 0},
		"context across lines":       {all["az1"] + all["za1"], 0},
		"negatives ∝ √frequency":     {all["az0"] / all["ae0"], 3},
		"negatives per context word": {negativeTotal, 5 * 2},
		"subsampled frequent word":   {subsampled["z"], 9 * (math.Sqrt(0.16/9) + 0.16/9)},
		"subsampled infrequent word": {subsampled["a"], math.Sqrt(0.16) + 0.16},
	} {
		if got, expected := c[0], c[1]; math.Abs(got-expected) > 0.07*expected {
			t.Errorf("%s: got %.3f, expected %.3f", name, got, expected)
		}
	}
}

func TestNearestNeighbourTagAccuracyMatchesFastText(t *testing.T) {
	// The accuracy of "fasttext skipgram" with default options on the same text.
	const fastText = 66.14
	path := testutil.GetRealDataPath(t, "splits/pt-macmorpho.train.tsv.gz")
	tagged, err := corpus.Read(t.Context(), corpus.Options{}, path)
	if err != nil {
		t.Fatal(err)
	}
	mostFrequentTags := map[string]string{}
	counts := map[[2]string]int{}
	for _, sentence := range tagged.Sentences {
		for i, word := range sentence.Words {
			pair := [2]string{word, sentence.Tags[i]}
			counts[pair]++
			if counts[pair] > counts[[2]string{word, mostFrequentTags[word]}] {
				mostFrequentTags[word] = sentence.Tags[i]
			}
		}
	}
	text := corpus.Text(corpus.Options{}, testutil.GetRealDataPath(t, "text/pt.txt.gz"))
	vectors, err := Train(t.Context(), text, nil, 1, 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	got := measureNeighbourAccuracy(vectors, mostFrequentTags)
	t.Logf("accuracy %.1f%%, fastText accuracy %.1f%%", got, fastText)
	if got < fastText-1.2 { // Two standard errors over 5,776 words.
		t.Errorf("accuracy is %.1f%%, expected at least %.1f%%", got, fastText-1.2)
	}
}
