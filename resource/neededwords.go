package resource

import (
	"slices"
	"strings"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
)

// ReadNeededWords returns a value for Target.NeededWords: the union of
// trainingWords, the words of dev and those of the tokenised text at path.
func ReadNeededWords(
	path, encoding string, trainingWords *dataset.Vocabulary, dev []dataset.Sentence,
) (*dataset.Vocabulary, error) {
	needed := dataset.NewVocabulary(slices.Concat(trainingWords.Items, dataset.Index(dev).Words.Items))
	for words, err := range corpus.Text(corpus.Options{Encoding: encoding}, path) {
		if err != nil {
			return nil, err
		}
		for _, word := range words {
			if _, isKnown := needed.ID(word); !isKnown {
				needed.Add(strings.Clone(word))
			}
		}
	}
	return needed, nil
}
