package pruned

import (
	"math/bits"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
)

// A feature is assigned a dense row if the row has at most this many columns per occurrence
// of the feature. Otherwise it has weights only for the tags that it co-occurs with
// and their subtags, so memory scales with the corpus size instead of the tagset size.
const (
	maxSubtagColumnsPerOccurrence = 32
	maxTagColumnsPerOccurrence    = 8
)

// The tag dictionaries. Each has one weight, which is added to the score of every
// tag in the word's entry.
const (
	trainingDictionary = iota // The training tags of a frequent word.
	lexiconDictionary         // The lexicon tags of a word.
	dictionaryCount
)

// weights holds all parameters. Every weight matrix and slice is a view of values.
type weights struct {
	tagStructure
	featureTags sparse.CountMatrix // The features × tags counts, which determine layouts.
	values      []float32
	// encodedBlocks is the input that ensureDecoded decodes. It is nil unless the model was loaded.
	encodedBlocks []encodedBlock

	// layouts is indexed by feature, with a final sentinel element.
	layouts                   []featureLayout
	subtagWeights, tagWeights kernel.Matrix
	sparseWeights             []float32
	sparseColumns             []int32
	dictionaryWeights         []float32
	// subtagTransitions scores subtags given the previous tag. It has one row per
	// column of a score vector, and one extra row for boundaryTag.
	subtagTransitions kernel.Matrix
	// topicWeights is the topic features × subtags weight matrix.
	topicWeights kernel.Matrix
	// hashedTransitions holds the other transition weights; see history.
	hashedTransitions []float32
}

// featureLayout locates the weights of a feature. A row index is -1 if the feature has no such dense row.
type featureLayout struct{ subtagRow, tagRow, sparseOffset int32 }

// newWeights computes the layout. The caller must pass weightCount values to setValues.
func newWeights(subtags, featureTags sparse.CountMatrix, topicFeatureCount int) (w *weights, weightCount int) {
	featureCount := featureTags.RowCount()
	w = &weights{
		tagStructure:  newTagStructure(subtags),
		featureTags:   featureTags,
		layouts:       make([]featureLayout, 0, featureCount+1),
		sparseColumns: make([]int32, 0, featureTags.Len()+subtags.Len()*featureCount/subtags.RowCount()),
	}
	subtagColumns := w.subtagColumnCount
	tagColumns := w.columnCount - subtagColumns
	w.subtagWeights = kernel.Matrix{Cols: subtagColumns, Stride: subtagColumns}
	w.tagWeights = kernel.Matrix{Cols: tagColumns, Stride: tagColumns}
	w.subtagTransitions = kernel.Matrix{Rows: w.columnCount + 1, Cols: subtagColumns, Stride: subtagColumns}
	w.topicWeights = kernel.Matrix{Rows: topicFeatureCount, Cols: subtagColumns, Stride: subtagColumns}
	nextFeature := make([]int32, subtagColumns) // The last feature with a sparse weight for each subtag, plus 1.
	for feature := range int32(featureCount) {
		tags, _ := featureTags.Row(feature)
		layout := featureLayout{-1, -1, int32(len(w.sparseColumns))}
		occurrences := w.countOccurrences(feature)
		switch {
		case w.isAtomic():
		case occurrences > 1 && occurrences*maxSubtagColumnsPerOccurrence >= subtagColumns:
			layout.subtagRow = int32(w.subtagWeights.Rows)
			w.subtagWeights.Rows++
		default:
			for _, tag := range tags {
				for _, subtag := range w.getSubtags(tag) {
					if nextFeature[subtag] <= feature {
						nextFeature[subtag] = feature + 1
						w.sparseColumns = append(w.sparseColumns, subtag)
					}
				}
			}
		}
		if occurrences*maxTagColumnsPerOccurrence >= tagColumns {
			layout.tagRow = int32(w.tagWeights.Rows)
			w.tagWeights.Rows++
		} else {
			for _, tag := range tags {
				w.sparseColumns = append(w.sparseColumns, w.getTagColumn(tag))
			}
		}
		w.layouts = append(w.layouts, layout)
	}
	w.layouts = append(w.layouts, featureLayout{sparseOffset: int32(len(w.sparseColumns))})
	weightCount = len(w.sparseColumns) + dictionaryCount + w.computeHashTableSize()
	for _, m := range w.listMatrices() {
		weightCount += m.Rows * m.Cols
	}
	return w, weightCount
}

// countOccurrences returns the frequency of feature in the training data.
func (w *weights) countOccurrences(feature int32) (total int) {
	_, counts := w.featureTags.Row(feature)
	for _, count := range counts {
		total += int(count)
	}
	return total
}

// listMatrices returns the dense matrices in storage order.
func (w *weights) listMatrices() []*kernel.Matrix {
	return []*kernel.Matrix{&w.subtagWeights, &w.tagWeights, &w.subtagTransitions, &w.topicWeights}
}

// computeHashTableSize returns the length of hashedTransitions: a power of two
// that grows with the corpus size and the tagset size.
func (w *weights) computeHashTableSize() int {
	return 1 << min(bits.Len(uint(2*w.featureTags.Len())), 2+3*bits.Len(uint(w.boundaryTag)))
}

// setValues makes values the backing array of every view.
func (w *weights) setValues(values []float32) {
	w.values = values
	for _, m := range w.listMatrices() {
		m.Data, values = values[:m.Rows*m.Cols], values[m.Rows*m.Cols:]
	}
	w.sparseWeights, values = values[:len(w.sparseColumns)], values[len(w.sparseColumns):]
	w.dictionaryWeights, w.hashedTransitions = values[:dictionaryCount], values[dictionaryCount:]
}

// history is a hash of the previous tags, used as a row offset in hashedTransitions.
// A row has the columns of a score vector, wraps around, and can overlap other rows.
type history uint32

// The history templates.
const (
	previousTag = iota
	previousPOS
	previousTagBigram
	previousPOSBigram
)

func hashHistory(template uint64, first, second int32) history {
	return history(combineHash(template, uint64(first)<<32|uint64(second)))
}

// getHashedWeight returns a pointer to the transition weight of column given h.
func (w *weights) getHashedWeight(h history, column int32) *float32 {
	return &w.hashedTransitions[(int(h)+int(column))&(len(w.hashedTransitions)-1)]
}

// appendTransitionRows appends the rows of subtagTransitions that apply when the previous tag is tag.
func (w *weights) appendTransitionRows(rows []int32, tag int32) []int32 {
	return append(append(rows, w.getSubtags(tag)...), w.getTagColumn(tag))
}
