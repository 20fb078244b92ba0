package crf

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/features"
	"github.com/tagbench/tagbench/internal/sparse"
)

// maxSegmentLength is the maximum token count of a training segment; longer sentences are split. It bounds
// batch size and memory for text without sentence boundaries.
const maxSegmentLength = 256

// trainingSet holds the training data and its precomputed attributes.
type trainingSet struct {
	*dataset.Indexed
	extractor      *features.Extractor
	wordAttributes sparse.Ragged // Indexed by word ID.
	formIDs        []int32       // Indexed by token.
	segments       []segment
}

// segment is the token range [start, end): a sentence or part of a long sentence.
type segment struct{ start, end int32 }

func (s segment) len() int { return int(s.end - s.start) }

func newTrainingSet(data *dataset.Indexed, extractor *features.Extractor) *trainingSet {
	t := &trainingSet{Indexed: data, extractor: extractor, formIDs: make([]int32, len(data.WordIDs))}
	t.wordAttributes.Reset()
	wordFormIDs := make([]int32, data.Words.Len())
	for id, word := range data.Words.Items {
		wordFormIDs[id] = extractor.FormID(word)
		t.wordAttributes.Values = extractor.AppendWordAttributes(t.wordAttributes.Values, word)
		t.wordAttributes.EndRow()
	}
	for token, word := range data.WordIDs {
		t.formIDs[token] = wordFormIDs[word]
	}
	for i, end := range data.Starts[1:] {
		for start := data.Starts[i]; start < end; start += maxSegmentLength {
			t.segments = append(t.segments, segment{start, min(start+maxSegmentLength, end)})
		}
	}
	return t
}

// appendAttributes appends the attributes of token i of s.
func (t *trainingSet) appendAttributes(dst []int32, s segment, i int) []int32 {
	dst = append(dst, t.wordAttributes.Row(int(t.WordIDs[int(s.start)+i]))...)
	return t.extractor.AppendWindowAttributes(dst, t.formIDs[s.start:s.end], i)
}

// appendPreviousTag appends the tag of token i-1 of s, unless i is 0.
func (t *trainingSet) appendPreviousTag(dst []int32, s segment, i int) []int32 {
	if i == 0 {
		return dst
	}
	return append(dst, t.TagIDs[int(s.start)+i-1])
}

// collectSeenTags returns the tags that co-occur with each attribute and the tags
// that follow each tag. Every row is sorted.
func (t *trainingSet) collectSeenTags() (attributeTags, bigrams sparse.Ragged) {
	segmentIndices := make([]int32, len(t.TagIDs))
	tokensByTag := sparse.GroupByRow(t.Tags.Len(), func(yield func(tag, token int32) bool) {
		for index, s := range t.segments {
			for token := s.start; token < s.end; token++ {
				segmentIndices[token] = int32(index)
				yield(t.TagIDs[token], token)
			}
		}
	})
	// groupTags returns, for each key, the distinct tags of the tokens with that key.
	groupTags := func(keyCount int, appendKeys func(dst []int32, s segment, i int) []int32) sparse.Ragged {
		return sparse.GroupByRow(keyCount, func(yield func(key, tag int32) bool) {
			nextTag := make([]int32, keyCount) // The last tag yielded for each key, plus 1.
			var keys []int32
			for _, token := range tokensByTag.Values {
				s := t.segments[segmentIndices[token]]
				tag := t.TagIDs[token]
				keys = appendKeys(keys[:0], s, int(token-s.start))
				for _, key := range keys {
					if nextTag[key] <= tag {
						nextTag[key] = tag + 1
						yield(key, tag)
					}
				}
			}
		})
	}
	return groupTags(t.extractor.Len(), t.appendAttributes), groupTags(t.Tags.Len(), t.appendPreviousTag)
}

// makeBatches shuffles the segments into batches, bucketed by length so that few
// SIMD lanes are idle. Each batch is sorted by descending length.
func (t *trainingSet) makeBatches(rng *rand.Rand) [][]segment {
	const bucketSize = 32 * laneCount
	segments := slices.Clone(t.segments)
	rng.Shuffle(len(segments), func(i, j int) { segments[i], segments[j] = segments[j], segments[i] })
	for bucket := range slices.Chunk(segments, bucketSize) {
		slices.SortStableFunc(bucket, func(a, b segment) int { return cmp.Compare(b.len(), a.len()) })
	}
	batches := slices.Collect(slices.Chunk(segments, laneCount))
	rng.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	return batches
}
