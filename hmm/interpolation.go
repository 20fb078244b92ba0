package hmm

// interpolationCounts estimates interpolation weights by deleted interpolation
// (Brants 2000). The count of each highest-order event is added to the order k
// that maximises the leave-one-out estimate
//
//	(f(event_k) − 1) / (f(context_k) − 1).
type interpolationCounts [3]float64

// addEvent adds one event type, given its count and its context's count at each
// order. Ties select the higher order.
func (c *interpolationCounts) addEvent(eventCounts, contextCounts [3]int32) {
	bestOrder := -1
	bestEstimate := 0.0
	for order, count := range eventCounts {
		if count > 1 {
			if estimate := float64(count-1) / float64(contextCounts[order]-1); estimate >= bestEstimate {
				bestOrder = order
				bestEstimate = estimate
			}
		}
	}
	if bestOrder >= 0 {
		c[bestOrder] += float64(eventCounts[2])
	}
}

// computeWeights normalises c with add-one smoothing, so that no path has probability 0.
func (c *interpolationCounts) computeWeights() [3]float64 {
	total := c[0] + c[1] + c[2] + 3
	return [3]float64{(c[0] + 1) / total, (c[1] + 1) / total, (c[2] + 1) / total}
}

// estimateTransitionWeights returns lambda.
func (c *counts) estimateTransitionWeights() [3]float64 {
	var interpolation interpolationCounts
	// The row and column sums of bigrams are equal, so both equal the unigram counts.
	unigramCounts := sumRows(&c.bigrams)
	transitionCount := int32(sumCounts(c.bigrams.Counts))
	for context, contextCount := range sumRows(&c.trigrams) {
		previous := c.getLastState(context)
		states, trigramCounts := c.trigrams.Row(int32(context))
		for i, state := range states {
			bigramCount := c.bigrams.Counts[c.bigrams.FindEntry(previous, state)]
			interpolation.addEvent(
				[3]int32{unigramCounts[state], bigramCount, trigramCounts[i]},
				[3]int32{transitionCount, unigramCounts[previous], contextCount})
		}
	}
	return interpolation.computeWeights()
}

// estimateEmissionWeights returns mu.
func (c *counts) estimateEmissionWeights(wordCounts []int32) [3]float64 {
	var interpolation interpolationCounts
	unigramCounts := sumRows(&c.bigrams)
	tokenCount := int32(sumCounts(wordCounts))
	for word, wordCount := range wordCounts {
		for entry := c.emissions.RowOffsets[word]; entry < c.emissions.RowOffsets[word+1]; entry++ {
			state := c.emissions.Columns[entry]
			previousStates, counts := c.bigramEmissions.Row(entry)
			for i, count := range counts {
				bigramCount := int32(0) // addEvent ignores the context of an event with count 1.
				if count > 1 {
					bigramCount = c.bigrams.Counts[c.bigrams.FindEntry(previousStates[i], state)]
				}
				interpolation.addEvent(
					[3]int32{wordCount, c.emissions.Counts[entry], count},
					[3]int32{tokenCount, unigramCounts[state], bigramCount})
			}
		}
	}
	return interpolation.computeWeights()
}
