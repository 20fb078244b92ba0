package crf

import (
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
)

// gradient computes the gradient of the loss of one batch. For every weight it is
// the expected count of its feature under the model minus the observed count:
//
//	∂loss/∂emission(attribute, y) = Σ_{i with attribute} marginal_i(y) − [gold_i = y]
//	∂loss/∂transition(x, y)       = Σ_i marginal_i(x, y) − [gold_{i−1} = x, gold_i = y]
type gradient struct {
	model    *model
	data     *trainingSet
	matrices *transitionMatrices
	lattice  *lattice
	margin   float32

	// The gradients of the model fields with the same names.
	transitions   []float32
	lexiconWeight [1]float32

	// Each attribute in activeAttributes has a linked list in occurrences, whose
	// head is lastOccurrence[attribute]. Index 0 terminates a list.
	activeAttributes, lastOccurrence []int32
	occurrences                      []occurrence

	// Scratch buffers.
	lengths                 []int
	attributes, offsets     []int32
	bigramSums, rowGradient []float32
}

// occurrence records one occurrence of an attribute at a token.
type occurrence struct {
	offset   int32 // The offset of the token's row in the lattice.
	previous int32 // The index of the attribute's previous occurrence.
}

func newGradient(m *model, data *trainingSet, margin float32) *gradient {
	matrices := newTransitionMatrices(m.bigrams, m.transitions)
	return &gradient{
		model:          m,
		data:           data,
		matrices:       matrices,
		lattice:        newLattice(len(m.tags)),
		margin:         margin,
		transitions:    make([]float32, len(m.transitions)),
		lastOccurrence: make([]int32, m.extractor.Len()),
		bigramSums:     make([]float32, len(matrices.backward.Values)),
		rowGradient:    make([]float32, m.emissions.stride),
	}
}

// computeBatch computes the gradient for batch at the current weights. It stores the
// residuals, marginal_i(y) − [gold_i = y], in g.lattice.marginals.
func (g *gradient) computeBatch(batch []segment) {
	m := g.model
	l := g.lattice
	g.scoreBatch(batch)
	g.matrices.setWeights(m.transitions)
	clear(g.bigramSums)
	l.computeMarginals(g.matrices, g.bigramSums)

	for bigram, index := range g.matrices.backwardIndices {
		g.transitions[bigram] = g.bigramSums[index] * g.matrices.potentials[bigram]
	}
	for lane, s := range batch {
		tags := g.data.TagIDs[s.start:s.end]
		for i, tag := range tags {
			l.getRow(l.marginals, lane, i)[tag]--
			if i > 0 {
				previous := int(tags[i-1])
				k, _ := slices.BinarySearch(m.bigrams.Row(previous), tag)
				g.transitions[int(m.bigrams.Offsets[previous])+k]--
			}
		}
	}
	g.lexiconWeight[0] = 0
	for tag := range m.lexiconTagCount {
		for o := g.lastOccurrence[tag]; o != 0; o = g.occurrences[o].previous {
			g.lexiconWeight[0] += l.marginals[g.occurrences[o].offset+tag]
		}
	}
}

// scoreBatch writes the emission scores of batch to the lattice, and records the
// occurrences of each attribute.
func (g *gradient) scoreBatch(batch []segment) {
	for _, attribute := range g.activeAttributes {
		g.lastOccurrence[attribute] = 0
	}
	g.activeAttributes = g.activeAttributes[:0]
	g.occurrences = append(g.occurrences[:0], occurrence{})
	g.lengths = g.lengths[:0]
	for _, s := range batch {
		g.lengths = append(g.lengths, s.len())
	}
	l := g.lattice
	l.allocateScores(g.lengths)
	for lane, s := range batch {
		for i := range s.len() {
			g.attributes = g.data.appendAttributes(g.attributes[:0], s, i)
			offset := int32(l.getRowOffset(lane, i))
			for _, attribute := range g.attributes {
				previous := g.lastOccurrence[attribute]
				if previous == 0 {
					g.activeAttributes = append(g.activeAttributes, attribute)
				}
				g.lastOccurrence[attribute] = int32(len(g.occurrences))
				g.occurrences = append(g.occurrences, occurrence{offset, previous})
			}
			scores := l.getRow(l.scores, lane, i)
			scores[g.data.TagIDs[int(s.start)+i]] = -g.margin
			g.model.addAttributeScores(scores, g.attributes)
		}
	}
}

// iterateEmissionGradients yields the weight row of each active attribute and its
// gradient, which is valid until the next iteration.
func (g *gradient) iterateEmissionGradients(yield func(weightRow, []float32) bool) {
	table := g.model.emissions
	residuals := g.lattice.marginals
	for _, attribute := range g.activeAttributes {
		offsets := g.offsets[:0]
		for o := g.lastOccurrence[attribute]; o != 0; o = g.occurrences[o].previous {
			offsets = append(offsets, g.occurrences[o].offset)
		}
		g.offsets = offsets
		row := table.rows[attribute]
		sum := g.rowGradient
		switch {
		case !row.isDense():
			tags, _ := table.getSparseRow(row)
			sum = sum[:len(tags)]
			for i, tag := range tags {
				var total float32
				for _, offset := range offsets {
					total += residuals[offset+tag]
				}
				sum[i] = total
			}
		case len(offsets) == 1:
			sum = residuals[offsets[0]:][:table.stride]
		default:
			clear(sum)
			kernel.AddRows(sum, residuals, offsets)
		}
		if !yield(row, sum) {
			return
		}
	}
}
