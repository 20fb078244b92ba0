package bench_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/report"
	"github.com/tagbench/tagbench/tagger"
)

var suffixLengthOption = tagger.Int("letters", 2, 1, 10, "suffix length in characters")

var suffixTrainer = &tagger.Trainer{
	Name:     "ending",
	Summary:  "the most frequent tag of a word's suffix",
	Revision: 1,
	Options:  []tagger.Option{suffixLengthOption.Option},
	Train: func(_ context.Context, t *tagger.Training) (tagger.Tagger, error) {
		m := &suffixTagger{
			suffixLength: suffixLengthOption.In(t.Settings),
			defaultTag:   t.Data.Tags.Items[0],
			tagsBySuffix: map[string]string{},
		}
		counts := map[[2]string]int{}
		for i, word := range t.Data.WordIDs {
			suffix := m.getSuffix(t.Data.Words.Items[word])
			tag := t.Data.Tags.Items[t.Data.TagIDs[i]]
			counts[[2]string{suffix, tag}]++
			if counts[[2]string{suffix, tag}] > counts[[2]string{suffix, m.tagsBySuffix[suffix]}] {
				m.tagsBySuffix[suffix] = tag
			}
		}
		return m, nil
	},
}

type suffixTagger struct {
	suffixLength int
	defaultTag   string
	tagsBySuffix map[string]string
}

func (m *suffixTagger) getSuffix(word string) string {
	runes := []rune(word)
	return string(runes[max(0, len(runes)-m.suffixLength):])
}

func (m *suffixTagger) Tag(ctx context.Context, sentences [][]string) ([][]string, error) {
	tags := make([][]string, len(sentences))
	for i, words := range sentences {
		for _, word := range words {
			tags[i] = append(tags[i], cmp.Or(m.tagsBySuffix[m.getSuffix(word)], m.defaultTag))
		}
	}
	return tags, ctx.Err()
}

// Encode is left empty, and the trainer has no Decode, since this tagger is never saved.
func (m *suffixTagger) Encode(*tagger.Encoder) {}

// This example compares a user-defined tagger with built-in taggers on the same folds.
func Example_ownTagger() {
	var sentences []corpus.Sentence
	for i := range 40 { // All nouns and verbs are OOV, so only suffix or context predicts the tag.
		sentences = append(sentences, corpus.Sentence{
			Words: []string{"the", fmt.Sprintf("n%der", i), fmt.Sprintf("v%ded", i), "."},
			Tags:  []string{"DET", "NOUN", "VERB", "PUNCT"},
		})
	}
	dir, err := os.MkdirTemp("", "results")
	exitOnError(err)
	defer os.RemoveAll(dir)

	ctx := context.Background()
	trainers := append(catalog.All(), suffixTrainer)
	plan, err := bench.NewPlan(ctx, &bench.Study{
		Corpora:  []bench.Corpus{{Name: "toy", Sentences: sentences}},
		Taggers:  []bench.Tagger{{Kind: "baseline"}, {Kind: "hmm"}, {Kind: "ending"}},
		Protocol: bench.DefaultProtocol(),
	}, trainers, dir)
	exitOnError(err)
	exitOnError(plan.Run(ctx, trainers, bench.Options{}))
	results, _, err := plan.Results()
	exitOnError(err)
	exitOnError(report.Write(dir, results))

	analysis, err := eval.Analyse(results, 1)
	exitOnError(err)
	for i, score := range analysis.Corpora[0].Scores {
		fmt.Printf("%s %.0f%%\n", analysis.Entrants[i].Name, score.Counts.All.Percent())
	}
	// Output:
	// baseline 75%
	// hmm 100%
	// ending 100%
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
