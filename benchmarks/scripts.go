package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/tagbench/tagbench/dataset"
)

// script is a Python peer that prints its own elapsed time in seconds.
type script struct{ file, module string }

var (
	crfsuiteScript = script{"crfsuite_tagger.py", "pycrfsuite"}
	torchScript    = script{"torch_tagger.py", "torch"}
)

func (p script) run(s *session, args ...string) (sample, error) {
	stdoutPath := s.getCasePath("printed")
	scriptPath := filepath.Join(s.temporaryDirectory, "peers", p.file)
	timing, err := s.timeCommand(command{args: append([]string{"python3", scriptPath}, args...), stdout: stdoutPath})
	if err != nil {
		return timing, err
	}
	text, err := os.ReadFile(stdoutPath)
	if err == nil {
		_, err = fmt.Sscan(string(text), &timing.seconds)
	}
	return timing, err
}

func (p script) trainModel(
	s *session, sentences []dataset.Sentence, modelPath, kind string, iterationCount int,
) (sample, error) {
	trainPath := s.getCasePath("train.tsv")
	if err := writeTokens(trainPath, sentences, formatTaggedWord); err != nil {
		return sample{}, err
	}
	return p.run(s, "train", trainPath, modelPath, kind, strconv.Itoa(iterationCount))
}

func (p script) newProgram(name string, train trainFunc) program {
	return program{
		name: name, isInstalled: newCommandProbe("python3", "-c", "import "+p.module), train: train,
		formatWord: formatWord, matchesTag: matchesSecondField, excludesLoadTime: true,
		tag: func(s *session, modelPath, inputPath, outputPath string) (sample, error) {
			return p.run(s, "tag", modelPath, inputPath, outputPath)
		},
	}
}

// lbfgsLimit limits L-BFGS to a number of iterations, on one sentence in sampleInterval. The zero
// value runs to convergence.
type lbfgsLimit struct{ iterations, sampleInterval int }

// lbfgsIterations is the minimum iteration count of CRFsuite over the splits on which it was run to convergence.
const lbfgsIterations = 260

func newLBFGSProgram(defaultLimit, fullLimit lbfgsLimit) program {
	train := func(s *session, all []dataset.Sentence, modelPath string) (sample, string, error) {
		limit := defaultLimit
		sentences := all
		if s.full {
			limit = fullLimit
		}
		note := fmt.Sprintf("Reduced run: the peer ran %d iterations, and the fastest is extrapolated to %d.",
			limit.iterations, lbfgsIterations)
		if limit.sampleInterval > 1 {
			// An iteration costs O(tokens × tags²), so the sample must contain every tag.
			sentences = addMissingTags(selectEveryNthSentence(all, limit.sampleInterval), all)
			note += fmt.Sprintf(" It trained on %d tokens that include every tag, extrapolated to %d.",
				dataset.CountTokens(sentences), dataset.CountTokens(all))
		}
		timing, err := crfsuiteScript.trainModel(s, sentences, modelPath, "lbfgs", limit.iterations)
		if limit.iterations == 0 {
			return timing, "", err
		}
		timing.seconds *= lbfgsIterations * float64(dataset.CountTokens(all)) / float64(dataset.CountTokens(sentences))
		return timing, note, err
	}
	return crfsuiteScript.newProgram("CRFsuite L-BFGS", train)
}

var passiveAggressive = crfsuiteScript.newProgram("CRFsuite, 10 passive-aggressive epochs",
	func(s *session, sentences []dataset.Sentence, modelPath string) (sample, string, error) {
		timing, err := crfsuiteScript.trainModel(s, sentences, modelPath, "pa", 10)
		return timing, "", err
	})

func newPyTorchProgram(kind string, epochs int) program {
	train := func(s *session, sentences []dataset.Sentence, modelPath string) (sample, string, error) {
		if s.full || epochs == 1 {
			timing, err := torchScript.trainModel(s, sentences, modelPath, kind, epochs)
			return timing, "", err
		}
		timing, err := torchScript.trainModel(s, sentences, modelPath, kind, 1)
		timing.seconds *= float64(epochs)
		return timing, fmt.Sprintf("Reduced run: the peer ran one epoch, extrapolated to %d.", epochs), err
	}
	return torchScript.newProgram("PyTorch", train)
}
