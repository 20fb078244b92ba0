package pruned

import (
	"context"
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/tagger"
)

// maxSegmentLength limits the tokens per update. In a longer segment the gold path
// is almost always pruned at some position, so the second-order weights are not updated.
const maxSegmentLength = 150

// burnInFraction is the fraction of epochs that is excluded from weight averaging.
const burnInFraction = 0.2

// contextFeatureCount is the number of features that appendContextFeatures appends in training.
const contextFeatureCount = 4

// trainingSet holds the training data and its precomputed features.
type trainingSet struct {
	*dataset.Indexed
	wordTypes       []wordType // Indexed by word ID.
	contextFeatures []int32    // contextFeatureCount IDs per token.
	segments        []segment
}

// segment is the token range [start, end): a sentence or part of a long sentence.
type segment struct{ start, end int32 }

// appendFeatures appends the word features and then the context features of token i.
func (t *trainingSet) appendFeatures(features []int32, i int) []int32 {
	features = append(features, t.wordTypes[t.WordIDs[i]].features...)
	return append(features, t.contextFeatures[i*contextFeatureCount:][:contextFeatureCount]...)
}

// indexFeatures builds m.wordTags and m.index from data, and returns its training set.
func (m *model) indexFeatures(data *dataset.Indexed) *trainingSet {
	t := &trainingSet{
		Indexed:         data,
		wordTypes:       make([]wordType, data.Words.Len()),
		contextFeatures: make([]int32, 0, contextFeatureCount*len(data.WordIDs)),
	}
	var words, tags []int32
	for i, id := range data.WordIDs {
		if data.Words.Counts[id] >= m.rareThreshold {
			words = append(words, id)
			tags = append(tags, data.TagIDs[i])
		}
	}
	m.wordTags, _ = sparse.CountPairs(words, tags, data.Words.Len(), data.Tags.Len())

	m.index.insertUnknown = true
	for id, form := range data.Words.Items {
		w := &t.wordTypes[id]
		m.extractWordFeatures(w, form, data.Words.Counts[id])
		w.dictionaryTags[trainingDictionary], _ = m.wordTags.Row(int32(id))
	}
	for s := range data.Len() {
		ids, _ := data.Sentence(s)
		var previousHash uint64
		for i, id := range ids {
			var nextHash uint64
			if i+1 < len(ids) {
				nextHash = t.wordTypes[ids[i+1]].hash
			}
			t.contextFeatures = m.appendContextFeatures(t.contextFeatures, previousHash, t.wordTypes[id].hash, nextHash)
			previousHash = t.wordTypes[id].hash
		}
		for start := data.Starts[s]; start < data.Starts[s+1]; start += maxSegmentLength {
			t.segments = append(t.segments, segment{start, min(start+maxSegmentLength, data.Starts[s+1])})
		}
	}
	m.index.insertUnknown = false
	return t
}

// countFeatureTags returns the features × tags co-occurrence counts.
func (t *trainingSet) countFeatureTags(featureCount int) sparse.CountMatrix {
	pairCount := len(t.contextFeatures)
	for id, count := range t.Words.Counts {
		pairCount += len(t.wordTypes[id].features) * int(count)
	}
	features := make([]int32, 0, pairCount)
	tags := make([]int32, 0, pairCount)
	for i, tag := range t.TagIDs {
		features = t.appendFeatures(features, i)
		for len(tags) < len(features) {
			tags = append(tags, tag)
		}
	}
	counts, _ := sparse.CountPairs(features, tags, featureCount, t.Tags.Len())
	return counts
}

// initialiseWeights indexes the features of data, allocates zero weights for them,
// and returns the training set.
func (m *model) initialiseWeights(data *dataset.Indexed) *trainingSet {
	t := m.indexFeatures(data)
	featureTags := t.countFeatureTags(len(m.index.keys))
	subtags := decomposeTags(data.Tags.Items)
	// With a single subtag, the topic bias would add the same score to every tag.
	if useTopic.In(m.Settings) && slices.Max(subtags.Columns) > 0 {
		m.topicIndex.keys = collectTopicKeys(data.Words)
	}
	m.topicIndex.rebuildSlots()
	w, weightCount := newWeights(subtags, featureTags, len(m.topicIndex.keys))
	w.setValues(make([]float32, weightCount))
	m.weights = w
	return t
}

// trainModel runs SGD with one segment per update, and averages the weights at the
// ends of the epochs after burn-in.
func trainModel(ctx context.Context, t *tagger.Training) (tagger.Tagger, error) {
	m := newModel(t.Header())
	data := m.initialiseWeights(t.Data)
	o := newOptimiser(m, data)
	epochCount := epochs.In(t.Settings)
	initialRate := learningRate.In(t.Settings)
	segmentCount := len(data.segments)
	average := make([]float32, len(m.values))
	var updateCount, averagedEpochs int
	for epoch := range epochCount {
		rng := random.New(t.Seed, "pruned crf", epoch)
		for _, i := range rng.Perm(segmentCount) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			s := data.segments[i]
			o.rate = float32(initialRate / (1 + float64(updateCount)/float64(segmentCount)))
			o.loadSegment(s, rng)
			o.updateWeights(data.TagIDs[s.start:s.end])
			updateCount++
			if updateCount%256 == 0 || updateCount%segmentCount == 0 {
				t.Progress(float64(updateCount) / float64(epochCount*segmentCount))
			}
		}
		if float64(epoch) >= burnInFraction*float64(epochCount) {
			kernel.Add(average, m.values)
			averagedEpochs++
		}
	}
	kernel.Scale(average, 1/float32(averagedEpochs))
	m.setValues(average)
	m.quantiseValues()
	return m, nil
}
