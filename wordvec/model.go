package wordvec

import (
	"context"
	"fmt"
	"math"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/tagger"
)

const (
	// maxAlignment limits the update of a shared subword; see updateSubword.
	maxAlignment = 4
	// rowsPerTask is the granularity of parallel loops.
	rowsPerTask = 64
	// maxMagnitude is the absolute vector value at which training is considered
	// to have diverged. Converged values are below 10.
	maxMagnitude = 100
)

// model is skip-gram with negative sampling. For a centre word w, a context word c
// and negative samples n, training maximises
//
//	log σ(hidden(w)·output[c]) + Σ_n log σ(−hidden(w)·output[n])
//
// where hidden(w), the word vector, is the mean of the input rows of w and its subwords.
type model struct {
	subwords                        *subwordIndex
	wordInput, subwordInput, output kernel.Matrix
	// The hidden vector of each centre word in the batch, its update, and |update|².
	hidden, updates kernel.Matrix
	squaredNorms    []float32
	workerBuffers   [][]float32
	threads         int
}

func newModel(words []string, settings tagger.Settings, seed uint64, threads int) *model {
	subwords := indexSubwords(words, minNGramLength.In(settings), maxNGramLength.In(settings))
	dim := dimension.In(settings)
	columnCount := (dim + kernel.RowAlignment - 1) / kernel.RowAlignment * kernel.RowAlignment
	m := &model{
		subwords:     subwords,
		wordInput:    kernel.NewMatrix(len(words), columnCount),
		subwordInput: kernel.NewMatrix(subwords.sharedRowCount, columnCount),
		output:       kernel.NewMatrix(len(words), columnCount),
		hidden:       kernel.NewMatrix(0, columnCount),
		updates:      kernel.NewMatrix(0, columnCount),
		threads:      threads,
	}
	for range threads {
		// The extra capacity prevents false sharing.
		m.workerBuffers = append(m.workerBuffers, make([]float32, columnCount, columnCount+32))
	}
	baseState := random.New(seed, "weights").Uint64()
	initialiseRow := func(row []float32, index int, summedRowCount int32) {
		rng := wyrand(baseState) + wyrand(index)<<32
		// Uniform, with the variance of a sum of summedRowCount values uniform in ±1/dim.
		limit := float32(math.Sqrt(float64(summedRowCount)) / float64(dim))
		for i := range row[:dim] {
			row[i] = float32(int32(rng.nextUint64())) / (1 << 31) * limit
		}
	}
	m.forEachRow(m.wordInput.Rows, func(_, i int) { initialiseRow(m.wordInput.Row(i), i, subwords.summedRowCounts[i]) })
	m.forEachRow(m.subwordInput.Rows, func(_, i int) { initialiseRow(m.subwordInput.Row(i), m.wordInput.Rows+i, 1) })
	return m
}

// forEachRow calls work for each i in [0, rowCount), in parallel.
func (m *model) forEachRow(rowCount int, work func(worker, i int)) {
	parallel.For(m.threads, (rowCount+rowsPerTask-1)/rowsPerTask, func(worker, task int) {
		for i := task * rowsPerTask; i < min((task+1)*rowsPerTask, rowCount); i++ {
			work(worker, i)
		}
	})
}

// computeHidden writes hidden(word) to dst.
func (m *model) computeHidden(dst []float32, word int) {
	rows := m.subwords.sharedRows.Row(word)
	scale := 1 / float32(len(rows)+int(m.subwords.summedRowCounts[word]))
	clear(dst)
	kernel.AxpyRows(dst, m.subwordInput, rows, scale)
	kernel.Axpy(dst, scale, m.wordInput.Row(word))
}

func (m *model) runEpochs(ctx context.Context, s *sampler, settings tagger.Settings, progress func(float64)) error {
	epochCount := epochs.In(settings)
	initialRate := learningRate.In(settings)
	batchCount := s.batchCount()
	// Batches are sampled in parallel, one per thread, and then trained on sequentially.
	batches := make([]batch, min(m.threads, 16))
	for epoch := range epochCount {
		s.shuffleSegments(epoch)
		for first := 0; first < batchCount; first += len(batches) {
			sampledCount := min(len(batches), batchCount-first)
			parallel.For(m.threads, sampledCount, func(_, i int) {
				s.sampleBatch(&batches[i], m.subwords, epoch, first+i)
			})
			for i := range sampledCount {
				if err := ctx.Err(); err != nil {
					return err
				}
				fraction := float64(epoch*batchCount+first+i) / float64(epochCount*batchCount)
				m.trainBatch(&batches[i], float32(initialRate*(1-fraction)))
				if progress != nil {
					progress(fraction)
				}
			}
		}
	}
	return nil
}

// trainBatch performs block coordinate ascent. It runs SGD on each centre word with
// the output rows fixed, and then on each output row with the hidden vectors fixed.
// Updates within a row are sequential, so they never use stale weights, even for a frequent word.
func (m *model) trainBatch(b *batch, rate float32) {
	centreCount := len(b.byCentre.keys)
	for _, scratch := range []*kernel.Matrix{&m.hidden, &m.updates} {
		scratch.Rows = centreCount
		scratch.Data = resizeSlice(scratch.Data, centreCount*scratch.Stride)
	}
	m.squaredNorms = resizeSlice(m.squaredNorms, centreCount)
	m.forEachRow(centreCount, func(_, i int) {
		word := int(b.byCentre.keys[i])
		hidden := m.hidden.Row(i)
		update := m.updates.Row(i)
		m.computeHidden(hidden, word)
		copy(update, hidden)
		kernel.ApplyNegativeSamplingStep(update, m.output, b.byCentre.Row(i), rate)
		kernel.Axpy(update, -1, hidden)
		m.squaredNorms[i] = kernel.Dot(update, update)
		// As in fastText, each input row receives the full update, not divided by the row count.
		kernel.Axpy(m.wordInput.Row(word), float32(m.subwords.summedRowCounts[word]), update)
	})
	outputCount := len(b.byOutput.keys)
	m.forEachRow(outputCount+len(b.bySubword.keys), func(worker, i int) {
		if i < outputCount {
			kernel.ApplyNegativeSamplingStep(m.output.Row(int(b.byOutput.keys[i])), m.hidden, b.byOutput.Row(i), rate)
		} else {
			i -= outputCount
			m.updateSubword(int(b.bySubword.keys[i]), b.bySubword.Row(i), m.workerBuffers[worker])
		}
	})
}

// updateSubword adds the updates of centres, the centre words that contain a shared
// subword, to its row. sum is a scratch buffer.
//
// The updates were computed independently, so if they are correlated their sum
// overshoots and training diverges. The sum is therefore scaled by
//
//	min(1, maxAlignment / alignment), where alignment = |Σ update|² / Σ |update|².
//
// alignment is about 1 for uncorrelated updates and len(centres) for identical ones.
func (m *model) updateSubword(row int, centres []int32, sum []float32) {
	if len(centres) <= maxAlignment {
		kernel.AxpyRows(m.subwordInput.Row(row), m.updates, centres, 1)
		return
	}
	clear(sum)
	kernel.AxpyRows(sum, m.updates, centres, 1)
	var maxSquaredNorm float32
	for _, i := range centres {
		maxSquaredNorm += maxAlignment * m.squaredNorms[i]
	}
	scale := float32(1)
	if squaredNorm := kernel.Dot(sum, sum); squaredNorm > maxSquaredNorm {
		scale = maxSquaredNorm / squaredNorm
	}
	kernel.Axpy(m.subwordInput.Row(row), scale, sum)
}

// exportVectors returns the vector of every word. It overwrites m.output.
func (m *model) exportVectors(words []string, dim int) (*tagger.Vectors, error) {
	m.forEachRow(len(words), func(_, word int) { m.computeHidden(m.output.Row(word), word) })
	values := m.output.Data[:len(words)*dim]
	for word := range words {
		copy(values[word*dim:][:dim], m.output.Row(word))
	}
	for _, value := range values {
		if inRange := -maxMagnitude < value && value < maxMagnitude; !inRange { // NaN is out of range.
			return nil, fmt.Errorf("training diverged: got vector value %g, expected a magnitude below %d; "+
				"decrease option rate",
				value, maxMagnitude)
		}
	}
	return &tagger.Vectors{Words: dataset.NewVocabulary(words), Dim: dim, Values: values}, nil
}
