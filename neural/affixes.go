package neural

import (
	"strings"
	"unicode"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/nn"
)

const (
	// maxAffixLength is the length, in characters, of the longest prefix and suffix.
	maxAffixLength = 7
	// affixDropoutRate is the probability that training omits one of a word's affixes.
	affixDropoutRate = 0.2
)

// The kinds of affix. Model files store these bytes.
const (
	prefixKind    = '^'
	suffixKind    = '$'
	lowerWordKind = '='
	shapeKind     = '~'
)

// affix is a string feature of a word. Its key is the kind byte followed by text.
type affix struct {
	kind byte
	text string
}

// forEachAffix visits the lower-cased prefixes and suffixes of word, the lower-cased word and its shape.
func forEachAffix(word string, visit func(affix)) {
	lower := strings.ToLower(word)
	var buffer [32]int
	offsets := buffer[:0]
	for offset := range lower {
		offsets = append(offsets, offset)
	}
	charCount := len(offsets)
	offsets = append(offsets, len(lower))
	for length := 1; length <= min(maxAffixLength, charCount); length++ {
		visit(affix{prefixKind, lower[:offsets[length]]})
		visit(affix{suffixKind, lower[offsets[charCount-length]:]})
	}
	visit(affix{lowerWordKind, lower})
	visit(affix{shapeKind, computeWordShape(word)})
}

// computeWordShape maps upper-case letters to A, other letters to a and digits to 0, and collapses repeats.
func computeWordShape(word string) string {
	var shape []rune
	for _, char := range word {
		switch {
		case unicode.IsUpper(char):
			char = 'A'
		case unicode.IsLetter(char) || unicode.IsMark(char):
			char = 'a'
		case unicode.IsDigit(char):
			char = '0'
		}
		if len(shape) == 0 || shape[len(shape)-1] != char {
			shape = append(shape, char)
		}
	}
	return string(shape)
}

// collectSharedAffixes returns the keys of the affixes that occur in at least two words.
// An affix unique to one word would reveal that the word is in the training vocabulary.
func collectSharedAffixes(words []string) []string {
	var keys []string
	counts := make(map[affix]int32, 8*len(words))
	for _, word := range words {
		forEachAffix(word, func(a affix) {
			counts[a]++
			if counts[a] == 2 {
				keys = append(keys, string(a.kind)+a.text)
			}
		})
	}
	return keys
}

// affixEncoder encodes a word as the sum of its affixes' embeddings. An embedding
// is learnt from a few occurrences, whereas a character LSTM requires hundreds.
type affixEncoder struct {
	// vocabulary maps affix keys to embedding rows.
	vocabulary *dataset.Vocabulary
	embedding  nn.Embedding
}

func newAffixEncoder(ps *nn.Parameters, name string, vocabulary *dataset.Vocabulary, dim int) affixEncoder {
	embedding := nn.NewEmbedding(ps, name, vocabulary.Len(), dim)
	embedding.Weight.LearningRateScale = 1 // A word's encoding sums many rows, so their updates accumulate.
	return affixEncoder{vocabulary, embedding}
}

func (e affixEncoder) OutputDim() int { return e.embedding.OutputDim() }

func (e affixEncoder) Forward(c *nn.Context, words []string) nn.Tensor {
	bags := c.AllocRagged(len(words), (2*maxAffixLength+2)*len(words))
	key := make([]byte, 0, 64)
	for _, word := range words {
		forEachAffix(word, func(a affix) {
			key = append(append(key[:0], a.kind), a.text...)
			row, isKnown := e.vocabulary.ID(string(key))
			if isKnown && (!c.IsTraining() || c.RNG.Float64() >= affixDropoutRate) {
				bags.Values = append(bags.Values, row)
			}
		})
		bags.EndRow()
	}
	return e.embedding.Forward(c, bags)
}
