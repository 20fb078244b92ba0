// Package synth generates seeded artificial languages with inflection, agreement,
// ambiguity and a Zipfian lexicon, for the demo and for tests.
package synth

import (
	"math/rand/v2"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/random"
)

// Language is a named sample of an artificial language.
type Language struct {
	Name      string
	Sentences []dataset.Sentence
}

// GenerateDemoLanguages returns five languages of about 7,000 tokens each, with tagsets of 12 to several hundred tags.
func GenerateDemoLanguages(seed uint64) []Language {
	const tokenCount = 7000
	return []Language{
		{"synthetic-ako", Generate(seed, 12, tokenCount)},
		{"synthetic-belu", Generate(seed, 50, tokenCount)},
		{"synthetic-cirra", Generate(seed, 120, tokenCount)},
		{"synthetic-doven", Generate(seed, 220, tokenCount)},
		{"synthetic-eskal", Generate(seed, 380, tokenCount)},
	}
}

// Generate returns complete sentences with at least tokenCount tokens in total, in a language whose
// grammar has about tagCount tags, from 12 to 1,500. A short sample lacks the rarest tags. Tags have
// the format POS|Feature=Value|..., and a document has 20 sentences. For equal seed and tagCount, a
// shorter sample is a prefix of a longer one.
func Generate(seed uint64, tagCount, tokenCount int) []dataset.Sentence {
	const documentLength = 20
	rng := random.New(seed, "synthetic language", tagCount)
	g := generator{grammar: newGrammar(rng, tagCount), rng: rng}
	var sentences []dataset.Sentence
	for tokenCount > 0 {
		g.sentence = dataset.Sentence{Document: len(sentences) / documentLength}
		g.appendClause()
		if g.sampleBernoulli(0.25) {
			g.appendRandomWord(conjunction, features{})
			g.appendClause()
		}
		g.appendRandomWord(punctuation, features{})
		sentences = append(sentences, g.sentence)
		tokenCount -= len(g.sentence.Words)
	}
	return sentences
}

// generator implements the syntax: word order and agreement.
type generator struct {
	*grammar
	rng      *rand.Rand
	sentence dataset.Sentence
}

// sampleBernoulli returns true with probability p.
func (g *generator) sampleBernoulli(p float64) bool { return g.rng.Float64() < p }

// sampleFeatures samples a value index for every feature, with a bias towards low indices.
func (g *generator) sampleFeatures() features {
	var f features
	for i, n := range g.valueCounts {
		f[i] = g.rng.IntN(n)
		if g.sampleBernoulli(0.3) {
			f[i] = g.rng.IntN(f[i] + 1)
		}
	}
	return f
}

func (g *generator) appendClause() {
	subject := g.sampleFeatures()
	subject[grammaticalCase] = 0
	subject = g.appendNounPhrase(subject) // The verb agrees with the subject.
	if g.sampleBernoulli(0.15) {
		g.appendRandomWord(particle, features{})
	}
	if !g.verbFinal {
		g.appendRandomWord(verb, subject)
	}
	if g.sampleBernoulli(0.7) {
		g.appendNounPhrase(g.sampleFeatures())
	}
	if g.sampleBernoulli(0.5) {
		preposition := g.sampleLexeme(adposition)
		object := g.sampleFeatures()
		object[grammaticalCase] = preposition.governedCase
		g.appendInflectedWord(adposition, preposition, features{})
		g.appendNounPhrase(object)
	}
	if g.sampleBernoulli(0.3) {
		g.appendRandomWord(adverb, g.sampleFeatures())
	}
	if g.verbFinal {
		g.appendRandomWord(verb, subject)
	}
}

// appendNounPhrase appends a noun phrase with features f, and returns f with the gender of its head.
func (g *generator) appendNounPhrase(f features) features {
	kind := g.rng.Float64()
	switch {
	case kind < 0.15:
		g.appendRandomWord(pronoun, f)
	case kind < 0.25:
		g.appendRandomWord(properNoun, f)
	default:
		head := g.sampleLexeme(noun)
		f[gender] = head.gender
		if g.sampleBernoulli(0.55) {
			g.appendRandomWord(determiner, f)
		} else if g.sampleBernoulli(0.15) {
			g.appendRandomWord(numeral, f)
		}
		for g.sampleBernoulli(0.35) {
			g.appendRandomWord(adjective, f)
		}
		g.appendInflectedWord(noun, head, f)
	}
	return f
}

// sampleLexeme samples a lexeme of class with probability proportional to 1/rank.
func (g *generator) sampleLexeme(class int) lexeme {
	return g.classes[class].lookUpQuantile(g.rng.Float64())
}

func (g *generator) appendRandomWord(class int, f features) {
	g.appendInflectedWord(class, g.sampleLexeme(class), f)
}

func (g *generator) appendInflectedWord(class int, l lexeme, f features) {
	word := []string{l.stem}
	tag := []string{wordClasses[class].name}
	for _, feature := range wordClasses[class].features {
		if g.valueCounts[feature] > 1 {
			word = append(word, g.classes[class].suffixes[feature][f[feature]])
			definition := featureDefinitions[feature]
			tag = append(tag, definition.name+"="+definition.values[f[feature]])
		}
	}
	g.sentence.Words = append(g.sentence.Words, strings.Join(word, ""))
	g.sentence.Tags = append(g.sentence.Tags, strings.Join(tag, "|"))
}
