package main

import (
	"fmt"
	"os"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
)

// comparison measures the training and tagging times of a tagger and a peer implementation.
type comparison struct {
	tagger     string
	peer       program
	data       split
	train, tag target
	// oneEpoch times one epoch instead of a complete training run.
	oneEpoch bool
	// trainOnly skips the tagging measurement.
	trainOnly bool
	// Without -full, both programs train on one sentence in sampleInterval, and the peer tags only
	// peerTokens tokens. Zero disables each limit.
	sampleInterval, peerTokens int
}

// shortTextTokens is the text length below which model loading time is measured and subtracted.
const shortTextTokens = 500_000

func (c comparison) run(s *session) ([]row, error) {
	data, err := s.loadSplit(c.data)
	if err != nil {
		return nil, err
	}
	training := row{work: "train on " + c.data.name, peer: c.peer.name, target: c.train}
	tokenCount := dataset.CountTokens(data.text)
	tagging := row{work: fmt.Sprintf("tag %d tokens", tokenCount), peer: c.peer.name, target: c.tag}
	ownProgram := newTagbenchProgram(c.tagger)
	if c.oneEpoch {
		// The PyTorch peer uses 16 sentences per batch and no dev set.
		ownProgram = newTagbenchProgram(c.tagger, "epochs=1", "batch=16", "patience=0")
		training.work = "one epoch of " + c.data.name
	}
	if c.sampleInterval > 0 && !s.full {
		data.train = selectEveryNthSentence(data.train, c.sampleInterval)
		note := fmt.Sprintf("Reduced run: both programs trained on one sentence in %d.", c.sampleInterval)
		training.notes = []string{note}
	}
	if tokenCount < shortTextTokens {
		tagging.notes = []string{"The text is short, so model loading time is excluded for both programs."}
	}
	if training.ownResult, _, err = s.measureTraining(ownProgram, data.train); err != nil {
		return nil, err
	}
	if c.trainOnly {
		if c.peer.isInstalled(s) {
			var note string
			training.peerResult, note, err = s.measureTraining(c.peer, data.train)
			if note != "" {
				training.notes = append(training.notes, note)
			}
		}
		return []row{training}, err
	}
	if tagging.ownResult, err = s.measureTagging(ownProgram, data, data.text); err != nil {
		return nil, err
	}
	extrapolationNote := ""
	if c.peer.isInstalled(s) {
		if training.peerResult, extrapolationNote, err = s.measureTraining(c.peer, data.train); err != nil {
			return nil, err
		}
		text := data.text
		if c.peerTokens > 0 && !s.full {
			text = truncateToTokenCount(text, c.peerTokens)
		}
		if tagging.peerResult, err = s.measureTagging(c.peer, data, text); err != nil {
			return nil, err
		}
		if len(text) < len(data.text) {
			note := fmt.Sprintf("Reduced run: the peer's time is extrapolated from the first %d tokens.",
				dataset.CountTokens(text))
			tagging.notes = append(tagging.notes, note)
		}
	}
	// The accuracy of a partially trained model is not representative.
	if extrapolationNote != "" {
		training.notes = append(training.notes, extrapolationNote)
		tagging.notes = append(tagging.notes, extrapolationNote)
		tagging.peerResult.accuracy = 0
	}
	if c.oneEpoch {
		tagging.ownResult.accuracy = 0
		tagging.peerResult.accuracy = 0
	}
	training.ownResult.accuracy = tagging.ownResult.accuracy
	training.peerResult.accuracy = tagging.peerResult.accuracy
	return []row{training, tagging}, nil
}

// runToPeerAccuracy times training with the minimum epoch count at which the tagger reaches the peer's accuracy.
func (c comparison) runToPeerAccuracy(s *session) ([]row, error) {
	const maxEpochs = 20
	r := row{work: "reach the peer's accuracy on " + c.data.name, peer: c.peer.name, target: c.train}
	if !c.peer.isInstalled(s) {
		return []row{r}, nil
	}
	data, err := s.loadSplit(split{name: c.data.name})
	if err != nil {
		return nil, err
	}
	trainAndScore := func(p program) (result measurement, err error) {
		if result, _, err = s.measureTraining(p, data.train); err == nil {
			_, result.accuracy, err = s.timeTaggingRun(p, data.test, data.test)
		}
		return result, err
	}
	if r.peerResult, err = trainAndScore(c.peer); err != nil {
		return nil, err
	}
	for epochs := 1; epochs <= maxEpochs; epochs++ {
		setting := fmt.Sprint("epochs=", epochs)
		ownResult, err := trainAndScore(newTagbenchProgram(c.tagger, setting))
		if err != nil || ownResult.accuracy >= r.peerResult.accuracy {
			r.ownResult = ownResult
			r.notes = []string{"With " + setting + "."}
			return []row{r}, err
		}
	}
	r.notes = []string{fmt.Sprintf("Not reached in %d epochs.", maxEpochs)}
	return []row{r}, nil
}

// measureTraining times the training of p on sentences, and writes its model to the case directory.
// note is empty unless training was truncated and its time extrapolated.
func (s *session) measureTraining(
	p program, sentences []dataset.Sentence,
) (result measurement, note string, err error) {
	modelPath := s.getCasePath("model")
	result.samples, err = s.collectSamples(func() (timing sample, err error) {
		timing, note, err = p.train(s, sentences, modelPath)
		return timing, err
	})
	if err != nil {
		return result, "", err
	}
	info, err := os.Stat(modelPath)
	if err == nil && note == "" {
		result.modelBytes = info.Size()
	}
	return result, note, err
}

// measureTagging times p on text, a prefix of data.text, and extrapolates the time to all of data.text.
func (s *session) measureTagging(p program, data splitData, text []dataset.Sentence) (result measurement, err error) {
	totalTokenCount := dataset.CountTokens(data.text)
	result.samples, err = s.collectSamples(func() (timing sample, err error) {
		var loading sample
		// Measure the load time twice and use the second value, so that caches are warm, as for tagging.
		for i := 0; i < 2 && totalTokenCount < shortTextTokens && !p.excludesLoadTime; i++ {
			oneWord := []dataset.Sentence{{Words: text[0].Words[:1]}}
			if loading, _, err = s.timeTaggingRun(p, oneWord, nil); err != nil {
				return timing, err
			}
		}
		timing, result.accuracy, err = s.timeTaggingRun(p, text, data.test)
		timing.seconds -= loading.seconds
		timing.seconds = timing.seconds * float64(totalTokenCount) / float64(dataset.CountTokens(text))
		return timing, err
	})
	return result, err
}

// timeTaggingRun times p on text. If test is a prefix of text, it also returns the accuracy on test, in percent.
func (s *session) timeTaggingRun(p program, text, test []dataset.Sentence) (sample, float64, error) {
	inputPath := s.getCasePath("words")
	outputPath := s.getCasePath("tagged")
	if err := writeTokens(inputPath, text, p.formatWord); err != nil {
		return sample{}, 0, err
	}
	timing, err := p.tag(s, s.getCasePath("model"), inputPath, outputPath)
	if err != nil {
		return timing, 0, err
	}
	tokens, err := readTokens(outputPath)
	expected := dataset.CountTokens(text)
	if err == nil && len(tokens) != expected {
		err = fmt.Errorf("%s: got %d tagged tokens, expected %d", p.name, len(tokens), expected)
	}
	if err != nil || len(test) == 0 || len(text) < len(test) {
		return timing, 0, err
	}
	var count eval.Count
	for _, sentence := range test {
		for _, tag := range sentence.Tags {
			count.Add(p.matchesTag(tokens[count.Tokens], tag))
		}
	}
	return timing, count.Percent(), nil
}
