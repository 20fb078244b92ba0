package wordvec

import "math"

// aliasTable samples from a discrete distribution in constant time (Walker's alias
// method). A uniformly sampled index i yields i with probability threshold/2³², and
// alias otherwise.
type aliasTable []struct {
	threshold uint32
	alias     int32
}

func newAliasTable(weights []float64) aliasTable {
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	table := make(aliasTable, len(weights))
	scaled := make([]float64, len(weights)) // Probabilities times len(weights).
	var underfull, overfull []int32
	pushIndex := func(i int32) {
		if scaled[i] < 1 {
			underfull = append(underfull, i)
		} else {
			overfull = append(overfull, i)
		}
	}
	for i, weight := range weights {
		scaled[i] = weight * float64(len(weights)) / total
		table[i].alias = int32(i)
		pushIndex(int32(i))
	}
	for len(underfull) > 0 && len(overfull) > 0 {
		small := underfull[len(underfull)-1]
		large := overfull[len(overfull)-1]
		underfull = underfull[:len(underfull)-1]
		overfull = overfull[:len(overfull)-1]
		table[small].threshold = uint32(scaled[small] * math.MaxUint32)
		table[small].alias = large
		scaled[large] = scaled[large] + scaled[small] - 1
		pushIndex(large)
	}
	return table
}

// sampleIndex maps 64 uniformly random bits to an index.
func (t aliasTable) sampleIndex(randomBits uint64) int32 {
	i := int32(randomBits >> 32 * uint64(len(t)) >> 32)
	entry := t[i]
	// mask is all ones below the threshold. A branch would be mispredicted half the time.
	mask := int32((int64(uint32(randomBits)) - int64(entry.threshold)) >> 63)
	return i&mask | entry.alias&^mask
}
