// Package random derives independent, reproducible random streams.
package random

import (
	"hash/fnv"
	"math/rand/v2"
)

// New returns the stream identified by seed, purpose and indices, such as an epoch and an item index.
// Streams share no state, so results are independent of execution order, resumption and thread count.
func New(seed uint64, purpose string, indices ...int) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(purpose))
	state := hash.Sum64()
	for _, index := range indices {
		state = mixBits(state) + uint64(index)
	}
	return rand.New(rand.NewPCG(mixBits(seed), mixBits(state)))
}

// mixBits is one step of SplitMix64. It maps adjacent inputs to uncorrelated outputs.
func mixBits(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
