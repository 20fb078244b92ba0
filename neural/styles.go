package neural

import (
	"math"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/internal/tagging"
)

const (
	// offsetLearningRateScale is high so that the offsets fit a style before the context layers do.
	offsetLearningRateScale = 10
	// wordScoreLearningRateScale is low so that P(k) retains high entropy for
	// sentences without evidence of their style.
	wordScoreLearningRateScale = 0.4
	offsetInitRange            = 0.1
	// minPosterior is the style posterior at or below which gradients are skipped, to avoid denormal numbers.
	minPosterior = 1e-6
)

// styleMixture is an output layer with one latent annotation style k per sentence.
// For a sentence of T words w[t] with tag logits z[t],
//
//	P(k) = softmax(bias + Σ wordScores(w[t]) / √T)[k]
//	offset[k][tag] = Σ partOffsets[k][part] over the parts of tag
//	P(tags) = Σₖ P(k) · Πₜ softmax(z[t] + offset[k])[tags[t]]
//
// Corpora merged from several sources often annotate different features. Without the
// mixture, the context layers memorise each sentence's convention. With it, the gold
// tags determine the posterior over k, which supervises the linear classifier P(k).
type styleMixture struct {
	tokenLoss nn.SoftmaxLoss
	tagParts  sparse.Ragged
	// wordScores has one output per style.
	wordScores affixEncoder
	bias       *nn.Parameter
	// partOffsets has one row per style and one column per tag part.
	partOffsets *nn.Parameter
}

func (n *network) newStyleMixture(count int, tokenLoss nn.SoftmaxLoss) *styleMixture {
	m := &styleMixture{
		tokenLoss:   tokenLoss,
		tagParts:    n.tagParts,
		wordScores:  newAffixEncoder(&n.parameters, "styles.embedding", n.affixes, count),
		bias:        n.parameters.Add("styles.bias", nn.ElementwiseKind, 1, count),
		partOffsets: n.parameters.Add("styles.offsets", nn.ElementwiseKind, count, countParts(n.tagParts)),
	}
	m.wordScores.embedding.Weight.LearningRateScale = wordScoreLearningRateScale
	m.partOffsets.LearningRateScale = offsetLearningRateScale
	m.partOffsets.InitRange = offsetInitRange
	return m
}

// splitLongSentences splits sentences into segments of tagging.ComputeSegmentLength tokens,
// each with its own latent style.
func splitLongSentences(c *nn.Context, sentences sparse.Ragged) sparse.Ragged {
	offsets := append(c.AllocInts(len(sentences.Values) + 1)[:0], 0)
	for i := range sentences.Len() {
		sentence := sentences.Row(i)
		for segment := range slices.Chunk(sentence, tagging.ComputeSegmentLength(len(sentence))) {
			offsets = append(offsets, offsets[len(offsets)-1]+int32(len(segment)))
		}
	}
	return sparse.Ragged{Values: sentences.Values, Offsets: offsets}
}

// computeLogits returns the logits of P(k) for each segment. The values of segments index the rows of wordScores.
func (m *styleMixture) computeLogits(c *nn.Context, wordScores nn.Tensor, segments sparse.Ragged) nn.Tensor {
	logits := c.AllocTensor(segments.Len(), wordScores.Cols)
	nn.BroadcastBias(c, logits, m.bias)
	forEachToken := func(visit func(segment, word int, weight float32)) {
		for segment := range segments.Len() {
			words := segments.Row(segment)
			weight := float32(1 / math.Sqrt(float64(len(words))))
			for _, word := range words {
				visit(segment, int(word), weight)
			}
		}
	}
	forEachToken(func(segment, word int, weight float32) {
		kernel.Axpy(logits.Row(segment), weight, wordScores.Row(word))
	})
	c.RecordBackward(func() {
		forEachToken(func(segment, word int, weight float32) {
			kernel.Axpy(wordScores.Grad.Row(word), weight, logits.Grad.Row(segment))
		})
	})
	return logits
}

// computeTagOffsets returns offset[k][tag].
func (m *styleMixture) computeTagOffsets(c *nn.Context) nn.Tensor {
	partOffsets := m.partOffsets.Tensor()
	offsets := c.AllocTensor(partOffsets.Rows, m.tagParts.Len())
	clear(offsets.Data)
	for style := range offsets.Rows {
		tagRow := offsets.Row(style)
		partRow := partOffsets.Row(style)
		for tag := range tagRow {
			for _, part := range m.tagParts.Row(tag) {
				tagRow[tag] += partRow[part]
			}
		}
	}
	c.RecordBackward(func() {
		for style := range offsets.Rows {
			partGrad := partOffsets.Grad.Row(style)
			for tag, grad := range offsets.Grad.Row(style) {
				for _, part := range m.tagParts.Row(tag) {
					partGrad[part] += grad
				}
			}
		}
	})
	return offsets
}

// computeLoss returns −log P(goldTags). With style logits u and the loss L[t][k] of token t under style k,
//
//	v[k] = u[k] − Σₜ L[t][k],  posterior = softmax(v)
//	loss = log Σ exp(u) − log Σ exp(v)
//	du = softmax(u) − posterior,  dL[t][k] = posterior[k]
func (m *styleMixture) computeLoss(c *nn.Context, a activations, goldTags []int32) float64 {
	offsets := m.computeTagOffsets(c)
	count := offsets.Rows
	// Index t·count + k of grads and losses is token t under style k.
	grads := c.AllocMatrix(count*len(goldTags), offsets.Cols)
	losses := c.AllocFloats(count * len(goldTags))
	smoothingGrad := m.tokenLoss.ComputeSmoothingGrad(c, offsets.Cols)
	c.ForEachRow(grads, func(i int) {
		row := grads.Row(i)
		copy(row, a.logits.Row(i/count))
		kernel.Add(row, offsets.Row(i%count))
		losses[i] = m.tokenLoss.ForwardRow(row, row, smoothingGrad, goldTags[i/count])
	})
	total := 0.0
	posterior := c.AllocFloats(count)
	for segment := range a.styleSegments.Len() {
		start := count * int(a.styleSegments.Offsets[segment])
		end := count * int(a.styleSegments.Offsets[segment+1])
		styleLogits := a.styleLogits.Row(segment)
		styleGrad := a.styleLogits.Grad.Row(segment)
		copy(posterior, styleLogits)
		for i := start; i < end; i++ {
			posterior[i%count] -= losses[i]
		}
		priorLogZ := kernel.Softmax(styleGrad, styleLogits)
		posteriorLogZ := kernel.Softmax(posterior, posterior)
		total += float64(priorLogZ - posteriorLogZ)
		kernel.Axpy(styleGrad, -1, posterior)
		for i := start; i < end; i++ {
			if weight := posterior[i%count]; weight > minPosterior {
				kernel.Axpy(a.logits.Grad.Row(i/count), weight, grads.Row(i))
				kernel.Axpy(offsets.Grad.Row(i%count), weight, grads.Row(i))
			}
		}
	}
	return total
}

// computeMarginals replaces z[t] with Σₖ P(k) · softmax(z[t] + offset[k]).
func (m *styleMixture) computeMarginals(c *nn.Context, a activations) {
	offsets := m.computeTagOffsets(c)
	logits := c.AllocFloats(offsets.Cols)
	conditional := c.AllocFloats(offsets.Cols)
	for segment := range a.styleSegments.Len() {
		styleProbabilities := a.styleLogits.Row(segment)
		kernel.Softmax(styleProbabilities, styleProbabilities)
		for token := a.styleSegments.Offsets[segment]; token < a.styleSegments.Offsets[segment+1]; token++ {
			marginals := a.logits.Row(int(token))
			copy(logits, marginals)
			clear(marginals)
			for style, probability := range styleProbabilities {
				copy(conditional, logits)
				kernel.Add(conditional, offsets.Row(style))
				kernel.Softmax(conditional, conditional)
				kernel.Axpy(marginals, probability, conditional)
			}
		}
	}
}
