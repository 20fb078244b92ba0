package wordvec

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/unlabelled"
	"github.com/tagbench/tagbench/tagger"
)

const (
	// maxBatchTokens is the batch size before subsampling. It is reduced for a short
	// text, so that an epoch has about minBatchCount batches.
	maxBatchTokens = 8192
	minBatchCount  = 256
	// A batch consists of randomly chosen segments of about segmentTokens tokens.
	segmentTokens = 512
)

// sampler generates training examples as fastText does. With f the relative
// frequency of a word and t the subsampling threshold,
//
//	P(token is retained) = min(1, √(t/f) + t/f)
//	P(negative sample)   ∝ √f
//
// and the context radius of each token is uniform in [1, maxRadius].
type sampler struct {
	// segments end at sentence boundaries, except within very long sentences.
	segments                 [][]int32
	segmentsPerBatch         int
	endTokenID               int32
	retainThresholds         []uint32 // P(token is retained) times 2³², indexed by word ID.
	negativeTable            aliasTable
	maxRadius, negativeCount int
	seed                     uint64
}

func newSampler(text *unlabelled.Text, settings tagger.Settings, seed uint64) *sampler {
	s := &sampler{
		endTokenID:    int32(slices.Index(text.Words, endToken)),
		maxRadius:     windowRadius.In(settings),
		negativeCount: negativeCount.In(settings),
		seed:          seed,
	}
	// With fewer than min-count sentences, endToken has no ID. -1 would match RareID.
	if s.endTokenID < 0 {
		s.endTokenID = math.MaxInt32
	}
	threshold := subsamplingThreshold.In(settings) * float64(text.TokenCount)
	weights := make([]float64, len(text.Words))
	for id, count := range text.Counts {
		ratio := threshold / float64(count)
		s.retainThresholds = append(s.retainThresholds, uint32(min(math.Sqrt(ratio)+ratio, 1)*math.MaxUint32))
		weights[id] = math.Sqrt(float64(count))
	}
	s.negativeTable = newAliasTable(weights)
	batchTokens := min(max(text.TokenCount/minBatchCount, 1), maxBatchTokens)
	s.segmentsPerBatch = max(batchTokens/segmentTokens, 1)
	minSegmentLength := batchTokens / s.segmentsPerBatch
	for _, tokens := range text.Chunks {
		for len(tokens) > 0 {
			end := min(minSegmentLength, len(tokens))
			for end < len(tokens) && end < 2*segmentTokens && tokens[end-1] != s.endTokenID {
				end++
			}
			s.segments = append(s.segments, tokens[:end])
			tokens = tokens[end:]
		}
	}
	return s
}

func (s *sampler) batchCount() int { return (len(s.segments)-1)/s.segmentsPerBatch + 1 }

func (s *sampler) shuffleSegments(epoch int) {
	random.New(s.seed, "passages", epoch).Shuffle(len(s.segments), func(i, j int) {
		s.segments[i], s.segments[j] = s.segments[j], s.segments[i]
	})
}

// batch holds the examples of one update, grouped by each kind of weight row. An
// example is 2·index + label, with label 1 for a context word and 0 for a negative sample.
type batch struct {
	// byCentre is keyed by centre word. Its examples index output rows.
	byCentre keyedRows
	// byOutput is keyed by output row. Its examples index rows of byCentre.
	byOutput keyedRows
	// bySubword is keyed by shared subword row. Its values index rows of byCentre.
	bySubword keyedRows

	// Scratch buffers. tokens contains one row per position, with the word ID as its
	// value and the sentence index as its key. positions is its inverted index.
	tokens, positions, centreSubwords keyedRows
	cursors                           []int32
}

// sampleBatch fills b with the examples of batch number index in epoch.
func (s *sampler) sampleBatch(b *batch, subwords *subwordIndex, epoch, index int) {
	rng := wyrand(random.New(s.seed, "examples", epoch, index).Uint64())
	b.tokens.clearRows()
	sentence := int32(0)
	for _, segment := range s.segments[index*s.segmentsPerBatch : min((index+1)*s.segmentsPerBatch, len(s.segments))] {
		for _, word := range segment {
			if word != unlabelled.RareID && uint32(rng.nextUint64()) <= s.retainThresholds[word] {
				b.tokens.Values = append(b.tokens.Values, word)
				b.tokens.endKeyedRow(sentence)
			}
			if word == s.endTokenID {
				sentence++
			}
		}
		sentence++
	}
	wordCount := len(s.retainThresholds)
	b.cursors = resizeSlice(b.cursors, max(wordCount, subwords.sharedRowCount))
	b.positions.buildInvertedIndex(&b.tokens.Ragged, 0, b.cursors[:wordCount])
	b.byCentre.clearRows()
	b.centreSubwords.clearRows()
	for i, centre := range b.positions.keys {
		for _, position := range b.positions.Row(i) {
			b.byCentre.Values = s.appendExamples(b.byCentre.Values, &b.tokens, int(position), &rng)
		}
		b.byCentre.endKeyedRow(centre)
		b.centreSubwords.Values = append(b.centreSubwords.Values, subwords.sharedRows.Row(int(centre))...)
		b.centreSubwords.endKeyedRow(centre)
	}
	b.byOutput.buildInvertedIndex(&b.byCentre.Ragged, 1, b.cursors[:wordCount])
	b.bySubword.buildInvertedIndex(&b.centreSubwords.Ragged, 0, b.cursors[:subwords.sharedRowCount])
}

// appendExamples appends each context word of position, followed by its negative samples.
func (s *sampler) appendExamples(examples []int32, tokens *keyedRows, position int, rng *wyrand) []int32 {
	high, _ := bits.Mul64(rng.nextUint64(), uint64(s.maxRadius))
	radius := int(high) + 1
	for other := max(position-radius, 0); other < min(position+radius+1, len(tokens.Values)); other++ {
		if other == position || tokens.keys[other] != tokens.keys[position] {
			continue
		}
		context := tokens.Values[other]
		examples = append(examples, 2*context+1)
		for sampled := 0; sampled < s.negativeCount; {
			negative := s.negativeTable.sampleIndex(rng.nextUint64())
			if negative != context || len(s.negativeTable) == 1 {
				examples = append(examples, 2*negative)
				sampled++
			}
		}
	}
	return examples
}

// wyrand is a pseudorandom number generator. Unlike rand.Rand it is inlined, which
// is significant at about 40 calls per token.
type wyrand uint64

func (w *wyrand) nextUint64() uint64 {
	*w += 0xa0761d6478bd642f
	high, low := bits.Mul64(uint64(*w), uint64(*w)^0xe7037ed1a0b428db)
	return high ^ low
}
