package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/dataset"
)

// trainFunc trains on sentences and writes the model to modelPath. note is empty
// unless training was truncated and its time extrapolated.
type trainFunc func(s *session, sentences []dataset.Sentence, modelPath string) (timing sample, note string, err error)

// program describes how to run one tagger's training and tagging commands.
type program struct {
	name string
	// isInstalled is nil for tagbench itself.
	isInstalled func(*session) bool
	train       trainFunc
	// tag reads inputPath, which formatWord produced, and writes one token per line to outputPath.
	tag        func(s *session, modelPath, inputPath, outputPath string) (sample, error)
	formatWord tokenFormatter
	// matchesTag reports whether the fields of an output line encode tag.
	matchesTag func(fields []string, tag string) bool
	// excludesLoadTime is true if the time that tag returns already excludes model loading.
	excludesLoadTime bool
}

func newPathProbe(names ...string) func(*session) bool {
	return func(*session) bool {
		for _, name := range names {
			if _, err := exec.LookPath(name); err != nil {
				return false
			}
		}
		return true
	}
}

func newCommandProbe(name string, args ...string) func(*session) bool {
	return func(s *session) bool { return exec.CommandContext(s.ctx, name, args...).Run() == nil }
}

func matchesSecondField(fields []string, tag string) bool { return fields[1] == tag }

// newTrainFunc returns a trainFunc that writes the sentences in format and times the command that build returns.
func newTrainFunc(format tokenFormatter, build func(s *session, trainPath, modelPath string) command) trainFunc {
	return func(s *session, sentences []dataset.Sentence, modelPath string) (timing sample, _ string, err error) {
		trainPath := s.getCasePath("train.tsv")
		if err = writeTokens(trainPath, sentences, format); err == nil {
			timing, err = s.timeCommand(build(s, trainPath, modelPath))
		}
		return timing, "", err
	}
}

// buildTagbenchArgs returns a tagbench command line with the session's global flags and args.
func (s *session) buildTagbenchArgs(args ...string) []string {
	return append([]string{s.tagbenchPath, "--quiet", "--threads", strconv.Itoa(s.threads)}, args...)
}

func newTagbenchProgram(tagger string, settings ...string) program {
	return program{
		name: "tagbench", formatWord: formatWord, matchesTag: matchesSecondField,
		train: newTrainFunc(formatTaggedWord, func(s *session, trainPath, modelPath string) command {
			args := s.buildTagbenchArgs("train", "--tagger", tagger, "--model", modelPath, trainPath)
			for _, setting := range settings {
				args = append(args, "--set", setting)
			}
			return command{args: args}
		}),
		tag: func(s *session, modelPath, inputPath, outputPath string) (sample, error) {
			args := s.buildTagbenchArgs("tag", "--model", modelPath)
			return s.timeCommand(command{args: args, stdin: inputPath, stdout: outputPath})
		},
	}
}

var hunpos = program{
	name: "HunPos", isInstalled: newPathProbe("hunpos-train", "hunpos-tag"),
	formatWord: formatWord, matchesTag: matchesSecondField,
	train: newTrainFunc(formatTaggedWord, func(_ *session, trainPath, modelPath string) command {
		return command{args: []string{"hunpos-train", modelPath}, stdin: trainPath}
	}),
	tag: func(s *session, modelPath, inputPath, outputPath string) (sample, error) {
		return s.timeCommand(command{args: []string{"hunpos-tag", modelPath}, stdin: inputPath, stdout: outputPath})
	},
}

// splitTag splits tag into the part of speech and features that MarMoT and UDPipe expect: at the first
// "|", or by character for a positional tag.
func splitTag(tag string) (pos, features string) {
	pos, features, _ = strings.Cut(tag, "|")
	if letters := []rune(tag); pos == tag && strings.ToUpper(tag) != tag {
		var parts []string
		for i, letter := range letters[1:] {
			parts = append(parts, fmt.Sprintf("%d=%c", i, letter))
		}
		pos = string(letters[0])
		features = strings.Join(parts, "|")
	}
	return pos, cmp.Or(features, "_")
}

func newColumnMatcher(posField, featuresField int) func([]string, string) bool {
	return func(fields []string, tag string) bool {
		pos, features := splitTag(tag)
		return len(fields) > featuresField && fields[posField] == pos && fields[featuresField] == features
	}
}

func formatWordWithoutSpaces(s dataset.Sentence, i int) string {
	return strings.ReplaceAll(s.Words[i], " ", "_")
}

func (s *session) buildMarmotCommand(class string, args ...string) command {
	processorFlag := fmt.Sprint("-XX:ActiveProcessorCount=", s.threads)
	java := []string{"java", "-Xmx6g", "-Dfile.encoding=UTF-8", processorFlag, "marmot.morph.cmd." + class}
	return command{args: append(java, args...)}
}

var marmot = program{
	name: "MarMoT", isInstalled: newCommandProbe("java", "--dry-run", "marmot.morph.cmd.Trainer"),
	formatWord: formatWordWithoutSpaces, matchesTag: newColumnMatcher(5, 7),
	train: newTrainFunc(func(s dataset.Sentence, i int) string {
		pos, features := splitTag(s.Tags[i])
		return formatWordWithoutSpaces(s, i) + "\t" + pos + "\t" + features
	}, func(s *session, trainPath, modelPath string) command {
		return s.buildMarmotCommand("Trainer", "-train-file", "form-index=0,tag-index=1,morph-index=2,"+trainPath,
			"-tag-morph", "true", "-model-file", modelPath)
	}),
	tag: func(s *session, modelPath, inputPath, outputPath string) (sample, error) {
		return s.timeCommand(s.buildMarmotCommand("Annotator",
			"-model-file", modelPath, "-test-file", "form-index=0,"+inputPath, "-pred-file", outputPath))
	},
}

var udpipe = program{
	name: "UDPipe 1", isInstalled: newPathProbe("udpipe"),
	formatWord: formatWord, matchesTag: newColumnMatcher(3, 5),
	train: newTrainFunc(func(s dataset.Sentence, i int) string {
		pos, features := splitTag(s.Tags[i])
		return fmt.Sprintf("%d\t%s\t_\t%s\t_\t%s\t_\t_\t_\t_", i+1, s.Words[i], pos, features)
	}, func(_ *session, trainPath, modelPath string) command {
		return command{args: []string{
			"udpipe", "--train", "--tokenizer=none", "--parser=none", "--tagger=use_lemma=0;provide_lemma=0",
			modelPath, trainPath,
		}}
	}),
	tag: func(s *session, modelPath, inputPath, outputPath string) (sample, error) {
		args := []string{"udpipe", "--tag", "--input=vertical", modelPath}
		return s.timeCommand(command{args: args, stdin: inputPath, stdout: outputPath})
	},
}
