package tagger_test

import (
	"context"
	"fmt"
	"log"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// priorTagger predicts the relative training frequencies of the tags for every word.
type priorTagger struct{ tags *dataset.Vocabulary }

func (p priorTagger) Encode(*tagger.Encoder) {}

func (p priorTagger) Tag(_ context.Context, sentences [][]string) (tags [][]string, _ error) {
	mostFrequent := p.tags.Items[slices.Index(p.tags.Counts, slices.Max(p.tags.Counts))]
	for _, words := range sentences {
		tags = append(tags, slices.Repeat([]string{mostFrequent}, len(words)))
	}
	return tags, nil
}

func (p priorTagger) Distributions(_ context.Context, sentences [][]string) (rows [][]float32, _ error) {
	var row []float32
	for _, count := range p.tags.Counts {
		row = append(row, float32(count)/8)
	}
	for _, words := range sentences {
		rows = append(rows, slices.Repeat(row, len(words)))
	}
	return rows, nil
}

var priorTrainer = &tagger.Trainer{
	Name: "prior",
	Train: func(_ context.Context, t *tagger.Training) (tagger.Tagger, error) {
		return priorTagger{t.Data.Tags}, nil
	},
	Decode: func(_ *tagger.Decoder, h *tagger.Header) (tagger.Tagger, error) { return priorTagger{h.Tags}, nil },
}

func fitPriorModel() *tagger.Model {
	sentence := dataset.Sentence{Words: strings.Fields("a b c d e f g h"), Tags: strings.Fields("V N N A N N V N")}
	data := dataset.Index([]dataset.Sentence{sentence})
	model, err := priorTrainer.Fit(context.Background(), tagger.Training{Data: data})
	if err != nil {
		log.Fatal(err)
	}
	return model
}

func ExampleModel_Rank() {
	ctx := context.Background()
	model := fitPriorModel()
	text := [][]string{{"word"}}
	tags, _ := model.Tag(ctx, text)
	ranked, _ := model.Rank(ctx, text, tags, 1)
	fmt.Println(ranked)
	// Output: [[{N 0.625} {V 0.25}]]
}

func ExampleResolveSettings() {
	width := tagger.Int("width", 2, 1, 3, "words on either side")
	options := []tagger.Option{width.Option, tagger.Float("rate", 0.5, 0, 1, "learning rate").Option}
	fmt.Println(tagger.ResolveSettings(options, tagger.Settings{"rate": "1e-1"}))
	fmt.Println(tagger.ResolveSettings(options, tagger.Settings{"width": "4"}))
	fmt.Println(tagger.ResolveSettings(options, tagger.Settings{"widht": "1"}))
	// Output:
	// rate=0.1 width=2 <nil>
	//  invalid value "4" for option width; expected an integer from 1 to 3
	//  unknown option "widht"; expected one of width, rate
}

func TestRankPutsThePredictedTagFirst(t *testing.T) {
	ranked, err := fitPriorModel().Rank(t.Context(), [][]string{{}, {"a"}}, [][]string{{}, {"A"}}, 5)
	expected := [][]tagger.Candidate{{{"A", 0.125}, {"N", 0.625}, {"V", 0.25}}}
	if err != nil || !reflect.DeepEqual(ranked, expected) {
		t.Errorf("got %v (%v), expected %v", ranked, err, expected)
	}
}

func TestRankAllKeepsTheOrderAcrossThreads(t *testing.T) {
	var sentences [][]string
	for i := range 500 {
		sentences = append(sentences, slices.Repeat([]string{"a"}, i%7))
	}
	tags, ranked, err := fitPriorModel().RankAll(t.Context(), sentences, 1, 3)
	isAllN := func(tags, words []string) bool { return slices.Equal(tags, slices.Repeat([]string{"N"}, len(words))) }
	if err != nil || !slices.EqualFunc(tags, sentences, isAllN) {
		t.Errorf("RankAll = %v, %v; expected N for every word", tags, err)
	}
	expected := slices.Repeat([][]tagger.Candidate{{{"N", 0.625}, {"V", 0.25}}}, len(slices.Concat(sentences...)))
	if !reflect.DeepEqual(ranked, expected) {
		t.Errorf("got %d tokens' candidates, expected %d of %v", len(ranked), len(expected), expected[0])
	}
}

func TestNewerFormatIsRejected(t *testing.T) {
	file := fitPriorModel().Marshal()
	file[strings.IndexByte(string(file), '\n')+1] += 2 // In a zigzag varint, this adds 1 to the version.
	const expected = "unsupported model format version 5"
	_, err := tagger.Catalog{priorTrainer}.Unmarshal(file)
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("error = %v, expected it to contain %q", err, expected)
	}
}

func FuzzDecodeResources(f *testing.F) {
	var e tagger.Encoder
	tagger.Resources{
		Clusters: tagger.Clusters{"a": "01"}, Lexicon: dataset.Lexicon{"a": {"N", "V"}},
		Vectors: &tagger.Vectors{Words: dataset.NewVocabulary([]string{"a"}), Dim: 2, Values: []float32{1, 2}},
	}.Encode(&e)
	f.Add(e.Data())
	f.Fuzz(func(t *testing.T, data []byte) {
		d := tagger.NewDecoder(data)
		if r := tagger.DecodeResources(d); d.Err() == nil && r.Vectors != nil {
			for _, word := range r.Vectors.Words.Items {
				if len(r.Vectors.FindRow(word)) != r.Vectors.Dim {
					t.Fatalf("%q: got %d values, expected %d", word, len(r.Vectors.FindRow(word)), r.Vectors.Dim)
				}
			}
		}
	})
}
