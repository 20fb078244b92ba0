package dataset

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestVocabularyAgreesWithAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, v := range []*Vocabulary{{}, NewVocabulary(nil)} {
		ids := map[string]int32{}
		counts := map[string]int32{}
		for range 20_000 {
			item := strconv.Itoa(rng.IntN(9000))[1:] // Some items are the empty string.
			expected, known := ids[item]
			if got, found := v.ID(item); got != expected || found != known {
				t.Fatalf("ID(%q) = %d, %t; expected %d, %t", item, got, found, expected, known)
			}
			counts[item]++
			if !known {
				ids[item] = int32(len(ids))
			}
			if id := v.Add(item); id != ids[item] || v.Items[id] != item || v.Counts[id] != counts[item] {
				t.Fatalf("Add(%q) = %d, expected %d with count %d", item, id, ids[item], counts[item])
			}
		}
	}
}
