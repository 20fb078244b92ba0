package hmm

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func trainModel(
	t *testing.T, trainer *tagger.Trainer, sentences []dataset.Sentence,
	settings tagger.Settings, lexicon dataset.Lexicon,
) *model {
	t.Helper()
	fitted, err := trainer.Fit(t.Context(), tagger.Training{
		Data: dataset.Index(sentences), Settings: settings, Resources: tagger.Resources{Lexicon: lexicon},
	})
	if err != nil {
		t.Fatal(err)
	}
	return fitted.Tagger.(*model)
}

// referenceModel computes path probabilities directly from n-gram counts. It shares
// only the interpolation weights with the model under test.
type referenceModel struct {
	*model
	frequencies map[[4]string]float64
}

func (reference referenceModel) listStates(s dataset.Sentence) []string {
	states := []string{"$", "$"}
	for i, tag := range s.Tags {
		if reference.variant == tnt && isCapitalised(s.Words[i]) {
			tag += "^"
		}
		states = append(states, tag)
	}
	return append(states, "$")
}

// visitEvents calls visit for each transition and emission in s, with the (event,
// context) key pair of each of the three orders.
func (reference referenceModel) visitEvents(
	s dataset.Sentence, visit func(weights [3]float64, tuples [3][2][4]string),
) {
	states := reference.listStates(s)
	for i := range len(s.Words) + 1 {
		a := states[i]
		b := states[i+1]
		c := states[i+2]
		visit(reference.lambda, [3][2][4]string{
			{{"c", c}, {"events"}}, {{"bc", b, c}, {"b", b}}, {{"abc", a, b, c}, {"ab", a, b}},
		})
		if i < len(s.Words) {
			w := s.Words[i]
			visit(reference.mu, [3][2][4]string{
				{{"w", w}, {"tokens"}}, {{"cw", c, w}, {"c.", c}}, {{"bcw", b, c, w}, {"bc.", b, c}},
			})
		}
	}
}

func (reference referenceModel) computeProbability(s dataset.Sentence) float64 {
	product := 1.0
	reference.visitEvents(s, func(weights [3]float64, tuples [3][2][4]string) {
		p := 0.0
		for order, tuple := range tuples {
			p += weights[order] * reference.frequencies[tuple[0]] / max(reference.frequencies[tuple[1]], 1)
		}
		if word := tuples[1][0]; word[0] == "cw" && reference.frequencies[word] == 0 {
			p = 0 // A known word is restricted to its training tags.
		}
		product *= p
	})
	return product
}

func TestInferenceEqualsEnumeration(t *testing.T) {
	words := []string{"a", "b", "C", "d"}
	tags := []string{"W", "X", "Y", "Z"}
	for trial := range 60 {
		rng := random.New(1, "enumeration", trial)
		trainer := []*tagger.Trainer{TnT, Trainer}[trial%2]
		training := []dataset.Sentence{{Words: words, Tags: tags}}
		for range 3 + trial {
			var s dataset.Sentence
			for tag := 0; len(s.Words) == 0 || rng.IntN(4) > 0; {
				tag = (tag + rng.IntN(3)) % len(tags)
				s.Words = append(s.Words, words[(tag+rng.IntN(3))%len(words)])
				s.Tags = append(s.Tags, tags[tag])
			}
			training = append(training, s)
		}
		m := trainModel(t, trainer, training, tagger.Settings{"beam": "1e30"}, nil)
		reference := referenceModel{m, map[[4]string]float64{}}
		for _, s := range training {
			reference.visitEvents(s, func(_ [3]float64, tuples [3][2][4]string) {
				for _, tuple := range tuples {
					reference.frequencies[tuple[0]]++
					reference.frequencies[tuple[1]]++
				}
			})
		}
		n := 1 + trial/2%5
		s := dataset.Sentence{Words: make([]string, n), Tags: make([]string, n)}
		for i := range n {
			s.Words[i] = words[rng.IntN(len(words))]
		}
		var best, total float64
		marginals := make([]float64, n*len(tags))
		for path := range 1 << (2 * n) {
			for i := range n {
				s.Tags[i] = tags[path>>(2*i)&3]
			}
			p := reference.computeProbability(s)
			best = max(best, p)
			total += p
			for i := range n {
				marginals[i*len(tags)+path>>(2*i)&3] += p
			}
		}
		tagged, _ := reference.Tag(t.Context(), [][]string{s.Words})
		got := reference.computeProbability(dataset.Sentence{Words: s.Words, Tags: tagged[0]})
		if got < best*(1-1e-9) {
			t.Errorf("trial %d: path %v has probability %g, expected the maximum %g", trial, tagged[0], got, best)
		}
		rows, _ := reference.Distributions(t.Context(), [][]string{s.Words})
		for i, expected := range marginals {
			if !(math.Abs(float64(rows[0][i])-expected/total) < 1e-5) {
				t.Fatalf("trial %d: marginal %d is %g, expected %g", trial, i, rows[0][i], expected/total)
			}
		}
	}
}

func TestDeletedInterpolationMatchesWorkedExample(t *testing.T) {
	// $$A (count 3) has the estimate 1 at both the bigram and trigram orders. $AB and
	// AB$ (count 2 each) tie likewise at 1/2 and 1. $AC has count 1 at every order and
	// is ignored. AC$ (count 1) selects the unigram. Smoothing adds 1 to each order.
	m := trainModel(t, Trainer, testutil.ParseSentences("a/A b/B", "a/A b/B", "a/A c/C"), nil, nil)
	if expected := [3]float64{2. / 11, 1. / 11, 8. / 11}; m.lambda != expected {
		t.Errorf("lambda is %v, expected %v", m.lambda, expected)
	}
}

func TestSuffixSmoothingMatchesWorkedExample(t *testing.T) {
	// For "zé": P(N) is 3/4 for the empty suffix and 1/2 for "é". "©" shares
	// only its last byte with "é", and a partial character is not a suffix.
	training := testutil.ParseSentences("aé/N bé/V c©/N d/N")
	for _, trainer := range []*tagger.Trainer{TnT, Trainer} {
		u := trainModel(t, trainer, training, nil, nil).getUnknownWordModel()
		theta := math.Sqrt(0.125)
		expected := (0.5 + theta*0.75) / (1 + theta)
		if trainer == Trainer {
			theta = math.Sqrt(0.75*0.125*0.125 + 0.25*0.375*0.375)
			expected = (theta*0.75/(1+theta) + theta*0.5) / (1 + theta)
		}
		got := u.findCandidates("zé", false, make([]float64, u.boundaryState))
		if len(got) != 2 || got[0].state != 0 || math.Abs(got[0].emission-expected/0.75) > 1e-6 {
			t.Errorf("%s: got candidates %v, expected emission %g for state 0", trainer.Name, got, expected/0.75)
		}
	}
}

func TestUnknownWordsUseSuffixesClassesAndLexicon(t *testing.T) {
	training := testutil.ParseSentences("the/D cats/N walked/V", "the/D dogs/N talked/V", "the/D 12/C hens/N parked/V",
		"the/D 4./O", "Anna/P barked/V", "Bea/P")
	lexicon := dataset.Lexicon{"shed": {"N", "unknown-tag"}, "bed": {"unknown-tag"}, "cats": {"V"}}
	for _, c := range []struct {
		trainer  *tagger.Trainer
		lexicon  dataset.Lexicon
		expected string
	}{
		{Trainer, nil, "The/D 907/C rats/N jumped/V"},
		{Trainer, nil, "the/D 907./O"},
		{Trainer, nil, "Carla/P shed/V"},
		{TnT, nil, "Carla/P shed/V"},
		{Trainer, lexicon, "Carla/P shed/N"},
		{TnT, lexicon, "Shed/N"},
		{Trainer, lexicon, "the/D cats/N bed/V"},
	} {
		expected := testutil.ParseSentences(c.expected)
		got, _ := trainModel(t, c.trainer, training, nil, c.lexicon).Tag(t.Context(), dataset.ListWords(expected))
		if !slices.Equal(got[0], expected[0].Tags) {
			t.Errorf("%s: got %v, expected %s", c.trainer.Name, got[0], c.expected)
		}
	}
}

func TestClassifyTokenMatchesNumbersAndEntities(t *testing.T) {
	examples := [classCount]string{". - & &; 1abcd a1 1-a", "0 1984", "15.", "3.14 12:30 -4", "1960s 21st", "&amp;"}
	for class, words := range examples {
		for word := range strings.FieldsSeq(words) {
			if got := classifyToken(word); got != class {
				t.Errorf("%q is in class %d, expected %d", word, got, class)
			}
		}
	}
}

func TestLatticeSizeIsBoundedForPlaceholderWords(t *testing.T) {
	sentences := synth.Generate(1, 200, 3000)
	for _, s := range sentences {
		for i := range s.Words {
			s.Words[i] = "_"
		}
	}
	l := &lattice{model: trainModel(t, Trainer, sentences, tagger.Settings{"beam": "1e30"}, nil)}
	l.runViterbi(slices.Repeat([]string{"_"}, 10))
	if limit := 10 * 2 * maxBeamNodes; len(l.nodes) > limit {
		t.Errorf("got %d nodes for 10 words, expected at most %d", len(l.nodes), limit)
	}
}

func BenchmarkTrainAndTag(b *testing.B) {
	sentences := synth.Generate(1, 200, 200_000)
	data := dataset.Index(sentences[:len(sentences)/2])
	text := dataset.ListWords(sentences[len(sentences)/2:])
	for b.Loop() {
		m, err := Trainer.Fit(b.Context(), tagger.Training{Data: data})
		if err == nil {
			_, err = m.Tag(b.Context(), text)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

func TestDecodeRejectsNegativeInterpolationWeight(t *testing.T) {
	fitted, err := Trainer.Fit(t.Context(), tagger.Training{Data: dataset.Index(testutil.ParseSentences("a/A b/B"))})
	if err != nil {
		t.Fatal(err)
	}
	fitted.Tagger.(*model).lambda[0] = -1
	if _, err := (tagger.Catalog{Trainer}).Unmarshal(fitted.Marshal()); err == nil {
		t.Error("expected an error for lambda[0] = -1")
	}
}
