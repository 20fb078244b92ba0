// Package tagging provides the inference helpers that the taggers share.
package tagging

import "context"

// MapSentences allocates width zeroed results per word, and calls fill with the words and results of
// each non-empty sentence. If ctx is cancelled, it returns ctx.Err().
func MapSentences[T string | float32](
	ctx context.Context, sentences [][]string, width int, fill func(words []string, out []T),
) ([][]T, error) {
	tokenCount := 0
	for _, words := range sentences {
		tokenCount += len(words)
	}
	results := make([][]T, len(sentences))
	buffer := make([]T, tokenCount*width)
	for i, words := range sentences {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n := len(words) * width
		results[i] = buffer[:n:n]
		buffer = buffer[n:]
		if n > 0 {
			fill(words, results[i])
		}
	}
	return results, nil
}
