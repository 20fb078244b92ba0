package dataset

import (
	"hash/maphash"
	"math/bits"
	"strings"
)

// Vocabulary assigns IDs to distinct strings, from 0 in order of first occurrence,
// and counts them. The zero value is empty and ready for use. Concurrent reads
// are safe as long as no goroutine calls Add.
type Vocabulary struct {
	// Items and Counts are indexed by ID. The hash table refers to Items, so sort or modify only a copy.
	Items  []string
	Counts []int32
	// slots is a hash table with linear probing, a power-of-two length and a load factor of at
	// most 1/2. It has no pointers, so it is smaller than a map and the GC does not scan it.
	slots []slot
}

// slot stores an item's hash and ID. The zero value is an empty slot.
type slot struct {
	hash      uint32
	idPlusOne int32
}

var hashSeed = maphash.MakeSeed()

// NewVocabulary returns the vocabulary of items, counting each occurrence.
func NewVocabulary(items []string) *Vocabulary {
	v := &Vocabulary{Items: make([]string, 0, len(items)), Counts: make([]int32, 0, len(items))}
	v.growTable(len(items))
	for _, item := range items {
		v.Add(item)
	}
	return v
}

func (v *Vocabulary) growTable(itemCount int) {
	old := v.slots
	v.slots = make([]slot, 2<<bits.Len(uint(itemCount)))
	clear(v.slots) // A new page that is read before it is written causes two page faults.
	for _, s := range old {
		if s.idPlusOne > 0 {
			index := int(s.hash) & (len(v.slots) - 1)
			for v.slots[index].idPlusOne > 0 {
				index = (index + 1) & (len(v.slots) - 1)
			}
			v.slots[index] = s
		}
	}
}

// findSlot returns the slot that contains item, or the empty slot in which to insert it.
func (v *Vocabulary) findSlot(item string) (s *slot, hash uint32) {
	hash = uint32(maphash.String(hashSeed, item))
	for index := int(hash); ; index++ {
		s = &v.slots[index&(len(v.slots)-1)]
		if s.idPlusOne == 0 || s.hash == hash && v.Items[s.idPlusOne-1] == item {
			return s, hash
		}
	}
}

// Add counts one occurrence of item and returns its ID.
func (v *Vocabulary) Add(item string) int32 {
	if 2*len(v.Items) >= len(v.slots) {
		v.growTable(len(v.Items))
	}
	s, hash := v.findSlot(item)
	if s.idPlusOne == 0 {
		v.Items = append(v.Items, item)
		v.Counts = append(v.Counts, 0)
		*s = slot{hash, int32(len(v.Items))}
	}
	v.Counts[s.idPlusOne-1]++
	return s.idPlusOne - 1
}

// AddCopy is like Add, but clones item if it is new, so that a larger string that contains item can be freed.
func (v *Vocabulary) AddCopy(item string) int32 {
	previousLen := v.Len()
	id := v.Add(item)
	if v.Len() > previousLen {
		v.Items[id] = strings.Clone(item)
	}
	return id
}

// ID returns the ID of item, and whether the vocabulary contains it.
func (v *Vocabulary) ID(item string) (int32, bool) {
	if v.slots == nil {
		return 0, false
	}
	s, _ := v.findSlot(item)
	return max(s.idPlusOne-1, 0), s.idPlusOne > 0
}

// Len returns the number of distinct items.
func (v *Vocabulary) Len() int { return len(v.Items) }
