package pruned

import (
	"math"
	"math/rand/v2"
	"unicode"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/kernel"
)

const (
	// The length range of topic features, in characters.
	minTopicPrefixLength = 3
	maxTopicPrefixLength = 5
	// topicDropout is the probability that an update omits a word's topic features.
	topicDropout = 0.3
	// The topic bias grows as √featureCount up to this sentence length. Beyond it,
	// the bias would dominate the token features.
	topicSaturationLength = 25
)

// topic is a sentence-level bag of word prefixes, which adds the same bias to the
// subtag scores of every token. It captures global properties, such as tense or
// annotation conventions, that adjacent tags do not.
//
//	bias  = scale · Σ topicWeights.Row(f) over f in features
//	scale = √(topicSaturationLength / (max(wordCount, topicSaturationLength) · len(features)))
type topic struct {
	features []int32
	scale    float32
	bias     []float32
}

// visitTopicFeatures calls visit with the hash of each topic feature of form: its lower-cased prefixes.
func visitTopicFeatures(form string, visit func(hash uint64)) {
	hash := uint64(0)
	length := 0
	for _, r := range form {
		hash = combineHash(hash, uint64(unicode.ToLower(r)))
		length++
		if length >= minTopicPrefixLength {
			visit(hash)
		}
		if length == maxTopicPrefixLength {
			return
		}
	}
	// A word shorter than maxTopicPrefixLength also yields a prefix with an end-of-word marker.
	visit(combineHash(hash, 0))
}

// collectTopicKeys returns the keys of the topic features that occur at least twice.
func collectTopicKeys(words *dataset.Vocabulary) []int32 {
	var keys []int32
	counts := map[int32]int32{}
	for id, form := range words.Items {
		visitTopicFeatures(form, func(hash uint64) {
			key := int32(hash)
			previousCount := counts[key]
			counts[key] += words.Counts[id]
			if previousCount < 2 && counts[key] >= 2 {
				keys = append(keys, key)
			}
		})
	}
	return keys
}

// computeTopic sets c.topic from wordCount words. A non-nil rng enables dropout.
func (c *cascade) computeTopic(wordCount int, getWord func(i int) string, rng *rand.Rand) {
	t := &c.topic
	t.features = t.features[:0]
	t.bias = resizeAndClear(t.bias, c.subtagColumnCount)
	for i := 0; i < wordCount && c.topicWeights.Rows > 0; i++ {
		if rng == nil || rng.Float64() >= topicDropout {
			visitTopicFeatures(getWord(i), func(hash uint64) { t.features = c.topicIndex.appendID(t.features, hash) })
		}
	}
	denominator := max(wordCount, topicSaturationLength) * max(len(t.features), 1)
	t.scale = float32(math.Sqrt(topicSaturationLength / float64(denominator)))
	c.addRows(t.bias, c.topicWeights, t.features, t.scale)
}

// updateTopicWeights adds scale·topicUpdate to the row of each topic feature, and clears topicUpdate.
func (o *optimiser) updateTopicWeights() {
	for _, feature := range o.topic.features {
		kernel.Axpy(o.topicWeights.Row(int(feature)), o.topic.scale, o.topicUpdate)
	}
	clear(o.topicUpdate)
}
