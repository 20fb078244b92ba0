package features

import (
	"errors"

	"github.com/tagbench/tagbench/tagger"
)

// NGrams is the option that sets the number of character n-gram attributes.
var NGrams = tagger.Int("ngrams", 750, 0, 100000, "number of most frequent character 1- to 4-grams used as features")

var (
	useWords      = tagger.Bool("words", true, "use the lower-cased words in the context window as features")
	windowRadius  = tagger.Int("window", 1, 0, 3, "context window radius, in words")
	lowerNGrams   = tagger.Bool("lower-ngrams", false, "lower-case words before extracting n-grams")
	lowerClusters = tagger.Bool("lower-clusters", false, "look up clusters by the lower-cased word only")
)

// Options lists the options of an Extractor. The defaults are those of the paper's best CRF.
var Options = []tagger.Option{
	useWords.Option, windowRadius.Option, NGrams.Option, lowerNGrams.Option,
	tagger.UseClusters.Option, lowerClusters.Option, tagger.UseLexicon.Option,
}

// CheckSettings returns an error if settings can result in an empty feature set.
func CheckSettings(settings tagger.Settings) error {
	if useWords.In(settings) || NGrams.In(settings) > 0 ||
		tagger.UseClusters.In(settings) == tagger.ResourceOn || tagger.UseLexicon.In(settings) == tagger.ResourceOn {
		return nil
	}
	return errors.New("empty feature set with words=false and ngrams=0; set clusters=on or lexicon=on")
}
