package crf

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// newRandomModel returns a model with random weights, dense and sparse rows, seen
// and unseen bigrams and a lexicon, and its training set.
func newRandomModel(rng *rand.Rand, tagCount int, weightScale float64) (*model, *trainingSet) {
	sentences := make([]dataset.Sentence, 2*tagCount)
	for i := range sentences {
		for range 1 + rng.IntN(3) {
			tag := rng.IntN(1 + rng.IntN(tagCount))
			sentences[i].Words = append(sentences[i].Words, strconv.Itoa(tag+rng.IntN(3)))
			sentences[i].Tags = append(sentences[i].Tags, "T"+strconv.Itoa(tag))
		}
	}
	lexicon := dataset.Lexicon{"1": {"T0", "T1"}, "2": {"T0", "foreign"}}
	m, data := initialiseModel(&tagger.Training{
		Data: dataset.Index(sentences), Resources: tagger.Resources{Lexicon: lexicon},
	})
	for i := range m.emissions.weights {
		if i >= int(m.emissions.sparseOffset) || i%m.emissions.stride < len(m.tags) {
			m.emissions.weights[i] = float32(weightScale * rng.NormFloat64() / 3)
		}
	}
	for i := range m.transitions {
		m.transitions[i] = float32(min(weightScale*rng.ExpFloat64(), maxTransitionWeight))
	}
	m.lexiconWeight[0] = 0.7
	return m, data
}

// computeReferenceScores computes the emission scores of words without caching or SIMD kernels.
func computeReferenceScores(m *model, words []string) [][]float64 {
	var formIDs []int32
	for _, word := range words {
		formIDs = append(formIDs, m.extractor.FormID(word))
	}
	scores := make([][]float64, len(words))
	for i, word := range words {
		scores[i] = make([]float64, len(m.tags))
		attributes := m.extractor.AppendWordAttributes(nil, word)
		for _, attribute := range m.extractor.AppendWindowAttributes(attributes, formIDs, i) {
			if attribute < m.lexiconTagCount {
				scores[i][attribute] += float64(m.lexiconWeight[0])
			}
			row := m.emissions.rows[attribute]
			for tag := range scores[i] {
				column := tag
				if !row.isDense() {
					column = slices.Index(m.attributeTags.Row(int(attribute)), int32(tag))
				}
				if column >= 0 {
					scores[i][tag] += float64(m.emissions.weights[int(row.offset)+column])
				}
			}
		}
	}
	return scores
}

func scorePath(m *model, scores [][]float64, path []int32) (total float64) {
	for i, tag := range path {
		total += scores[i][tag]
		if i == 0 {
			continue
		}
		if k := slices.Index(m.bigrams.Row(int(path[i-1])), tag); k >= 0 {
			total += float64(m.transitions[int(m.bigrams.Offsets[path[i-1]])+k])
		}
	}
	return total
}

// enumeratePaths scores every path, and returns the maximum score, the partition
// function z and the marginals.
func enumeratePaths(m *model, scores [][]float64) (best, z float64, marginals []float64) {
	tagCount := len(m.tags)
	path := make([]int32, len(scores))
	best = math.Inf(-1)
	marginals = make([]float64, len(scores)*tagCount)
	for code := range int(math.Pow(float64(tagCount), float64(len(path)))) {
		for i := range path {
			path[i] = int32(code % tagCount)
			code /= tagCount
		}
		score := scorePath(m, scores, path)
		mass := math.Exp(score)
		best = max(best, score)
		z += mass
		for i, tag := range path {
			marginals[i*tagCount+int(tag)] += mass
		}
	}
	for i := range marginals {
		marginals[i] /= z
	}
	return best, z, marginals
}

func findTagIDs(m *model, tags []string) []int32 {
	path := make([]int32, len(tags))
	for i, tag := range tags {
		path[i] = int32(slices.Index(m.tags, tag))
	}
	return path
}

func TestInferenceEqualsEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct{ tagCount, maxLength int }{{1, 4}, {3, 7}, {9, 4}, {20, 3}, {140, 2}} {
		for _, weightScale := range []float64{0.3, 2, 12} {
			m, _ := newRandomModel(rng, c.tagCount, weightScale)
			sentences := make([][]string, 2*laneCount+3)
			for i := range sentences {
				for range i % (c.maxLength + 1) {
					sentences[i] = append(sentences[i], strconv.Itoa(rng.IntN(c.tagCount+3)))
				}
			}
			tagged, _ := m.Tag(t.Context(), sentences)
			distributions, _ := m.Distributions(t.Context(), sentences)
			for i, words := range sentences {
				scores := computeReferenceScores(m, words)
				best, _, marginals := enumeratePaths(m, scores)
				if got := scorePath(m, scores, findTagIDs(m, tagged[i])); math.Abs(got-best) > 1e-4 {
					t.Errorf("%v, weight scale %v: Viterbi path of %v has score %v, expected %v",
						c, weightScale, words, got, best)
				}
				if !slices.EqualFunc(distributions[i], marginals, func(got float32, expected float64) bool {
					return math.Abs(float64(got)-expected) <= 1e-4*expected+1e-9
				}) {
					t.Errorf("%v, weight scale %v: marginals of %v are\n%v, expected\n%v",
						c, weightScale, words, distributions[i], marginals)
				}
			}
		}
	}
}

// The marginals of a periodic sentence converge away from its boundaries, so they
// must not depend on its length, even with large weights.
func TestInferenceIsStableForLongSentences(t *testing.T) {
	m, _ := newRandomModel(rand.New(rand.NewPCG(2, 2)), 20, 12)
	m.transitions[0] = maxTransitionWeight
	phrase := []string{"1", "7", "12", "3", "0"}
	sentences := [][]string{slices.Repeat(phrase, 40), slices.Repeat(phrase, 2000)}
	distributions, _ := m.Distributions(t.Context(), sentences)
	tagged, _ := m.Tag(t.Context(), sentences)
	for _, position := range []int{100, 5000, 9900} {
		if expected := tagged[0][100:105]; !slices.Equal(tagged[1][position:position+5], expected) {
			t.Errorf("tags at %d are %v, expected %v", position, tagged[1][position:position+5], expected)
		}
		for k, expected := range distributions[0][100*len(m.tags) : 105*len(m.tags)] {
			if got := distributions[1][position*len(m.tags)+k]; !(math.Abs(float64(got-expected)) < 1e-4) {
				t.Fatalf("marginal %d at %d is %v, expected %v", k, position, got, expected)
			}
		}
	}
}

func TestGradientEqualsFiniteDifferences(t *testing.T) {
	const margin = 1.5
	const step = 1.0 / 256
	m, data := newRandomModel(rand.New(rand.NewPCG(3, 3)), 6, 1)
	batches := data.makeBatches(rand.New(rand.NewPCG(4, 4)))
	batch := slices.MaxFunc(batches, func(a, b []segment) int { return len(a) - len(b) })
	computeLoss := func() (total float64) {
		for _, s := range batch {
			var words []string
			for _, word := range data.WordIDs[s.start:s.end] {
				words = append(words, data.Words.Items[word])
			}
			scores := computeReferenceScores(m, words)
			gold := data.TagIDs[s.start:s.end]
			for i, tag := range gold {
				scores[i][tag] -= margin
			}
			_, z, _ := enumeratePaths(m, scores)
			total += math.Log(z) - scorePath(m, scores, gold)
		}
		return total
	}
	checkGradient := func(name string, weights []float32, gradient []float32) {
		if slices.Max(gradient) == 0 && slices.Min(gradient) == 0 {
			t.Errorf("%s gradient is all zero, expected a non-zero element", name)
		}
		for i, got := range gradient {
			original := weights[i]
			weights[i] = original + step
			upperLoss := computeLoss()
			weights[i] = original - step
			expected := (upperLoss - computeLoss()) / (2 * step)
			weights[i] = original
			if !(math.Abs(float64(got)-expected) < 1e-3) {
				t.Errorf("%s %d has gradient %v, expected %v", name, i, got, expected)
			}
		}
	}
	g := newGradient(m, data, margin)
	g.computeBatch(data.segments[:1]) // State from this batch must not leak into the next.
	g.computeBatch(batch)
	emissions := make([]float32, len(m.emissions.weights))
	for row, gradient := range g.iterateEmissionGradients {
		copy(emissions[row.offset:], gradient)
	}
	sparseOffset := m.emissions.sparseOffset
	checkGradient("dense weight", m.emissions.weights[:sparseOffset], emissions[:sparseOffset])
	checkGradient("sparse weight", m.emissions.weights[sparseOffset:], emissions[sparseOffset:])
	checkGradient("transition", m.transitions, g.transitions)
	checkGradient("lexicon weight", m.lexiconWeight[:], g.lexiconWeight[:])
}
