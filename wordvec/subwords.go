package wordvec

import (
	"unicode/utf8"

	"github.com/tagbench/tagbench/internal/sparse"
)

const bucketCount = 2_000_000

// appendBuckets appends the hash bucket of each n-gram of "<word>" with minLength to
// maxLength characters. The hash is fastText's: FNV-1a over sign-extended bytes.
func appendBuckets(dst []int32, word string, minLength, maxLength int) []int32 {
	if word == endToken {
		return dst
	}
	marked := "<" + word + ">"
	for start := range marked {
		hash := uint32(2166136261)
		end := start
		for n := 1; n <= maxLength && end < len(marked); n++ {
			for first := end; end < len(marked) && (end == first || !utf8.RuneStart(marked[end])); end++ {
				hash = (hash ^ uint32(int8(marked[end]))) * 16777619
			}
			isMarkerOnly := n == 1 && (start == 0 || end == len(marked))
			if n >= minLength && !isMarkerOnly {
				dst = append(dst, int32(hash%bucketCount))
			}
		}
	}
	return dst
}

// subwordIndex maps each word to its input rows.
//
// Most buckets occur in at most one word. The row of such a bucket would receive the same
// updates as the word's row, so the word's row stores their sum.
type subwordIndex struct {
	// sharedRows lists, for each word, its rows in model.subwordInput.
	sharedRows     sparse.Ragged
	sharedRowCount int
	// summedRowCounts is, for each word, the number of rows summed in model.wordInput.
	summedRowCounts []int32
}

func indexSubwords(words []string, minLength, maxLength int) *subwordIndex {
	var buckets sparse.Ragged
	buckets.Reset()
	for _, word := range words {
		buckets.Values = appendBuckets(buckets.Values, word, minLength, maxLength)
		buckets.EndRow()
	}
	// table[bucket] is its occurrence count, or ^row once a shared row is assigned.
	table := make([]int32, bucketCount)
	for _, bucket := range buckets.Values {
		table[bucket]++
	}
	s := &subwordIndex{summedRowCounts: make([]int32, len(words))}
	s.sharedRows.Reset()
	for id := range words {
		s.summedRowCounts[id] = 1
		for _, bucket := range buckets.Row(id) {
			if table[bucket] == 1 {
				s.summedRowCounts[id]++
				continue
			}
			if table[bucket] > 1 {
				table[bucket] = ^int32(s.sharedRowCount)
				s.sharedRowCount++
			}
			s.sharedRows.Values = append(s.sharedRows.Values, ^table[bucket])
		}
		s.sharedRows.EndRow()
	}
	return s
}
