package eval

import (
	"fmt"

	"github.com/tagbench/tagbench/corpus"
)

// alignTags returns the tags of predicted, divided into the sentences of gold. Sentence
// boundaries may differ; it returns an error at the first word that differs.
func alignTags(gold, predicted *corpus.Corpus) ([][]string, error) {
	const remedy = "both must have the same words in the same order"
	const truncated = "%s: word %q is beyond the end of %s; " + remedy
	aligned := make([][]string, len(gold.Sentences))
	sentenceIndex := 0
	wordIndex := 0
	for i, goldSentence := range gold.Sentences {
		aligned[i] = make([]string, len(goldSentence.Words))
		for j, word := range goldSentence.Words {
			if sentenceIndex == len(predicted.Sentences) {
				return nil, fmt.Errorf(truncated, gold.Position(i, j), word, getLastPath(predicted))
			}
			sentence := predicted.Sentences[sentenceIndex]
			if sentence.Words[wordIndex] != word {
				return nil, fmt.Errorf("%s: got word %q, expected %q from %s; %s",
					predicted.Position(sentenceIndex, wordIndex), sentence.Words[wordIndex],
					word, gold.Position(i, j), remedy)
			}
			aligned[i][j] = sentence.Tags[wordIndex]
			wordIndex++
			if wordIndex == len(sentence.Words) {
				sentenceIndex++
				wordIndex = 0
			}
		}
	}
	if sentenceIndex < len(predicted.Sentences) {
		word := predicted.Sentences[sentenceIndex].Words[wordIndex]
		return nil, fmt.Errorf(truncated, predicted.Position(sentenceIndex, wordIndex), word, getLastPath(gold))
	}
	return aligned, nil
}

func getLastPath(c *corpus.Corpus) string { return c.Files[len(c.Files)-1].Path }
