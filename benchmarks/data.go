package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
)

// split specifies a training and a test file in splits/, and the paths of additional corpora to tag.
type split struct {
	name       string
	extraPaths []string
}

// maxTextTokens is the maximum token count of the tagging input.
const maxTextTokens = 1_000_000

// splitData holds the sentences of a split.
type splitData struct {
	train, test []dataset.Sentence
	// text is test followed by the extra sentences that duplicate neither a training sentence nor an earlier one.
	text []dataset.Sentence
}

func (s *session) getDataPath(name string) string {
	return filepath.Join(s.dataDirectory, filepath.FromSlash(name))
}

func (s *session) readSentences(name string) ([]dataset.Sentence, error) {
	path := s.getDataPath(name)
	if !strings.HasPrefix(name, "text/") {
		c, err := corpus.Read(s.ctx, corpus.Options{}, path)
		if err != nil {
			return nil, err
		}
		return c.Sentences, nil
	}
	var sentences []dataset.Sentence
	for words, err := range corpus.Text(corpus.Options{}, path) {
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, dataset.Sentence{Words: slices.Clone(words)})
	}
	return sentences, nil
}

func (s *session) loadSplit(data split) (loaded splitData, err error) {
	if loaded.train, err = s.readSentences("splits/" + data.name + ".train.tsv.gz"); err != nil {
		return loaded, err
	}
	if loaded.test, err = s.readSentences("splits/" + data.name + ".test.tsv.gz"); err != nil {
		return loaded, err
	}
	var extra []dataset.Sentence
	for _, name := range data.extraPaths {
		sentences, err := s.readSentences(name)
		if err != nil {
			return loaded, err
		}
		extra = append(extra, sentences...)
	}
	extra = removeDuplicates(extra, slices.Concat(loaded.train, loaded.test))
	loaded.text = truncateToTokenCount(slices.Concat(loaded.test, extra), maxTextTokens)
	return loaded, nil
}

// removeDuplicates returns the first occurrence of each of sentences that is not in excluded. It
// compares only letters, because some corpora exist both with and without punctuation.
func removeDuplicates(sentences, excluded []dataset.Sentence) (result []dataset.Sentence) {
	seen := map[string]bool{}
	for i, sentence := range slices.Concat(excluded, sentences) {
		letters := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return r
			}
			return -1
		}, strings.Join(sentence.Words, ""))
		if i >= len(excluded) && !seen[letters] {
			result = append(result, sentence)
		}
		seen[letters] = true
	}
	return result
}

// truncateToTokenCount returns the shortest prefix of sentences with at least tokenCount tokens, or all of sentences.
func truncateToTokenCount(sentences []dataset.Sentence, tokenCount int) []dataset.Sentence {
	for i, sentence := range sentences {
		tokenCount -= len(sentence.Words)
		if tokenCount <= 0 {
			return sentences[:i+1]
		}
	}
	return sentences
}

// selectEveryNthSentence returns the sentences whose index is a multiple of n.
func selectEveryNthSentence(sentences []dataset.Sentence, n int) (result []dataset.Sentence) {
	for i := 0; i < len(sentences); i += n {
		result = append(result, sentences[i])
	}
	return result
}

// addMissingTags appends to sample a one-word sentence for each tag that occurs in all but not in sample.
func addMissingTags(sample, all []dataset.Sentence) []dataset.Sentence {
	tags := dataset.Index(sample).Tags
	for _, sentence := range all {
		for i, tag := range sentence.Tags {
			if _, present := tags.ID(tag); !present {
				tags.Add(tag)
				sample = append(sample, dataset.Sentence{Words: sentence.Words[i : i+1], Tags: sentence.Tags[i : i+1]})
			}
		}
	}
	return sample
}

// tokenFormatter returns the line for token i of s in a program's input format.
type tokenFormatter func(s dataset.Sentence, i int) string

func formatWord(s dataset.Sentence, i int) string       { return s.Words[i] }
func formatTaggedWord(s dataset.Sentence, i int) string { return s.Words[i] + "\t" + s.Tags[i] }

func writeTokens(path string, sentences []dataset.Sentence, format tokenFormatter) error {
	var text bytes.Buffer
	for _, sentence := range sentences {
		for i := range sentence.Words {
			text.WriteString(format(sentence, i) + "\n")
		}
		text.WriteByte('\n')
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}

// readTokens returns the tab-separated fields of each line of path that has at least two fields.
func readTokens(path string) ([][]string, error) {
	text, err := os.ReadFile(path)
	var tokens [][]string
	for line := range strings.Lines(string(text)) {
		if fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); len(fields) > 1 {
			tokens = append(tokens, fields)
		}
	}
	return tokens, err
}
