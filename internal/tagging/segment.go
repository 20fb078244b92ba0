package tagging

// ComputeSegmentLength returns the number of words that a tagger pools over in a sentence of wordCount words.
// That is wordCount, unless the sentence is so long that it is probably unsegmented text, which is
// divided into segments of nearly equal length.
func ComputeSegmentLength(wordCount int) int {
	const (
		maxSentenceLength = 100
		maxSegmentLength  = 40
	)
	if wordCount <= maxSentenceLength {
		return wordCount
	}
	segmentCount := (wordCount + maxSegmentLength - 1) / maxSegmentLength
	return (wordCount + segmentCount - 1) / segmentCount
}
