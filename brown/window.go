package brown

// window holds the counts of the active clusters, one per slot.
//
// With n(a,b) the bigram count of two clusters and N(a) the token count of cluster a, the
// mutual information is, up to constants that no merge changes,
//
//	I = Σ n(a,b)·ln n(a,b) − Σ M(a)·ln N(a), where M(a) = Σ_x n(a,x) + n(x,a).
//
// The merge loss is the decrease in I:
//
//	loss(a,b) = M(a)·ln(N(a∪b)/N(a)) + M(b)·ln(N(a∪b)/N(b)) − poolingGain(a,b)
//
// where poolingGain is the increase in Σ n·ln n from adding the counts of a and b.
type window struct {
	slotCount int
	// bigramCounts has one row per slot. Element side·slotCount+y counts the neighbours
	// from slot y on that side, so each bigram is counted in two rows.
	bigramCounts []int32
	// Indexed by slot: N (0 for a free slot), ln N and M.
	tokenCounts    []int32
	logTokenCounts []float64
	bigramTotals   []int64
	// rowXLogX is Σ n·ln n over each row, in fixed point.
	rowXLogX []int64
	xlogx    *xlogxTable
}

func newWindow(slotCount int) *window {
	return &window{
		slotCount:      slotCount,
		bigramCounts:   make([]int32, 2*slotCount*slotCount),
		tokenCounts:    make([]int32, slotCount),
		logTokenCounts: make([]float64, slotCount),
		bigramTotals:   make([]int64, slotCount),
		rowXLogX:       make([]int64, slotCount),
		xlogx:          getXLogXTable(),
	}
}

func (w *window) getRow(slot int) []int32 { return w.bigramCounts[2*slot*w.slotCount:][:2*w.slotCount] }

// getNeighbourCounts returns the half of the row of slot that belongs to side.
func (w *window) getNeighbourCounts(slot, side int) []int32 {
	return w.bigramCounts[(2*slot+side)*w.slotCount:][:w.slotCount]
}

func (w *window) setTokenCount(slot int, count int32) {
	w.tokenCounts[slot] = count
	w.logTokenCounts[slot] = w.xlogx.computeLog(max(count, 1))
}

// addBigrams adds n occurrences of slot b on the given side of slot a.
func (w *window) addBigrams(a, side, b int, n int32) {
	w.incrementCount(a, side, b, n)
	w.incrementCount(b, 1-side, a, n)
}

func (w *window) incrementCount(a, side, b int, n int32) {
	count := &w.bigramCounts[(2*a+side)*w.slotCount+b]
	w.rowXLogX[a] += w.xlogx.getXLogX(*count+n) - w.xlogx.getXLogX(*count)
	w.bigramTotals[a] += int64(n)
	*count += n
}

// computeLoss returns loss(a,b).
func (w *window) computeLoss(a, b int) float64 {
	pooled := w.xlogx.sumPooled(w.getRow(a), w.getRow(b), w.tokenCounts[a]+w.tokenCounts[b])
	return w.computeLossFromGain(a, b, pooled-w.rowXLogX[a]-w.rowXLogX[b])
}

// computeLossFromGain returns loss(a,b), given the element-wise pooling gain of rows a and b.
func (w *window) computeLossFromGain(a, b int, gain int64) float64 {
	t := w.xlogx
	row := w.getRow(a)
	// n(a,a), n(a,b), n(b,a) and n(b,b) are pooled into one count, which the
	// element-wise gain does not account for.
	aa := row[a]
	ab := row[b]
	ba := row[w.slotCount+b]
	if aa|ab|ba != 0 {
		bb := w.getNeighbourCounts(b, rightSide)[b]
		gain += t.computePoolingGain(aa+ba, ab+bb) - t.computePoolingGain(aa, ab) - t.computePoolingGain(ba, bb)
	}
	logMerged := t.computeLog(w.tokenCounts[a] + w.tokenCounts[b])
	return float64(w.bigramTotals[a])*(logMerged-w.logTokenCounts[a]) +
		float64(w.bigramTotals[b])*(logMerged-w.logTokenCounts[b]) - float64(gain)*fixedPointUnit
}

// computeLosses sets losses[i] = loss(a, firstSlot+i), in time proportional to the
// number of distinct neighbours of a. gains is a scratch buffer.
func (w *window) computeLosses(a, firstSlot int, losses []float64, gains []int64) {
	clear(gains)
	for side := range 2 {
		for y, n := range w.getNeighbourCounts(a, side) {
			if n != 0 {
				w.xlogx.addPoolingGains(gains, w.getNeighbourCounts(y, 1-side)[firstSlot:], n)
			}
		}
	}
	for i := range losses {
		if b := firstSlot + i; b != a {
			losses[i] = w.computeLossFromGain(a, b, gains[i])
		}
	}
}

// mergeSlots moves the counts of source to target. For each other slot y, it adds
// to lossTerms[y] the terms of the merge loss that come from bigrams with y.
func (w *window) mergeSlots(target, source int, lossTerms []float64) {
	mergedCount := w.tokenCounts[target] + w.tokenCounts[source]
	logMerged := w.xlogx.computeLog(mergedCount)
	targetLogRatio := logMerged - w.logTokenCounts[target]
	sourceLogRatio := logMerged - w.logTokenCounts[source]
	for side := range 2 {
		targetCounts := w.getNeighbourCounts(target, side)
		for y, n := range w.getNeighbourCounts(source, side) {
			lossTerms[y] += float64(targetCounts[y]) * targetLogRatio
			if n != 0 {
				gain := w.xlogx.computePoolingGain(targetCounts[y], n)
				lossTerms[y] += float64(n)*sourceLogRatio - float64(gain)*fixedPointUnit
			}
		}
	}
	for side := range 2 {
		for y, n := range w.getNeighbourCounts(source, side) {
			if n == 0 {
				continue
			}
			w.addBigrams(source, side, y, -n)
			if y == source {
				y = target
			}
			w.addBigrams(target, side, y, n)
		}
	}
	w.setTokenCount(target, mergedCount)
	w.setTokenCount(source, 0)
}
