package neural

import (
	"slices"
	"strconv"
	"testing"

	"github.com/tagbench/tagbench/internal/random"
)

func TestCacheEvictionPreservesEncodingsAndFrequentWords(t *testing.T) {
	const frequentWord = "0"
	rng := random.New(1, "words")
	sentences := make([][]string, 400)
	for i := range sentences {
		sentences[i] = []string{frequentWord}
		for range rng.IntN(8) {
			sentences[i] = append(sentences[i], strconv.Itoa(1+rng.IntN(300)))
		}
	}
	// Each word is a decimal number, and its encoding is its value.
	encodeWord := func(word string) float32 {
		value, _ := strconv.Atoi(word)
		return float32(value)
	}
	cache := newWordCache(1)
	cache.capacity = 40
	hasEncoding := func(row int32, word string) bool { return cache.encodings.Row(int(row))[0] == encodeWord(word) }
	missCounts := map[string]int{}
	for len(sentences) > 0 {
		tokenRows, firstNewRow := cache.reserveRows(sentences)
		for row := firstNewRow; row < cache.encodings.Rows; row++ {
			word := cache.words.Items[row]
			cache.encodings.Row(row)[0] = encodeWord(word)
			missCounts[word]++
		}
		for i := range tokenRows.Len() {
			if !slices.EqualFunc(tokenRows.Row(i), sentences[i], hasEncoding) {
				t.Fatalf("rows %v of %v do not encode %v", tokenRows.Row(i), cache.encodings.Data, sentences[i])
			}
		}
		if cache.encodings.Rows > cache.capacity {
			t.Fatalf("cache has %d rows, expected at most %d", cache.encodings.Rows, cache.capacity)
		}
		sentences = sentences[tokenRows.Len():]
	}
	if actual := missCounts[frequentWord]; actual != 1 {
		t.Errorf("got %d cache misses for the most frequent word, expected 1", actual)
	}
}
