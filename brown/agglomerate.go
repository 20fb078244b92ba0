package brown

import (
	"context"
	"math"

	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/internal/sparse"
	"github.com/tagbench/tagbench/internal/unlabelled"
)

// clustering is the state of greedy agglomerative clustering.
type clustering struct {
	window      *window
	bounds      *lossBounds
	workerCount int
	bigrams     sparse.Ragged // Bigram tokens grouped by word ID; see groupBigrams.
	wordCounts  []int32
	// Indexed by slot: the ID of its cluster (see merge), and its word IDs.
	clusterIDs []int32
	members    [][]int32
	wordSlots  []int32 // Indexed by word ID.
	merges     []merge

	// Scratch buffers.
	neighbourCounts []int32
	losses          []float64
	poolingGains    []int64
}

// clusterWords returns the merges that reduce the words of text to leafCount
// clusters, followed by the merges that reduce those clusters to a single root.
func clusterWords(
	ctx context.Context, text *unlabelled.Text, leafCount, threads int, progress func(float64),
) ([]merge, error) {
	wordCount := len(text.Words)
	slotCount := leafCount + 1
	workerCount := max(1, min(threads, maxWorkers))
	c := &clustering{
		window:          newWindow(slotCount),
		workerCount:     workerCount,
		bigrams:         groupBigrams(text, workerCount),
		wordCounts:      text.Counts,
		clusterIDs:      make([]int32, slotCount),
		members:         make([][]int32, slotCount),
		wordSlots:       make([]int32, wordCount),
		neighbourCounts: make([]int32, 2*slotCount),
		losses:          make([]float64, slotCount),
		poolingGains:    make([]int64, slotCount),
	}
	c.bounds = newLossBounds(c.window, workerCount)
	for word := range leafCount {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.insertWord(int32(word), word)
		c.computeMergeLosses(word, word)
		c.storeBounds(word, word)
	}
	freeSlot := leafCount
	for word := leafCount; len(c.merges) < wordCount-1; word++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if word < wordCount {
			freeSlot = c.insertAndMerge(int32(word), freeSlot)
		} else {
			best := c.bounds.findMinLoss(candidate{loss: math.Inf(1)})
			c.bounds.removeSlot(c.mergePair(best))
		}
		if progress != nil && word%256 == 0 {
			progress(float64(len(c.merges)) / float64(wordCount))
		}
	}
	return c.merges, nil
}

// insertWord creates a singleton cluster for word in slot, which must be free.
func (c *clustering) insertWord(word int32, slot int) {
	c.clusterIDs[slot] = word
	c.members[slot] = append(c.members[slot][:0], word)
	c.wordSlots[word] = int32(slot)
	c.window.setTokenCount(slot, c.wordCounts[word])
	for _, neighbour := range c.bigrams.Row(int(word)) {
		c.neighbourCounts[2*c.wordSlots[neighbour>>1]+neighbour&1]++
	}
	for i, count := range c.neighbourCounts {
		if count != 0 {
			c.window.addBigrams(slot, i&1, i>>1, count)
		}
	}
	clear(c.neighbourCounts)
}

// computeMergeLosses sets c.losses[i] to the loss of merging slot with slot i, for i < slotCount.
func (c *clustering) computeMergeLosses(slot, slotCount int) {
	parallel.ForRanges(c.workerCount, slotCount, func(_, start, end int) {
		c.window.computeLosses(slot, start, c.losses[start:end], c.poolingGains[start:end])
	})
}

// storeBounds stores c.losses[:slotCount] as the lower bounds of slot.
func (c *clustering) storeBounds(slot, slotCount int) {
	for other, loss := range c.losses[:slotCount] {
		if other != slot {
			c.bounds.setBound(slot, other, loss)
		}
	}
}

// insertAndMerge inserts word into slot and merges the pair with the minimum loss.
func (c *clustering) insertAndMerge(word int32, slot int) (freeSlot int) {
	c.insertWord(word, slot)
	c.computeMergeLosses(slot, len(c.losses))
	best := candidate{loss: math.Inf(1)}
	for other, loss := range c.losses {
		if other != slot && loss < best.loss-tolerance {
			best = candidate{other, slot, loss}
		}
	}
	best = c.bounds.findMinLoss(best)
	if best.b == slot {
		// Common case: word is merged immediately, so its slot needs no bounds.
		return c.mergePair(best)
	}
	c.storeBounds(slot, len(c.losses))
	freeSlot = c.mergePair(best)
	c.bounds.removeSlot(freeSlot)
	return freeSlot
}

// mergePair merges the smaller cluster of pair, by token count, into the larger.
func (c *clustering) mergePair(pair candidate) (freeSlot int) {
	target, source := pair.a, pair.b
	if c.window.tokenCounts[target] < c.window.tokenCounts[source] {
		target, source = source, target
	}
	decrease := c.bounds.maxDecrease[target]
	c.window.mergeSlots(target, source, c.bounds.maxDecrease)
	c.bounds.maxDecrease[target] = decrease + pair.loss

	a, b := c.clusterIDs[target], c.clusterIDs[source]
	c.clusterIDs[target] = int32(len(c.wordCounts) + len(c.merges))
	c.merges = append(c.merges, merge{min(a, b), max(a, b)})
	for _, word := range c.members[source] {
		c.wordSlots[word] = int32(target)
	}
	c.members[target] = append(c.members[target], c.members[source]...)
	return source
}
