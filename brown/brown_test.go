package brown

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/internal/unlabelled"
	"github.com/tagbench/tagbench/tagger"
)

// generateMarkovText samples a Markov chain with Zipf-like word frequencies, in which
// each word has three high-probability successors.
func generateMarkovText(seed uint64, typeCount, tokenCount int) [][]string {
	rng := random.New(seed, "markov")
	previous := 0
	words := make([]string, tokenCount)
	for i := range words {
		if rng.IntN(2) == 0 {
			previous = (previous*7 + rng.IntN(3)) % typeCount
		} else {
			previous = rng.IntN(1 + rng.IntN(typeCount))
		}
		words[i] = fmt.Sprint("w", previous)
	}
	return slices.Collect(slices.Chunk(words, 13))
}

// bigramCounts holds the counts for the reference implementation of mutual information.
type bigramCounts struct {
	text   *unlabelled.Text
	counts map[[2]int32]float64
}

func countBigrams(t *testing.T, text iter.Seq2[[]string, error], minCount int) bigramCounts {
	indexed, err := unlabelled.IndexText(t.Context(), text, minCount, "", 1)
	if err != nil {
		t.Fatal(err)
	}
	b := bigramCounts{indexed, map[[2]int32]float64{}}
	tokens := slices.Concat(indexed.Chunks...)
	for i := 1; i < len(tokens); i++ {
		if tokens[i-1] != unlabelled.RareID && tokens[i] != unlabelled.RareID {
			b.counts[[2]int32{tokens[i-1], tokens[i]}]++
		}
	}
	return b
}

// computeMutualInformation returns Σ P(a,b)·log₂(P(a,b) / (P(a)·P(b))), where word i
// is in class[i] < n. Words with an ID of at least len(class) are ignored.
func (b bigramCounts) computeMutualInformation(class []int, n int) float64 {
	marginal := make([]float64, n)
	joint := make([]float64, n*n)
	total := float64(b.text.TokenCount)
	for word, c := range class {
		marginal[c] += float64(b.text.Counts[word]) / total
	}
	for pair, count := range b.counts {
		if int(max(pair[0], pair[1])) < len(class) {
			joint[class[pair[0]]*n+class[pair[1]]] += count / (total - 1)
		}
	}
	sum := 0.0
	for i, p := range joint {
		if p > 0 {
			sum += p * math.Log2(p/marginal[i/n]/marginal[i%n])
		}
	}
	return sum
}

// verifyMerges fails the test unless each merge has the minimum loss of mutual
// information among all pairs of active clusters.
func (b bigramCounts) verifyMerges(t *testing.T, merges []merge, leafCount int) {
	wordCount := len(b.text.Words)
	var class []int      // The index in clusters of each inserted word.
	var clusters []int32 // Cluster IDs; see merge.
	mergeClasses := func(x, y int) []int {
		after := slices.Clone(class)
		for word, c := range class {
			if c == y {
				after[word] = x
			} else if c > y {
				after[word]--
			}
		}
		return after
	}
	for step, actual := range merges {
		for len(class) < min(leafCount+step+1, wordCount) {
			clusters = append(clusters, int32(len(class)))
			class = append(class, len(clusters)-1)
		}
		x, y := slices.Index(clusters, actual.left), slices.Index(clusters, actual.right)
		x, y = min(x, y), max(x, y)
		got := b.computeMutualInformation(mergeClasses(x, y), len(clusters))
		for j := range clusters {
			for i := range j {
				other := b.computeMutualInformation(mergeClasses(i, j), len(clusters))
				if nats := (other - got) * float64(b.text.TokenCount) * math.Ln2; nats > 3*tolerance {
					t.Fatalf("merge %d is %v, but the loss of (%d, %d) is lower by %g",
						step, actual, clusters[i], clusters[j], nats)
				}
			}
		}
		class = mergeClasses(x, y)
		clusters[x] = int32(wordCount + step)
		clusters = slices.Delete(clusters, y, y+1)
	}
	if len(clusters) != 1 || len(class) != wordCount {
		t.Errorf("got %d clusters of %d words, expected 1 of %d", len(clusters), len(class), wordCount)
	}
}

func TestMergesEqualBruteForce(t *testing.T) {
	type testCase struct{ typeCount, tokenCount, minCount, leafCount int }
	cases := []testCase{
		{42, 900, 1, blockSlots + 2}, // The bounds span multiple blocks.
		{5, 500_000, 1, 3},           // Counts above tableSize, and multiple chunks.
		{30, 40, 1, 6},               // Many merges have equal losses.
		{12, 300, 1, 50},             // Fewer words than clusters.
	}
	for seed := range 24 {
		cases = append(cases, testCase{10 + seed, 100 + 40*seed, 1 + seed%7, 2 + seed%9})
	}
	for seed, c := range cases {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			sentences := generateMarkovText(uint64(seed), c.typeCount, c.tokenCount)
			b := countBigrams(t, testutil.IterateSentences(sentences...), c.minCount)
			leafCount := min(c.leafCount, len(b.text.Words))
			merges, err := clusterWords(t.Context(), b.text, leafCount, 1+seed%3, nil)
			if err != nil {
				t.Fatal(err)
			}
			b.verifyMerges(t, merges, leafCount)
		})
	}
}

func TestPathsFormCompleteTreeAtAnyThreadCount(t *testing.T) {
	text := testutil.IterateSentences(dataset.ListWords(synth.Generate(1, 100, 40_000))...)
	settings := tagger.Settings{"clusters": "80", "min-count": "2"}
	expected, err := Train(t.Context(), text, settings, 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	pathCount := 0
	kraftSum := 0.0
	for i, entry := range expected {
		if i > 0 && entry.Path == expected[i-1].Path {
			continue
		}
		if i > 0 && (entry.Path < expected[i-1].Path || strings.HasPrefix(entry.Path, expected[i-1].Path)) {
			t.Errorf("path %s follows %s, expected sorted prefix-free paths", entry.Path, expected[i-1].Path)
		}
		pathCount++
		kraftSum += math.Ldexp(1, -len(entry.Path))
	}
	if pathCount != 80 || kraftSum != 1 {
		t.Errorf("got %d paths with Kraft sum %v, expected 80 and 1", pathCount, kraftSum)
	}
	for _, threads := range []int{2, 5} {
		if got, err := Train(t.Context(), text, settings, threads, nil); err != nil || !slices.Equal(got, expected) {
			t.Errorf("clusters differ between 1 and %d threads (error %v)", threads, err)
		}
	}
}

func TestSingleWordHasNonEmptyPath(t *testing.T) {
	text := testutil.IterateSentences([]string{"a", "a", "b"})
	got, err := Train(t.Context(), text, tagger.Settings{"min-count": "2"}, 1, nil)
	if err != nil || !slices.Equal(got, []Entry{{"0", "a", 2}}) {
		t.Errorf("got %v (error %v), expected one entry with path 0", got, err)
	}
}

func TestTrainStopsOnCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	settings := tagger.Settings{"clusters": "5", "min-count": "1"}
	_, err := Train(ctx, testutil.IterateSentences(generateMarkovText(1, 600, 9000)...), settings, 2,
		func(float64) { cancel() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v, expected context.Canceled", err)
	}
}

func TestMutualInformationMatchesWclusterOnRealText(t *testing.T) {
	// The mutual information, in bits, of the output of wcluster --c 256 --min-occur 10 on the same text.
	const wcluster = 1.65158
	text := corpus.Text(corpus.Options{}, testutil.GetRealDataPath(t, "text/en.txt.gz"))
	entries, err := Train(t.Context(), text, tagger.Settings{"clusters": "256"}, 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	var paths dataset.Vocabulary
	wordClasses := map[string]int{}
	for _, entry := range entries {
		wordClasses[entry.Word] = int(paths.Add(entry.Path))
	}
	b := countBigrams(t, text, 10)
	class := make([]int, len(b.text.Words))
	for id, word := range b.text.Words {
		class[id] = wordClasses[word]
	}
	got := b.computeMutualInformation(class, paths.Len())
	t.Logf("mutual information %.5f bits, wcluster %.5f bits", got, wcluster)
	if math.Abs(got/wcluster-1) > 0.01 {
		t.Errorf("mutual information is %.5f bits, expected %.5f within 1%%", got, wcluster)
	}
}
