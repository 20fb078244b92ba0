package record

import (
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// Sample contains the sentences of a dataset and its folds.
type Sample struct {
	Sentences []dataset.Sentence
	Folds     []dataset.Fold
	// InnerFolds, if set, split the training sentences of each fold for the selection of a grid point.
	InnerFolds []dataset.Fold
}

// GetFold returns the fold that job trains and tests on.
func (s *Sample) GetFold(job *Job) dataset.Fold {
	if job.UsesInnerFold {
		return s.InnerFolds[job.FoldIndex]
	}
	return s.Folds[job.FoldIndex]
}

// CountTestTokens returns the test token count of each fold.
func (s *Sample) CountTestTokens() []int {
	counts := make([]int, len(s.Folds))
	for i, fold := range s.Folds {
		counts[i] = dataset.CountTokens(dataset.SelectSentences(s.Sentences, fold.Test))
	}
	return counts
}

// Encode returns the serialisation of s.
func (s *Sample) Encode() []byte {
	var e tagger.Encoder
	var words, tags []string
	var lengths, documents []int
	for _, sentence := range s.Sentences {
		words = append(words, sentence.Words...)
		tags = append(tags, sentence.Tags...)
		lengths = append(lengths, len(sentence.Words))
		documents = append(documents, sentence.Document)
	}
	encodeTokens(&e, words)
	encodeTokens(&e, tags)
	encodeDeltas(&e, lengths)
	encodeDeltas(&e, documents)
	encodeFolds(&e, s.Folds)
	if s.InnerFolds != nil {
		encodeFolds(&e, s.InnerFolds)
	}
	return e.Data()
}

// DecodeSample is the inverse of Sample.Encode.
func DecodeSample(data []byte) (*Sample, error) {
	d := tagger.NewDecoder(data)
	words := decodeTokens(d)
	tags := decodeTokens(d)
	lengths := decodeDeltas(d)
	documents := decodeDeltas(d)
	if !d.Require(len(words) == len(tags) && len(lengths) == len(documents)) {
		return nil, d.Err()
	}
	s := &Sample{Sentences: make([]dataset.Sentence, len(lengths))}
	for i, n := range lengths {
		if !d.Require(0 <= n && n <= len(words)) {
			return nil, d.Err()
		}
		s.Sentences[i] = dataset.Sentence{Words: words[:n:n], Tags: tags[:n:n], Document: documents[i]}
		words = words[n:]
		tags = tags[n:]
	}
	s.Folds = decodeFolds(d, len(lengths))
	if d.Len() > 0 {
		s.InnerFolds = decodeFolds(d, len(lengths))
	}
	return s, d.Err()
}

func encodeFolds(e *tagger.Encoder, folds []dataset.Fold) {
	e.Int(len(folds))
	for _, fold := range folds {
		encodeDeltas(e, fold.Train)
		encodeDeltas(e, fold.Dev)
		encodeDeltas(e, fold.Test)
	}
}

func decodeFolds(d *tagger.Decoder, sentenceCount int) (folds []dataset.Fold) {
	decodeIndices := func() []int {
		indices := decodeDeltas(d)
		d.Require(!slices.ContainsFunc(indices, func(i int) bool { return i < 0 || i >= sentenceCount }))
		return indices
	}
	foldCount := d.Int()
	for len(folds) < foldCount && d.Err() == nil {
		folds = append(folds, dataset.Fold{Train: decodeIndices(), Dev: decodeIndices(), Test: decodeIndices()})
	}
	return folds
}

// encodeTokens writes the distinct tokens, followed by the ID of each token.
func encodeTokens(e *tagger.Encoder, tokens []string) {
	var vocabulary dataset.Vocabulary
	ids := make([]int32, len(tokens))
	for i, token := range tokens {
		ids[i] = vocabulary.Add(token)
	}
	e.Strings(vocabulary.Items)
	e.Varints(ids)
}

func decodeTokens(d *tagger.Decoder) []string {
	items := d.Strings()
	ids := d.Varints()
	tokens := make([]string, len(ids))
	for i, id := range ids {
		if !d.Require(0 <= id && int(id) < len(items)) {
			return nil
		}
		tokens[i] = items[id]
	}
	return tokens
}

// encodeDeltas writes values[i] - values[i-1], which is small for ascending indices.
func encodeDeltas(e *tagger.Encoder, values []int) {
	deltas := make([]int32, len(values))
	previous := 0
	for i, value := range values {
		deltas[i] = int32(value - previous)
		previous = value
	}
	e.Varints(deltas)
}

func decodeDeltas(d *tagger.Decoder) []int {
	deltas := d.Varints()
	values := slices.Grow([]int(nil), len(deltas))
	value := 0
	for _, delta := range deltas {
		value += int(delta)
		values = append(values, value)
	}
	return values
}
