package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/random"
)

// mockTagger replaces each gold tag with a random tag with probability errorRate · (1 + tagCount/700).
type mockTagger struct {
	name, grid                 string
	errorRate, trainingSeconds float64
}

var defaultMocks = []mockTagger{{"baseline", "", 0.2, 0.01}, {"hmm", "", 0.1, 0.1}, {"crf", "", 0.04, 9}}

const mockSentenceLength = 12

// simulateStudy returns a cross-validation study of corpora with Zipfian words and increasing tagset sizes.
func simulateStudy(corpusCount, tokenCount, foldCount int, mocks []mockTagger) *eval.Results {
	study := &eval.Results{Protocol: eval.Protocol{
		Split: "cv", Tokens: tokenCount, Folds: foldCount, RunFolds: foldCount, Seed: 1, Seeds: []uint64{1},
	}}
	for _, mock := range mocks {
		study.Systems = append(study.Systems, eval.System{Name: mock.name, Tagger: mock.name, Grid: mock.grid})
	}
	for i := range corpusCount {
		tags := make([]string, 12+i*i*1000/(corpusCount*corpusCount))
		for j := range tags {
			tags[j] = fmt.Sprintf("P%d|Case=C%d|Number=N%d", j%12, j/12%8, j/96)
		}
		generator := corpusGenerator{random.New(1, "corpus", i).Float64, tags}
		corpus := generator.generateCorpus(fmt.Sprint("corpus-", i+1), tokenCount, foldCount)
		for _, mock := range mocks {
			for foldIndex := range corpus.Folds {
				corpus.Runs = append(corpus.Runs, generator.generateRun(&corpus, foldIndex, mock))
			}
		}
		study.Datasets = append(study.Datasets, corpus)
	}
	return study
}

type corpusGenerator struct {
	sampleUniform func() float64
	tags          []string
}

// sampleZipf returns an index in [0, count) with an approximately Zipfian distribution.
func (g corpusGenerator) sampleZipf(count int) int {
	return int(math.Pow(float64(count+1), g.sampleUniform())) - 1
}

func (g corpusGenerator) generateCorpus(name string, tokenCount, foldCount int) eval.Dataset {
	corpus := eval.Dataset{
		Name: name, Corpus: name, Layer: "upos+feats",
		Folds: make([]dataset.Fold, foldCount), CoarseTagCounts: map[string]int{},
	}
	for sentenceIndex := range tokenCount / mockSentenceLength {
		var sentence dataset.Sentence
		for range mockSentenceLength {
			tagIndex := g.sampleZipf(len(g.tags))
			sentence.Words = append(sentence.Words, fmt.Sprint("w", g.sampleZipf(tokenCount)))
			sentence.Tags = append(sentence.Tags, g.tags[tagIndex])
			corpus.CoarseTagCounts[fmt.Sprint("P", tagIndex%12)]++
		}
		corpus.Sentences = append(corpus.Sentences, sentence)
		for foldIndex := range corpus.Folds {
			fold := &corpus.Folds[foldIndex]
			if sentenceIndex%foldCount == foldIndex {
				fold.Test = append(fold.Test, sentenceIndex)
			} else {
				fold.Train = append(fold.Train, sentenceIndex)
			}
		}
	}
	return corpus
}

func (g corpusGenerator) generateRun(corpus *eval.Dataset, foldIndex int, mock mockTagger) eval.Run {
	run := eval.Run{
		System: mock.name, Fold: foldIndex,
		TrainSeconds: mock.trainingSeconds, TagSeconds: mock.trainingSeconds / 100, ModelBytes: 1 << 20,
	}
	for _, sentence := range dataset.SelectSentences(corpus.Sentences, corpus.Folds[foldIndex].Test) {
		for _, tag := range sentence.Tags {
			if g.sampleUniform() < mock.errorRate*(1+float64(len(g.tags))/700) {
				tag = g.tags[g.sampleZipf(len(g.tags))]
			}
			run.Predicted = append(run.Predicted, tag)
		}
	}
	return run
}

// newMinimalStudy returns a study whose scores are easy to verify. On cats, old tags 2 of 4 tokens
// correctly and new 3; "cat" and "purrs" are OOV. On dogs, no token is OOV and new has no run.
func newMinimalStudy() *eval.Results {
	newSentence := func(words, tags string) dataset.Sentence {
		return dataset.Sentence{Words: strings.Fields(words), Tags: strings.Fields(tags)}
	}
	training := newSentence("the dog the dog", "D N D V")
	folds := []dataset.Fold{{Train: []int{0}, Test: []int{1}}}
	return &eval.Results{
		Protocol: eval.Protocol{Split: "official", Tokens: 8},
		Systems:  []eval.System{{Name: "old", Tagger: "baseline"}, {Name: "new"}},
		Datasets: []eval.Dataset{{
			Name: "cats", Group: "Feline", ReferenceAccuracy: 80, CorpusTokens: 1000, CorpusTags: 9,
			CoarseTagCounts: map[string]int{"NOUN": 1, "X": 3},
			Sentences:       []dataset.Sentence{training, newSentence("the cat purrs dog", "D N V X")},
			Folds:           folds,
			Runs: []eval.Run{
				{System: "old", Predicted: strings.Fields("D N N N")},
				{System: "new", Predicted: strings.Fields("D N V N")},
			},
		}, {
			Name: "dogs", Group: "Canine", BelowSampleSize: true,
			MissingReasons: map[string]string{"new": "timeout exceeded"},
			Sentences:      []dataset.Sentence{training, newSentence("the the", "D D")},
			Folds:          folds,
			Runs:           []eval.Run{{System: "old", Predicted: strings.Fields("D D")}},
		}},
	}
}

// newFullStudy returns a study for which every standard output is non-empty.
func newFullStudy() *eval.Results {
	gridPoints := []mockTagger{{"p1", "grid", 0.1, 1}, {"p2", "grid", 0.2, 1}}
	study := simulateStudy(7, 600, 2, append(gridPoints, defaultMocks...))
	sweeps := []eval.Sweep{eval.LearningCurve, eval.LearningCurve, eval.GranularitySweep, eval.GranularitySweep}
	for i, sweep := range sweeps {
		study.Datasets[i+1].Sweep = sweep
		study.Datasets[i+1].Corpus = "語"
	}
	return study
}
