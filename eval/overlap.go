package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// DataRole is the role that evaluation data had in a model's training.
type DataRole string

const (
	// HeldOutData shares at most naturally repeated sentences with the training data.
	HeldOutData DataRole = "held-out"
	// DevData was, wholly or substantially, the dev set for early stopping.
	DevData DataRole = "dev"
	// PartlyTrainingData includes a substantial amount of training data.
	PartlyTrainingData DataRole = "partly-training"
	// TrainingData consists of training sentences only.
	TrainingData DataRole = "training"
)

// Overlap describes what evaluation data shares with a model's training data.
type Overlap struct {
	Role DataRole
	// InTraining marks the sentences that are in the training data.
	InTraining []bool
	// TrainingTokens counts the tokens of those sentences, and Tokens those of all sentences.
	TrainingTokens, Tokens int
}

// findOverlap compares gold with the sentences that a model was trained on. It requires
// header.Words, and uses the header's fingerprints unless they are empty.
func findOverlap(gold *corpus.Corpus, header *tagger.Header) Overlap {
	inTraining := make([]bool, len(gold.Sentences))
	inDev := make([]bool, len(gold.Sentences))
	inVocabulary := make([]bool, len(gold.Sentences))
	for i, sentence := range gold.Sentences {
		inVocabulary[i] = !slices.ContainsFunc(sentence.Words, func(word string) bool {
			_, known := header.Words.ID(word)
			return !known
		})
		inTraining[i] = inVocabulary[i] && header.TrainFingerprint.Contains(sentence.Words, header.Words)
		inDev[i] = header.DevFingerprint.Contains(sentence.Words, header.Words)
	}
	markByVocabulary(gold.Sentences, header.Words, inVocabulary, inTraining)
	overlap := Overlap{
		Role:           HeldOutData,
		InTraining:     inTraining,
		TrainingTokens: countMarkedTokens(gold.Sentences, inTraining),
		Tokens:         dataset.CountTokens(gold.Sentences),
	}
	trainingSize := 0
	for _, count := range header.Words.Counts {
		trainingSize += int(count)
	}
	switch {
	case overlap.TrainingTokens == overlap.Tokens:
		overlap.Role = TrainingData
	case isSubstantial(gold, inTraining, trainingSize):
		overlap.Role = PartlyTrainingData
	case isSubstantial(gold, inDev, math.MaxInt):
		overlap.Role = DevData
	}
	return overlap
}

// IncludesTraining reports whether the overlap exceeds natural repetition.
func (o Overlap) IncludesTraining() bool {
	return o.Role == TrainingData || o.Role == PartlyTrainingData
}

// CheckHeldOut fails if gold, read from selection, is a directory or treebank
// that includes training data. A file always passes: the caller chose its content.
func CheckHeldOut(gold *corpus.Corpus, selection corpus.Selection, header *tagger.Header) error {
	if !selection.Collection {
		return nil
	}
	overlap := findOverlap(gold, header)
	// The test part of a formulaic corpus repeats its train part, but is still the standard test set.
	isStandardTest := selection.Official && 2*overlap.TrainingTokens < overlap.Tokens
	if !overlap.IncludesTraining() || isStandardTest {
		return nil
	}
	return fmt.Errorf("%s resolves to the model's training data (%d of %d tokens); evaluate on held-out data, "+
		"cross-validate with 'tagbench compare', or specify a file such as %s for the training accuracy",
		selection.Name, overlap.TrainingTokens, overlap.Tokens, gold.Files[0].Path)
}

func countMarkedTokens(sentences []dataset.Sentence, marked []bool) int {
	tokenCount := 0
	for i, sentence := range sentences {
		if marked[i] {
			tokenCount += len(sentence.Words)
		}
	}
	return tokenCount
}

// isSubstantial reports whether the marked sentences, which are in a set of setSize tokens,
// exceed the overlap expected from natural repetition. That is true if they cover half of gold
// or a whole file. Otherwise short and recurring sentences, such as "Thanks .", are excluded,
// and the remainder must cover a tenth of gold or half of setSize.
func isSubstantial(gold *corpus.Corpus, marked []bool, setSize int) bool {
	const (
		minFileTokens     = 20
		minSentenceTokens = 5
		minSentenceCount  = 5
	)
	goldSize := dataset.CountTokens(gold.Sentences)
	if 2*countMarkedTokens(gold.Sentences, marked) >= goldSize {
		return true
	}
	for _, file := range gold.Files {
		isWholeFile := !slices.Contains(marked[file.From:file.To], false)
		if isWholeFile && dataset.CountTokens(gold.Sentences[file.From:file.To]) >= minFileTokens {
			return true
		}
	}
	firstOccurrences := dataset.FindFirstOccurrences(gold.Sentences)
	distinct := map[int]bool{}
	tokenCount := 0
	for i, sentence := range gold.Sentences {
		if !marked[i] || len(sentence.Words) < minSentenceTokens {
			continue
		}
		if first := firstOccurrences[i]; !distinct[first] {
			distinct[first] = true
			tokenCount += len(sentence.Words)
		}
	}
	return len(distinct) >= minSentenceCount && (10*tokenCount >= goldSize || 2*tokenCount >= setSize)
}

// markByVocabulary marks the training data that no fingerprint matches, because
// the model predates fingerprints or the sentence boundaries have changed. It
// tests each maximal span of sentences without OOV words.
func markByVocabulary(sentences []dataset.Sentence, vocabulary *dataset.Vocabulary, inVocabulary, inTraining []bool) {
	minHapaxCount := computeMinHapaxCount(vocabulary)
	for start := 0; start < len(sentences); start++ {
		end := start
		for end < len(sentences) && inVocabulary[end] {
			end++
		}
		run := sentences[start:end]
		// A span may include adjacent held-out sentences, so a fingerprint match takes precedence.
		unexplained := 2*countMarkedTokens(run, inTraining[start:end]) < dataset.CountTokens(run)
		if unexplained && isTrainingSpan(run, vocabulary, minHapaxCount) {
			for i := start; i < end; i++ {
				inTraining[i] = true
			}
		}
		start = end
	}
}

// isTrainingSpan reports whether sentences without OOV words have exactly the
// training counts, or at least minHapaxCount distinct training hapaxes.
func isTrainingSpan(run []dataset.Sentence, vocabulary *dataset.Vocabulary, minHapaxCount int) bool {
	counts := map[int32]int32{}
	for _, sentence := range run {
		for _, word := range sentence.Words {
			id, _ := vocabulary.ID(word)
			counts[id]++
		}
	}
	sameCounts := len(counts) == vocabulary.Len()
	hapaxCount := 0
	for id, count := range counts {
		sameCounts = sameCounts && count == vocabulary.Counts[id]
		if vocabulary.Counts[id] == 1 && count == 1 {
			hapaxCount++
		}
	}
	return sameCounts || hapaxCount >= minHapaxCount
}

// computeMinHapaxCount returns the minimum number of training hapaxes without an intervening OOV word that is
// improbable in held-out text. With N1 and N2 word types seen once and twice, Good-Turing gives OOV words the mass N1
// and hapaxes 2·N2, so k hapaxes precede the next OOV word with probability (2·N2 / (N1 + 2·N2))^k.
func computeMinHapaxCount(vocabulary *dataset.Vocabulary) int {
	const significanceLevel = 1e-9
	oovMass := 1.0 // Add-one smoothing of N1 and N2.
	hapaxMass := 2.0
	for _, count := range vocabulary.Counts {
		switch count {
		case 1:
			oovMass++
		case 2:
			hapaxMass += 2
		}
	}
	return int(math.Ceil(math.Log(significanceLevel) / math.Log(hapaxMass/(oovMass+hapaxMass))))
}
