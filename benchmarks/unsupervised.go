package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/dataset"
)

// writePlainText writes about tokenCount tokens of the corpus with the given name to an uncompressed file, which the
// peers require. It returns the file's path and vocabulary.
func (s *session) writePlainText(name string, tokenCount int) (string, *dataset.Vocabulary, error) {
	sentences, err := s.readSentences(name)
	if err != nil {
		return "", nil, err
	}
	var text bytes.Buffer
	words := &dataset.Vocabulary{}
	for _, sentence := range truncateToTokenCount(sentences, tokenCount) {
		text.WriteString(strings.Join(sentence.Words, " ") + "\n")
		for _, word := range sentence.Words {
			words.Add(word)
		}
	}
	return s.getCasePath("text.txt"), words, os.WriteFile(s.getCasePath("text.txt"), text.Bytes(), 0o666)
}

func (s *session) sampleCommand(args ...string) ([]sample, error) {
	return s.collectSamples(func() (sample, error) { return s.timeCommand(command{args: args}) })
}

func runBrownCase(s *session) ([]row, error) {
	const (
		clusters = "256"
		minCount = 10
	)
	r := row{work: "256 clusters of " + englishText, peer: "wcluster", target: brownTarget}
	text, words, err := s.writePlainText(englishText, math.MaxInt)
	if err != nil {
		return nil, err
	}
	args := s.buildTagbenchArgs("brown", "--clusters", clusters, "--min-count", strconv.Itoa(minCount),
		"--out", s.getCasePath("paths"), text)
	r.ownResult.samples, err = s.sampleCommand(args...)
	if err != nil || !newPathProbe("wcluster")(s) {
		return []row{r}, err
	}
	runWcluster := func(minCount int) (sample, error) {
		// Remove the cached word IDs of the previous run, which wcluster would reuse.
		if err := errors.Join(os.RemoveAll(text+".int"), os.RemoveAll(text+".strdb")); err != nil {
			return sample{}, err
		}
		return s.timeCommand(command{args: []string{
			"wcluster", "--text", text, "--c", clusters, "--min-occur", strconv.Itoa(minCount),
			"--threads", strconv.Itoa(s.threads), "--output_dir", s.getCasePath("wcluster"),
		}})
	}
	countTypes := func(minCount int) (n float64) {
		for _, count := range words.Counts {
			if int(count) >= minCount {
				n++
			}
		}
		return n
	}
	// wcluster performs one merge of constant cost per word type, so its time is linear in the type count.
	const (
		highMinCount = 1000
		lowMinCount  = 150
	)
	measure := func() (sample, error) { return runWcluster(minCount) }
	if !s.full && countTypes(highMinCount) > 256 && countTypes(lowMinCount) > 2*countTypes(highMinCount) {
		r.notes = []string{fmt.Sprintf("Reduced run: the peer clustered the %.0f and the %.0f most frequent words, "+
			"and its time is extrapolated linearly to all %.0f. Its peak memory is that of the second run.",
			countTypes(highMinCount), countTypes(lowMinCount), countTypes(minCount))}
		measure = func() (sample, error) {
			smallRun, err := runWcluster(highMinCount)
			if err != nil {
				return smallRun, err
			}
			largeRun, err := runWcluster(lowMinCount)
			secondsPerType := (largeRun.seconds - smallRun.seconds) /
				(countTypes(lowMinCount) - countTypes(highMinCount))
			largeRun.seconds += secondsPerType * (countTypes(minCount) - countTypes(lowMinCount))
			return largeRun, err
		}
	}
	r.peerResult.samples, err = s.collectSamples(measure)
	return []row{r}, err
}

func runVectorsCase(s *session) ([]row, error) {
	r := row{work: "one epoch of " + portugueseText, peer: "fastText", target: vectorsTarget}
	text, _, err := s.writePlainText(portugueseText, math.MaxInt)
	if err != nil {
		return nil, err
	}
	args := s.buildTagbenchArgs("vectors", "--dim", "100", "--epochs", "1", "--out", s.getCasePath("own.vec"), text)
	r.ownResult.samples, err = s.sampleCommand(args...)
	if err == nil && newPathProbe("fasttext")(s) {
		r.notes = []string{"The peer's time includes writing its binary model, which cannot be disabled."}
		r.peerResult.samples, err = s.sampleCommand("fasttext", "skipgram", "-dim", "100", "-epoch", "1",
			"-thread", strconv.Itoa(s.threads), "-verbose", "0", "-input", text, "-output", s.getCasePath("peer"))
	}
	return []row{r}, err
}
