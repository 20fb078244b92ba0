package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/brown"
	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/report"
	"github.com/tagbench/tagbench/tagger"
	"github.com/tagbench/tagbench/wordvec"
)

// taskGroup builds tasks, which must run in order, for an input of a given size.
type taskGroup struct {
	// tokenCount is the size of the small input.
	tokenCount int
	buildTasks func(s *session, tokenCount int) ([]task, error)
}

// resultDirectoryName is removed before each run of a command, so that no stored result is reused.
const resultDirectoryName = "results"

// untunedTreebank was not used to tune any tagger's hyperparameters.
const untunedTreebank = "ud/UD_Estonian-EDT"

func listTaskGroups() []taskGroup {
	var smallTrainers, largeTrainers tagger.Catalog
	for _, trainer := range catalog.All() {
		switch trainer.Name {
		case "ensemble", "external": // The cost of these trainers depends only on their members or external program.
		case "lstm-blstm", "cnn-blstm":
			largeTrainers = append(largeTrainers, trainer)
		default:
			smallTrainers = append(smallTrainers, trainer)
		}
	}
	return []taskGroup{
		{50_000, (*session).buildFileTasks},
		{4000, func(s *session, tokenCount int) ([]task, error) {
			return s.buildTaggerTasks(smallTrainers, tokenCount, 40_000)
		}},
		{1000, func(s *session, tokenCount int) ([]task, error) {
			return s.buildTaggerTasks(largeTrainers, tokenCount, 10_000)
		}},
		{9000, (*session).buildStudyTasks},
		{200_000, (*session).buildTextTasks},
	}
}

func (s *session) readFile(name, format string) (*corpus.Corpus, error) {
	return corpus.Read(s.ctx, corpus.Options{Format: format}, s.getCasePath(name))
}

// buildFileTasks returns tasks that read each file format and run the commands that require no model.
func (s *session) buildFileTasks(tokenCount int) ([]task, error) {
	sentences, err := s.readSentences("horsmann/english.tsv.gz")
	// Some formats cannot represent words with these characters.
	sentences = slices.DeleteFunc(sentences, func(s dataset.Sentence) bool {
		return strings.ContainsAny(strings.Join(s.Words, ""), "=@+/_")
	})
	err = errors.Join(err,
		writeTokens(s.getCasePath("a.tsv"), truncateToTokenCount(sentences, tokenCount), formatTaggedWord))
	if err != nil {
		return nil, err
	}
	source, err := s.readFile("a.tsv", "")
	if err != nil {
		return nil, err
	}
	var tasks []task
	for _, format := range corpus.Formats() {
		if format == "words" || format == "text" {
			continue
		}
		path := s.getCasePath("a." + format)
		var file bytes.Buffer
		if err := errors.Join(source.Write(&file, format, false), os.WriteFile(path, file.Bytes(), 0o666)); err != nil {
			return nil, err
		}
		tasks = append(tasks, task{"`inspect`, " + format, []string{"inspect", "--format", format, path}, func() error {
			c, err := s.readFile("a."+format, format)
			if err == nil {
				c.Check()
			}
			return err
		}})
	}
	path := s.getCasePath("a.conllu")
	return append(tasks, task{"`convert`, CoNLL-U to TEI", []string{"convert", "--to", "tei", path}, func() error {
		c, err := s.readFile("a.conllu", "")
		if err != nil {
			return err
		}
		return c.Write(io.Discard, "tei", true)
	}}, task{"`eval`, CoNLL-U", []string{"eval", "--predicted", path, path}, func() error {
		gold, err := s.readFile("a.conllu", "")
		predicted, predictedErr := s.readFile("a.conllu", "")
		if err = errors.Join(err, predictedErr); err == nil {
			_, err = eval.EvaluatePredictions(gold, predicted, nil, eval.EvaluationOptions{})
		}
		return err
	}}), nil
}

// buildTaggerTasks returns tasks that train each of trainers (neural taggers for one epoch), load the
// model and tag unseen text. The tagset is that of the first tagsetTokenCount tokens.
func (s *session) buildTaggerTasks(trainers tagger.Catalog, tokenCount, tagsetTokenCount int) (tasks []task, _ error) {
	sentences, err := s.readSentences(untunedTreebank)
	if err != nil {
		return nil, err
	}
	train := truncateToTokenCount(sentences, tokenCount)
	text := truncateToTokenCount(sentences[len(train):], tokenCount)
	// Keep the tagset constant across input sizes, because the time per token increases with the tag count.
	train = addMissingTags(slices.Clone(train), truncateToTokenCount(sentences, tagsetTokenCount))
	err = errors.Join(
		writeTokens(s.getCasePath("train.tsv"), train, formatTaggedWord),
		writeTokens(s.getCasePath("text"), text, formatWord),
		writeTokens(s.getCasePath("one"), text[:1], formatWord),
	)
	if err != nil {
		return nil, err
	}
	modelPath := s.getCasePath("model")
	for _, trainer := range trainers {
		settings := tagger.Settings{}
		args := []string{"train", "--tagger", trainer.Name, "--model", modelPath, s.getCasePath("train.tsv")}
		if slices.ContainsFunc(trainer.Options, func(o tagger.Option) bool { return o.Name == "hidden" }) {
			settings["epochs"] = "1"
			args = append(args, "--set", "epochs=1")
		}
		newTagCall := func(sentences []dataset.Sentence) func() error {
			return func() error {
				loaded, err := catalog.All().Load(modelPath)
				if err == nil {
					_, err = loaded.TagAll(s.ctx, dataset.ListWords(sentences), s.threads)
				}
				return err
			}
		}
		name := "`" + trainer.Name + "`, "
		tasks = append(tasks,
			task{name + "train", args, func() error {
				training := tagger.Training{Data: dataset.Index(train), Settings: settings, Threads: s.threads}
				_, err := trainer.Fit(s.ctx, training)
				return err
			}},
			task{name + "first sentence", []string{"tag", "--model", modelPath, s.getCasePath("one")},
				newTagCall(text[:1])},
			task{name + "tag", []string{"tag", "--model", modelPath, s.getCasePath("text")}, newTagCall(text)})
	}
	return tasks, nil
}

// buildStudyTasks returns tasks that run a study and regenerate its report. The study uses the fastest
// taggers, so that the harness overhead dominates.
func (s *session) buildStudyTasks(tokenCount int) ([]task, error) {
	sentences, err := s.readSentences(untunedTreebank)
	err = errors.Join(err,
		writeTokens(s.getCasePath("a.tsv"), truncateToTokenCount(sentences, tokenCount), formatTaggedWord))
	if err != nil {
		return nil, err
	}
	study := &bench.Study{
		Corpora:  []bench.Corpus{{Path: s.getCasePath("a.tsv")}},
		Taggers:  []bench.Tagger{{Kind: "baseline"}, {Kind: "hmm"}},
		Protocol: bench.DefaultProtocol(),
	}
	study.Protocol.Tokens = new(0)
	apiResultDirectory := s.getCasePath("api-results")
	writeReport := func(plan *bench.Plan) error {
		results, _, err := plan.Results()
		if err != nil {
			return err
		}
		return report.Write(apiResultDirectory, results)
	}
	compareArgs := []string{
		"compare", "--taggers", "hmm", "--tokens", "0",
		"--out", s.getCasePath(resultDirectoryName), s.getCasePath("a.tsv"),
	}
	return []task{{"`compare`, `baseline` and `hmm`, 10 folds", compareArgs, func() error {
		if err := os.RemoveAll(apiResultDirectory); err != nil {
			return err
		}
		plan, err := bench.NewPlan(s.ctx, study, catalog.All(), apiResultDirectory)
		if err == nil {
			err = plan.Run(s.ctx, catalog.All(), bench.Options{Threads: s.threads})
		}
		if err != nil {
			return err
		}
		return writeReport(plan)
	}}, {"`report`", []string{"report", apiResultDirectory}, func() error {
		plan, err := bench.Open(apiResultDirectory)
		if err != nil {
			return err
		}
		return writeReport(plan)
	}}}, nil
}

// buildTextTasks returns tasks that train Brown clusters and word vectors on englishText.
func (s *session) buildTextTasks(tokenCount int) ([]task, error) {
	path, _, err := s.writePlainText(englishText, tokenCount)
	text := corpus.Text(corpus.Options{}, path)
	brownArgs := []string{"brown", "--clusters", "256", "--out", s.getCasePath("paths"), path}
	vectorsArgs := []string{"vectors", "--epochs", "1", "--out", s.getCasePath("a.vec"), path}
	return []task{{"`brown`, 256 clusters", brownArgs, func() error {
		_, err := brown.Train(s.ctx, text, tagger.Settings{"clusters": "256"}, s.threads, nil)
		return err
	}}, {"`vectors`, one epoch", vectorsArgs, func() error {
		_, err := wordvec.Train(s.ctx, text, tagger.Settings{"epochs": "1"}, 1, s.threads, nil)
		return err
	}}}, err
}
