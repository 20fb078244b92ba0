package features

// trie assigns IDs to n-grams. Each n-gram is an edge from its (n-1)-gram prefix.
// N-gram lookup dominates the cost of an uncached word, and this open-addressing
// hash table is several times faster than a map with string keys.
type trie struct {
	// slots has a power-of-two length and a load factor of at most 1/4.
	slots []edge
	// edges is indexed by n-gram ID.
	edges []edge
}

type edge struct {
	parent int32
	char   rune
	// idPlusOne is the n-gram ID plus 1, so that 0 marks an empty slot.
	idPlusOne int32
}

// Parent IDs that are not n-grams: the empty string and the start-of-word marker.
const (
	rootID      = -1
	wordStartID = -2
)

// wordEndMarker is not a valid code point, so it cannot occur in a word.
const wordEndMarker rune = -1

func newTrie() *trie { return &trie{slots: make([]edge, 64)} }

// findSlot returns the slot of (parent, char), or the empty slot that ends its probe sequence.
func (t *trie) findSlot(parent int32, char rune) *edge {
	hash := (uint64(uint32(parent))<<21 ^ uint64(uint32(char))) * 0x9e3779b97f4a7c15 >> 32
	for ; ; hash++ {
		if e := &t.slots[hash&uint64(len(t.slots)-1)]; e.idPlusOne == 0 || e.parent == parent && e.char == char {
			return e
		}
	}
}

// addEdge returns the ID of the n-gram parent+char, inserting it if it is absent.
func (t *trie) addEdge(parent int32, char rune) int32 {
	if e := t.findSlot(parent, char); e.idPlusOne != 0 {
		return e.idPlusOne - 1
	}
	t.edges = append(t.edges, edge{parent, char, int32(len(t.edges)) + 1})
	pending := t.edges[len(t.edges)-1:]
	if 4*len(t.edges) > len(t.slots) {
		t.slots = make([]edge, 2*len(t.slots))
		pending = t.edges
	}
	for _, e := range pending {
		*t.findSlot(e.parent, e.char) = e
	}
	return int32(len(t.edges)) - 1
}
