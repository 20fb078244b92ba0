package pruned

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/tagger"
)

// quantisationStep is the precision of trained weights. Most fit in a one-byte varint.
const quantisationStep = 1.0 / 128

// weightsPerBlock is the number of float32 values in a 4 KiB memory page.
const weightsPerBlock = 1024

// encodedBlock holds quantised weights as varints. Blocks are decoded lazily,
// because decoding all of them takes longer than tagging a short text.
type encodedBlock struct {
	varints    []byte
	decodeOnce sync.Once
}

// quantiseValues rounds the weights to the precision of the model file.
func (w *weights) quantiseValues() {
	for i, value := range w.values {
		w.values[i] = float32(math.RoundToEven(float64(value/quantisationStep))) * quantisationStep
	}
}

func (w *weights) encodeWeights(e *tagger.Encoder) {
	w.subtags.Encode(e)
	w.featureTags.Encode(e)
	w.ensureDecoded(w.values)
	varints := make([]byte, 0, len(w.values))
	for _, value := range w.values {
		varints = binary.AppendVarint(varints, int64(value/quantisationStep))
	}
	e.Bytes(varints)
}

func decodeWeights(d *tagger.Decoder, featureCount, topicFeatureCount, tagCount int) *weights {
	subtags := sparse.DecodeCountMatrix(d, tagCount, maxSubtagCount, 1)
	featureTags := sparse.DecodeCountMatrix(d, featureCount, tagCount, 1)
	varints := d.Bytes()
	if d.Err() != nil {
		return nil
	}
	w, weightCount := newWeights(subtags, featureTags, topicFeatureCount)
	hasEmptyGroup := slices.ContainsFunc(w.posGroups, func(g posGroup) bool { return g.members == nil })
	if !d.Require(weightCount <= len(varints) && !hasEmptyGroup) {
		return nil
	}
	w.encodedBlocks = make([]encodedBlock, (weightCount+weightsPerBlock-1)/weightsPerBlock)
	for i := range w.encodedBlocks {
		length := countVarintBytes(varints, min(weightsPerBlock, weightCount-i*weightsPerBlock))
		if !d.Require(length > 0) {
			return nil
		}
		w.encodedBlocks[i].varints, varints = varints[:length], varints[length:]
	}
	w.setValues(make([]float32, weightCount))
	// Transition and dictionary weights are read without calling ensureDecoded.
	for _, view := range [][]float32{w.subtagTransitions.Data, w.dictionaryWeights, w.hashedTransitions} {
		w.ensureDecoded(view)
	}
	return w
}

// continuationMask selects the varint continuation bits of eight bytes.
const continuationMask = 0x8080808080808080

// countVarintBytes returns the length of the first n varints in data, or 0 if data contains fewer than n.
func countVarintBytes(data []byte, n int) int {
	offset := 0
	for ; n >= 8 && offset+8 <= len(data); offset += 8 {
		n -= bits.OnesCount64(^binary.LittleEndian.Uint64(data[offset:]) & continuationMask)
	}
	for ; n > 0; offset++ {
		if offset == len(data) {
			return 0
		}
		n -= int(^data[offset] >> 7)
	}
	return offset
}

// ensureDecoded decodes the blocks that overlap view, a subslice of w.values. It
// must be called before view is read.
func (w *weights) ensureDecoded(view []float32) {
	if w.encodedBlocks == nil {
		return
	}
	offset := cap(w.values) - cap(view)
	for i := offset / weightsPerBlock; i*weightsPerBlock < offset+len(view); i++ {
		block := &w.encodedBlocks[i]
		block.decodeOnce.Do(func() {
			dequantiseVarints(w.values[i*weightsPerBlock:min((i+1)*weightsPerBlock, len(w.values))], block.varints)
		})
	}
}

// addRows computes dst += scale · Σ m.Row(r) over r in rows. m must be a view of w.values.
func (w *weights) addRows(dst []float32, m kernel.Matrix, rows []int32, scale float32) {
	for i := 0; i < len(rows) && w.encodedBlocks != nil; i++ {
		w.ensureDecoded(m.Data[int(rows[i])*m.Stride:][:m.Cols])
	}
	kernel.AxpyRows(dst, m, rows, scale)
}

// oneByteWeights maps each one-byte varint to its weight.
var oneByteWeights = func() (values [0x80]float32) {
	for b := range values {
		quantised, _ := binary.Varint([]byte{byte(b)})
		values[b] = float32(quantised) * quantisationStep
	}
	return values
}()

// dequantiseVarints decodes len(values) weights from varints.
func dequantiseVarints(values []float32, varints []byte) {
	table := &oneByteWeights
	for len(values) > 0 {
		if len(values) >= 8 && len(varints) >= 8 {
			// Speculatively decode eight one-byte varints, then advance to the first multi-byte varint.
			x := binary.LittleEndian.Uint64(varints)
			values[0] = table[x&0x7f]
			values[1] = table[x>>8&0x7f]
			values[2] = table[x>>16&0x7f]
			values[3] = table[x>>24&0x7f]
			values[4] = table[x>>32&0x7f]
			values[5] = table[x>>40&0x7f]
			values[6] = table[x>>48&0x7f]
			values[7] = table[x>>56&0x7f]
			n := bits.TrailingZeros64(x&continuationMask) / 8
			values = values[n:]
			varints = varints[n:]
			if n == 8 {
				continue
			}
		}
		quantised, length := binary.Varint(varints)
		values[0] = float32(quantised) * quantisationStep
		values = values[1:]
		varints = varints[max(length, 0):]
	}
}
