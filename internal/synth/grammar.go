package synth

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Indices of the morphological features, in alphabetical order of their names.
const (
	grammaticalCase = iota
	definiteness
	degree
	gender
	mood
	number
	person
	tense
	featureCount
)

// features stores one integer per feature: a value index or a value count.
type features [featureCount]int

var featureDefinitions = [featureCount]struct {
	name   string
	values []string
}{
	{"Case", []string{"Nom", "Acc", "Gen", "Dat", "Loc", "Ins", "Abl", "Ela", "Ill", "Ade", "All", "Ess"}},
	{"Definite", []string{"Ind", "Def"}},
	{"Degree", []string{"Pos", "Cmp", "Sup"}},
	{"Gender", []string{"Masc", "Fem", "Neut"}},
	{"Mood", []string{"Ind", "Cnd", "Sub", "Imp"}},
	{"Number", []string{"Sing", "Plur", "Dual"}},
	{"Person", []string{"3", "1", "2"}},
	{"Tense", []string{"Pres", "Past", "Fut", "Pqp"}},
}

// featureGrowthOrder lists the features in the order in which each gains a value as the tagset grows.
var featureGrowthOrder = []int{
	number, tense, grammaticalCase, person, gender, grammaticalCase, person, mood, grammaticalCase,
	degree, tense, gender, grammaticalCase, mood, definiteness, grammaticalCase, grammaticalCase, degree, tense,
	grammaticalCase, number, grammaticalCase, mood, grammaticalCase, grammaticalCase, grammaticalCase,
}

// Indices of the word classes.
const (
	noun = iota
	verb
	adjective
	adverb
	properNoun
	numeral
	pronoun
	determiner
	adposition
	conjunction
	particle
	punctuation
	classCount
)

var wordClasses = [classCount]struct {
	name        string
	lexemeCount int
	features    []int
}{
	{"NOUN", 1500, []int{grammaticalCase, definiteness, gender, number}},
	{"VERB", 700, []int{mood, number, person, tense}},
	{"ADJ", 500, []int{grammaticalCase, degree, gender, number}},
	{"ADV", 150, []int{degree}},
	{"PROPN", 400, []int{grammaticalCase}},
	{"NUM", 200, nil},
	{"PRON", 2, []int{grammaticalCase, number, person}},
	{"DET", 3, []int{grammaticalCase, gender, number}},
	{"ADP", 12, nil},
	{"CCONJ", 3, nil},
	{"PART", 4, nil},
	{"PUNCT", 3, nil},
}

// grammar is the morphology and lexicon of one language.
type grammar struct {
	valueCounts features // A feature with one value is not marked.
	verbFinal   bool
	classes     [classCount]class
}

type class struct {
	lexemes           []lexeme
	cumulativeWeights []float64 // The prefix sums of 1/rank.
	suffixes          [featureCount][]string
}

type lexeme struct {
	stem                 string
	gender, governedCase int
}

// lookUpQuantile returns the lexeme at quantile, in [0, 1), of the class's Zipf distribution.
func (c *class) lookUpQuantile(quantile float64) lexeme {
	i, _ := slices.BinarySearch(c.cumulativeWeights, quantile*c.cumulativeWeights[len(c.cumulativeWeights)-1])
	return c.lexemes[i]
}

func newGrammar(rng *rand.Rand, tagCount int) *grammar {
	g := &grammar{verbFinal: rng.IntN(2) == 0}
	for i := range g.valueCounts {
		g.valueCounts[i] = 1
	}
	for _, feature := range featureGrowthOrder {
		if g.countTags() < tagCount {
			g.valueCounts[feature]++
		}
	}
	var sharedSuffixes [featureCount][]string
	for feature, n := range g.valueCounts {
		sharedSuffixes[feature] = []string{""}
		for range n - 1 {
			sharedSuffixes[feature] = append(sharedSuffixes[feature], generateSyllables(rng, 1))
		}
	}
	for i := range g.classes {
		g.generateLexicon(rng, i)
		// Agreeing words share suffixes, but an open class may merge two of them (syncretism), so that only
		// the context disambiguates those forms.
		for _, feature := range wordClasses[i].features {
			suffixes := slices.Clone(sharedSuffixes[feature])
			if n := len(suffixes); i <= properNoun && n > 2 && rng.IntN(2) == 0 {
				suffixes[n-1] = suffixes[rng.IntN(n-1)]
			}
			g.classes[i].suffixes[feature] = suffixes
		}
	}
	return g
}

func (g *grammar) countTags() int {
	total := 0
	for _, class := range wordClasses {
		formCount := 1
		for _, feature := range class.features {
			formCount *= g.valueCounts[feature]
		}
		total += formCount
	}
	return total
}

func (g *grammar) generateLexicon(rng *rand.Rand, classIndex int) {
	c := &g.classes[classIndex]
	sum := 0.0
	derivations := []string{generateSyllables(rng, 1) + "n", generateSyllables(rng, 1) + "sh"}
	for rank := range wordClasses[classIndex].lexemeCount {
		stem := generateSyllables(rng, 1+rng.IntN(2))
		switch {
		case classIndex == punctuation:
			stem = ".?!"[rank : rank+1]
		case classIndex == numeral:
			stem = strconv.Itoa(1 + rng.IntN(10*(rank+1)))
		case classIndex == properNoun:
			stem = strings.ToUpper(stem[:1]) + stem[1:] + "r"
		case classIndex == particle && rank%2 == 0:
			stem = g.classes[adposition].lexemes[rank].stem
		case (classIndex == verb || classIndex == adjective) && rank%6 == 1:
			stem = g.classes[noun].lexemes[rank].stem
		case classIndex <= adverb && rng.IntN(8) > 0:
			stem += derivations[rng.IntN(len(derivations))]
		}
		sum += 1 / float64(rank+1)
		c.cumulativeWeights = append(c.cumulativeWeights, sum)
		c.lexemes = append(c.lexemes, lexeme{
			stem:         stem,
			gender:       rng.IntN(g.valueCounts[gender]),
			governedCase: rng.IntN(g.valueCounts[grammaticalCase]),
		})
	}
}

func generateSyllables(rng *rand.Rand, n int) string {
	const consonants = "bdfghjklmnprstvz"
	vowels := []rune("aeiouäö")
	var text []rune
	for range n {
		text = append(text, rune(consonants[rng.IntN(len(consonants))]), vowels[rng.IntN(len(vowels))])
	}
	return string(text)
}
