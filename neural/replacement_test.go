package neural

import (
	"slices"
	"testing"

	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/internal/random"
)

func TestTokenReplacementPreservesTagsAndInput(t *testing.T) {
	const tagCount = 7
	words := make([]int32, 1000)
	tags := make([]int32, len(words))
	for i := range int32(len(words)) {
		words[i] = i
		tags[i] = i % tagCount
	}
	examples := []example{{words, tags}}
	c := nn.NewContext(1)
	c.Reset(random.New(1, "test"))
	newTokenReplacer(examples, tagCount, 0.25).replaceTokens(c, examples)
	replacedCount := 0
	for i, word := range examples[0].words {
		if word%tagCount != tags[i] {
			t.Fatalf("token %d: replacement has tag %d, expected %d", i, word%tagCount, tags[i])
		}
		if word != int32(i) {
			replacedCount++
		}
	}
	if replacedCount < 200 || replacedCount > 300 {
		t.Errorf("replaced %d of 1000 tokens, expected 200 to 300", replacedCount)
	}
	if !slices.IsSorted(words) {
		t.Error("replaceTokens modified the input slice")
	}
}
