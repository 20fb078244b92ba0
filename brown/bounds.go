package brown

import (
	"math"
	"slices"
)

// tolerance is the loss difference below which two merges are tied. It is far above
// the rounding error of n·ln n and far below the contribution of one token.
const tolerance = 1e-5

// candidate is a pair of slots and its merge loss.
type candidate struct {
	a, b int
	loss float64
}

// lossBounds maintains a lower bound on the merge loss of every pair of slots, so
// that the minimum is found without recomputing every loss after each merge:
//
//	bound(a,b) = halfBounds[a,b] − maxDecrease[a] + halfBounds[b,a] − maxDecrease[b]
//
// By the log-sum inequality, inserting a word never decreases a loss. A merge
// decreases loss(a,b) by at most the terms of its own loss that come from bigrams
// with a or b; for the merged slot, by at most its entire loss. maxDecrease
// accumulates these amounts per slot. Splitting each bound between its two rows
// lets one comparison with rowMinima skip a row.
type lossBounds struct {
	window      *window
	workerCount int
	halfBounds  []float64
	maxDecrease []float64
	// Lower bounds on the minimum of each row of halfBounds, and of each block of
	// blockSlots elements in a row.
	rowMinima, blockMinima []float64
	blocksPerRow           int
	// previousLoss is the loss of the last pair that findMinLoss found.
	previousLoss float64

	// Scratch buffers of recomputeLosses.
	scannedRows   []int
	rowCandidates [][]candidate
	candidates    []candidate
}

const blockSlots = 32

func newLossBounds(w *window, workerCount int) *lossBounds {
	blocksPerRow := (w.slotCount + blockSlots - 1) / blockSlots
	infinity := []float64{math.Inf(1)}
	return &lossBounds{
		window:        w,
		workerCount:   workerCount,
		halfBounds:    slices.Repeat(infinity, w.slotCount*blocksPerRow*blockSlots),
		maxDecrease:   make([]float64, w.slotCount),
		rowMinima:     slices.Repeat(infinity, w.slotCount),
		blockMinima:   slices.Repeat(infinity, w.slotCount*blocksPerRow),
		blocksPerRow:  blocksPerRow,
		rowCandidates: make([][]candidate, w.slotCount),
	}
}

func (b *lossBounds) getHalfBound(x, y int) *float64 {
	return &b.halfBounds[x*b.blocksPerRow*blockSlots+y]
}

func (b *lossBounds) setBound(x, y int, loss float64) {
	b.setHalfBound(x, y, loss)
	b.setHalfBound(y, x, loss)
}

func (b *lossBounds) setHalfBound(x, y int, loss float64) {
	half := loss/2 + b.maxDecrease[x]
	*b.getHalfBound(x, y) = half
	if blockMin := &b.blockMinima[x*b.blocksPerRow+y/blockSlots]; half < *blockMin {
		*blockMin = half
		b.rowMinima[x] = min(b.rowMinima[x], half)
	}
}

// removeSlot sets every bound of slot to +Inf.
func (b *lossBounds) removeSlot(slot int) {
	for other := range b.maxDecrease {
		b.setBound(slot, other, math.Inf(1))
	}
}

// findMinLoss returns the pair with the minimum loss, or best if no loss is lower.
// It raises the loss limit incrementally, so it computes few losses above the minimum.
func (b *lossBounds) findMinLoss(best candidate) candidate {
	limit := b.previousLoss
	for {
		limit = min(best.loss, 1.05*limit+1)
		for _, pair := range b.recomputeLosses(limit - tolerance) {
			if pair.loss < best.loss-tolerance {
				best = pair
				b.previousLoss = pair.loss
			}
		}
		if best.loss <= limit {
			return best
		}
	}
}

// recomputeLosses returns the exact loss of each pair whose bound is below limit.
// For other pairs with a half bound below limit/2, it splits the bound evenly again.
func (b *lossBounds) recomputeLosses(limit float64) []candidate {
	b.scannedRows = b.scannedRows[:0]
	b.candidates = b.candidates[:0]
	for x, decrease := range b.maxDecrease {
		if b.rowMinima[x] < limit/2+decrease {
			b.scannedRows = append(b.scannedRows, x)
		}
	}
	runInChunks(b.workerCount, len(b.scannedRows), func(i int) {
		b.rowCandidates[i] = b.scanRow(b.rowCandidates[i], b.scannedRows[i], limit)
	})
	for _, pairs := range b.rowCandidates[:len(b.scannedRows)] {
		for _, pair := range pairs {
			if pair.loss < limit {
				b.candidates = append(b.candidates, pair)
			} else {
				b.setBound(pair.a, pair.b, pair.loss)
			}
		}
	}
	runInChunks(b.workerCount, len(b.candidates), func(i int) {
		pair := &b.candidates[i]
		pair.loss = b.window.computeLoss(pair.a, pair.b)
	})
	for _, pair := range b.candidates {
		b.setBound(pair.a, pair.b, pair.loss)
	}
	return b.candidates
}

// scanRow reuses buffer to return the pairs whose half bound in row x is
// below limit/2, with loss set to their bound. It excludes them from the minima of
// the row, so the caller must call setBound for each.
func (b *lossBounds) scanRow(buffer []candidate, x int, limit float64) []candidate {
	found := buffer[:0]
	threshold := limit/2 + b.maxDecrease[x]
	rowMin := math.Inf(1)
	blockMinima := b.blockMinima[x*b.blocksPerRow:][:b.blocksPerRow]
	for block, blockMin := range blockMinima {
		if blockMin < threshold {
			blockMin = math.Inf(1)
			for i, half := range b.halfBounds[(x*b.blocksPerRow+block)*blockSlots:][:blockSlots] {
				if half < threshold {
					found = append(found, candidate{x, block*blockSlots + i, half - b.maxDecrease[x]})
				} else if half < blockMin {
					blockMin = half
				}
			}
			blockMinima[block] = blockMin
		}
		if blockMin < rowMin {
			rowMin = blockMin
		}
	}
	b.rowMinima[x] = rowMin
	// A separate loop lets the cache misses on the transposed half bounds overlap.
	unique := found[:0]
	for _, pair := range found {
		// A pair that is below the threshold in both rows is returned for the lower row only.
		if other := *b.getHalfBound(pair.b, x); x < pair.b || other >= limit/2+b.maxDecrease[pair.b] {
			pair.loss += other - b.maxDecrease[pair.b]
			unique = append(unique, pair)
		}
	}
	return unique
}
