package nn

import (
	"cmp"
	"slices"

	"github.com/tagbench/tagbench/internal/sparse"
)

// SequenceSchedule is the time-major layout of a batch of sequences for a
// recurrent layer, without padding. It is a forest whose nodes are numbered in
// level order: a node is one time step, and its parent is the previous step.
// Each sequence is a separate path or, with prefix sharing, a path in a trie.
//
// An item is an index into the Values of the scheduled sequences.
type SequenceSchedule struct {
	// ItemNodes maps each item to its node.
	ItemNodes []int32
	// FinalNodes maps each sequence to the node of its last time step.
	FinalNodes []int32

	// nodeItems maps each node to one of its items.
	nodeItems []int32
	// parentNodes lists the nodes that have children.
	parentNodes []int32
	// parentIndices maps each node to its parent's index in parentNodes, or to -1 for a root.
	parentIndices []int32
	// The nodes of level l are [nodeOffsets[l], nodeOffsets[l+1]), whose parents are
	// parentNodes[parentOffsets[l]:parentOffsets[l+1]].
	nodeOffsets, parentOffsets []int32
}

// ScheduleOptions configures NewSequenceSchedule.
type ScheduleOptions struct {
	// Reverse traverses each sequence from its last item to its first.
	Reverse bool
	// SharePrefixes merges common prefixes, in traversal order, so that each is computed once.
	SharePrefixes bool
}

// NewSequenceSchedule schedules sequences, none of which may be empty.
// The result is valid until c is reset.
func NewSequenceSchedule(c *Context, sequences sparse.Ragged, options ScheduleOptions) *SequenceSchedule {
	itemCount := len(sequences.Values)
	s := &SequenceSchedule{
		ItemNodes:     c.AllocInts(itemCount),
		FinalNodes:    c.AllocInts(sequences.Len()),
		nodeItems:     c.AllocInts(itemCount)[:0],
		parentNodes:   c.AllocInts(itemCount)[:0],
		parentIndices: c.AllocInts(itemCount)[:0],
		nodeOffsets:   append(c.AllocInts(itemCount + 1)[:0], 0),
		parentOffsets: append(c.AllocInts(itemCount + 1)[:0], 0),
	}
	active := c.AllocInts(sequences.Len())
	for sequence := range active {
		active[sequence] = int32(sequence)
		s.FinalNodes[sequence] = -1
	}
	t := &traversal{sequences, options}
	if options.SharePrefixes {
		// In lexicographic order, the sequences that share a node are adjacent.
		slices.SortFunc(active, t.compareSequences)
	}
	for depth := int32(0); len(active) > 0; depth++ {
		active = s.appendLevel(t, active, depth)
	}
	return s
}

// NewBidirectionalSchedules returns the forward and the reverse schedule of sequences.
func NewBidirectionalSchedules(c *Context, sequences sparse.Ragged, sharePrefixes bool) []*SequenceSchedule {
	return []*SequenceSchedule{
		NewSequenceSchedule(c, sequences, ScheduleOptions{SharePrefixes: sharePrefixes}),
		NewSequenceSchedule(c, sequences, ScheduleOptions{SharePrefixes: sharePrefixes, Reverse: true}),
	}
}

// appendLevel adds the nodes at depth for the active sequences. It filters active
// in place, and returns the sequences that continue to the next level.
func (s *SequenceSchedule) appendLevel(t *traversal, active []int32, depth int32) []int32 {
	continuing := active[:0]
	previousParent := int32(-1)
	previousSymbol := int32(-1)
	for _, sequence := range active {
		item := t.getItem(sequence, depth)
		symbol := t.sequences.Values[item]
		parent := s.FinalNodes[sequence]
		if parent != previousParent {
			s.parentNodes = append(s.parentNodes, parent)
		}
		if !t.SharePrefixes || parent != previousParent || symbol != previousSymbol {
			s.nodeItems = append(s.nodeItems, item)
			s.parentIndices = append(s.parentIndices, int32(len(s.parentNodes))-1)
			previousParent = parent
			previousSymbol = symbol
		}
		node := int32(len(s.nodeItems)) - 1
		s.FinalNodes[sequence] = node
		s.ItemNodes[item] = node
		if depth+1 < t.getLength(sequence) {
			continuing = append(continuing, sequence)
		}
	}
	s.nodeOffsets = append(s.nodeOffsets, int32(len(s.nodeItems)))
	s.parentOffsets = append(s.parentOffsets, int32(len(s.parentNodes)))
	return continuing
}

// level is one time step of a schedule: nodes [nodeStart, nodeEnd), whose parents
// are parentNodes[parentStart:parentEnd].
type level struct{ nodeStart, nodeEnd, parentStart, parentEnd int }

func (s *SequenceSchedule) countLevels() int { return len(s.nodeOffsets) - 1 }

func (s *SequenceSchedule) getLevel(depth int) level {
	return level{
		nodeStart:   int(s.nodeOffsets[depth]),
		nodeEnd:     int(s.nodeOffsets[depth+1]),
		parentStart: int(s.parentOffsets[depth]),
		parentEnd:   int(s.parentOffsets[depth+1]),
	}
}

// traversal indexes sequences in the direction that its options select.
type traversal struct {
	sequences sparse.Ragged
	ScheduleOptions
}

func (t *traversal) getLength(sequence int32) int32 {
	return t.sequences.Offsets[sequence+1] - t.sequences.Offsets[sequence]
}

func (t *traversal) getItem(sequence, depth int32) int32 {
	if t.Reverse {
		return t.sequences.Offsets[sequence+1] - 1 - depth
	}
	return t.sequences.Offsets[sequence] + depth
}

// compareSequences orders sequences a and b lexicographically.
func (t *traversal) compareSequences(a, b int32) int {
	symbols := t.sequences.Values
	for depth := range min(t.getLength(a), t.getLength(b)) {
		if order := cmp.Compare(symbols[t.getItem(a, depth)], symbols[t.getItem(b, depth)]); order != 0 {
			return order
		}
	}
	return cmp.Compare(t.getLength(a), t.getLength(b))
}
