package catalog

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/external"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

// fastSettings minimises training time. A trainer receives the settings that it declares.
var fastSettings = tagger.Settings{
	"epochs": "2", "char-dim": "8", "char-hidden": "8", "word-dim": "8", "hidden": "8",
	"char-upper": "8", "affix-dim": "8", "effort": "2", "filters": "8", "max-filters": "8",
	"command": testutil.GetFakeTaggerCommand("works"),
}

func TestMain(m *testing.M) {
	testutil.ServeFakeTagger()
	m.Run()
}

// edgeCaseText contains unseen scripts, empty words and sentences, and invalid UTF-8.
var edgeCaseText = [][]string{
	{"Привет", "世界", "مرحبا", "🙂", "e\u0301", "ǅ", "İ"},
	{},
	{"", " ", "two words", "\x00", "\xff\xa9", "\t", "a\nb"},
	{"1984", "3.14", "15.", "&amp;", "X", "CAPITALS", strings.Repeat("long", 200)},
	{"one"},
}

// prepareTraining returns the input for a short training run on sentences, including trained ensemble members.
func prepareTraining(t *testing.T, trainer *tagger.Trainer, sentences []dataset.Sentence) tagger.Training {
	t.Helper()
	training := tagger.Training{Data: dataset.Index(sentences), Settings: tagger.Settings{}, Seed: 1}
	for _, option := range trainer.Options {
		if value, found := fastSettings[option.Name]; found {
			training.Settings[option.Name] = value
		}
	}
	if trainer.ListMembers != nil {
		settings, err := trainer.ResolveSettings(training.Settings)
		testutil.RequireNoError(t, err)
		for _, name := range trainer.ListMembers(settings) {
			member, err := All().Find(name)
			testutil.RequireNoError(t, err)
			memberTraining := prepareTraining(t, member, sentences)
			training.Members = append(training.Members, testutil.FitModel(t, member, memberTraining))
		}
	}
	return training
}

// tagAndValidate tags text, and checks that each predicted tag is in the training tagset.
func tagAndValidate(t *testing.T, model *tagger.Model, text [][]string) [][]string {
	t.Helper()
	tagged, err := model.Tag(t.Context(), text)
	testutil.RequireNoError(t, err)
	if !slices.EqualFunc(text, tagged, func(words, tags []string) bool { return len(words) == len(tags) }) {
		t.Fatalf("tags = %q, expected one for each word", tagged)
	}
	for _, name := range slices.Concat(tagged...) {
		if _, known := model.Tags.ID(name); !known {
			t.Fatalf("tag %q is not in the training tagset", name)
		}
	}
	return tagged
}

func areTagsEqual(a, b [][]string) bool { return slices.EqualFunc(a, b, slices.Equal) }

func reloadModel(t *testing.T, model *tagger.Model) *tagger.Model {
	t.Helper()
	loaded, err := All().Unmarshal(model.Marshal())
	testutil.RequireNoError(t, err)
	if loaded.Kind == external.Trainer.Name {
		testutil.RequireNoError(t, external.Allow(loaded, fastSettings["command"]))
	}
	return loaded
}

// taggerFixture is a tagger under test, with its training input and test sentences.
type taggerFixture struct {
	trainer  *tagger.Trainer
	training tagger.Training
	model    *tagger.Model
	text     [][]string
	tags     [][]string
}

func TestTrainersConformToContract(t *testing.T) {
	sentences := synth.Generate(1, 30, 600)
	trainCount := len(sentences) - 8
	for _, trainer := range All() {
		t.Run(trainer.Name, func(t *testing.T) {
			s := taggerFixture{trainer: trainer, training: prepareTraining(t, trainer, sentences[:trainCount])}
			s.model = testutil.FitModel(t, trainer, s.training)
			s.text = append(dataset.ListWords(sentences[trainCount:]), edgeCaseText...)
			s.tags = tagAndValidate(t, s.model, s.text)
			t.Run("save and load", s.testSaveAndLoad)
			t.Run("empty input", s.testEmptyInput)
			t.Run("cancellation", s.testCancellation)
			t.Run("threads", s.testThreadCountInvariance)
			t.Run("batches", s.testBatchInvariance)
			t.Run("distributions", s.testDistributions)
			t.Run("ranking", s.testRanking)
			t.Run("corruption", s.testCorruptModelFiles)
			t.Run("resources", s.testResources)
			if !reflect.DeepEqual(s.training.Data, dataset.Index(sentences[:trainCount])) {
				t.Error("the trainer modified the training data")
			}
		})
	}
}

func (s taggerFixture) testSaveAndLoad(t *testing.T) {
	loaded := reloadModel(t, s.model)
	if !areTagsEqual(tagAndValidate(t, loaded, s.text), s.tags) {
		t.Error("the loaded model predicts different tags from the original")
	}
	if !bytes.Equal(loaded.Marshal(), s.model.Marshal()) {
		t.Error("the loaded model marshals to different bytes from the original")
	}
}

func (s taggerFixture) testEmptyInput(t *testing.T) {
	tagAndValidate(t, s.model, nil)
	tagAndValidate(t, s.model, [][]string{nil, {}})
	training := s.training
	training.Data = dataset.Index([]dataset.Sentence{{}})
	if _, err := s.trainer.Fit(t.Context(), training); err == nil {
		t.Error("Fit succeeded on empty data, expected an error")
	}
}

func (s taggerFixture) testCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	training := s.training
	training.Progress = func(done float64) {
		if done < 0.6 { // After a later cancellation, a trainer may complete without an error.
			cancel()
		}
	}
	if _, err := s.trainer.Fit(ctx, training); !errors.Is(err, ctx.Err()) {
		t.Errorf("Fit error = %v, expected the context's error %v", err, ctx.Err())
	}
	cancel()
	if _, err := s.model.Tag(ctx, s.text); !errors.Is(err, context.Canceled) {
		t.Errorf("Tag error = %v, expected context.Canceled", err)
	}
}

func (s taggerFixture) testThreadCountInvariance(t *testing.T) {
	training := s.training
	for _, training.Threads = range []int{2, 5} {
		if !bytes.Equal(testutil.FitModel(t, s.trainer, training).Marshal(), s.model.Marshal()) {
			t.Errorf("the model trained on %d threads differs from the single-threaded model", training.Threads)
		}
	}
}

// testBatchInvariance tags each sentence in its own concurrent call, with a model whose caches are cold.
func (s taggerFixture) testBatchInvariance(t *testing.T) {
	model := reloadModel(t, s.model)
	var callers sync.WaitGroup
	for i := range s.text {
		callers.Go(func() {
			tags, err := model.Tag(t.Context(), s.text[i:i+1])
			if err != nil || !areTagsEqual(tags, s.tags[i:i+1]) {
				t.Errorf("sentence %d: Tag = %q, %v; expected %q, as in the full batch", i, tags, err, s.tags[i])
			}
		})
	}
	callers.Wait()
}

func (s taggerFixture) testDistributions(t *testing.T) {
	if !s.trainer.Probabilistic {
		return
	}
	probabilistic, ok := reloadModel(t, s.model).Tagger.(tagger.ProbabilisticTagger)
	if !ok {
		t.Fatal("the trainer is declared probabilistic, but its tagger is not a ProbabilisticTagger")
	}
	rows, err := probabilistic.Distributions(t.Context(), s.text)
	testutil.RequireNoError(t, err)
	tagCount := s.model.Tags.Len()
	var probableCount, tokenCount int
	for i, tags := range s.tags {
		if len(rows[i]) != len(tags)*tagCount {
			t.Fatalf("sentence %d: got %d probabilities, expected %d", i, len(rows[i]), len(tags)*tagCount)
		}
		for j, tag := range tags {
			row := rows[i][j*tagCount:][:tagCount]
			total := 0.0
			for _, p := range row {
				total += float64(p)
			}
			if !(math.Abs(total-1) < 1e-3) || slices.Min(row) < 0 {
				t.Fatalf("sentence %d, word %d: %v is not a probability distribution", i, j, row)
			}
			// The best path may differ from the per-token argmax, but rarely contains a low-probability tag.
			if id, _ := s.model.Tags.ID(tag); row[id] >= 1/float32(tagCount) {
				probableCount++
			}
			tokenCount++
		}
	}
	if probableCount < tokenCount/2 {
		t.Errorf("%d of %d predicted tags have at least uniform probability, expected at least half",
			probableCount, tokenCount)
	}
}

func (s taggerFixture) testRanking(t *testing.T) {
	if !s.trainer.Probabilistic {
		return
	}
	expected, err := s.model.Rank(t.Context(), s.text, s.tags, 2)
	testutil.RequireNoError(t, err)
	tags, ranked, err := s.model.RankAll(t.Context(), s.text, 2, 2)
	testutil.RequireNoError(t, err)
	if !areTagsEqual(tags, s.tags) || !reflect.DeepEqual(ranked, expected) {
		t.Error("RankAll differs from Tag followed by Rank")
	}
}

func (s taggerFixture) testCorruptModelFiles(t *testing.T) {
	file := s.model.Marshal()
	var payload tagger.Encoder
	s.model.Encode(&payload)
	payloadSize := len(payload.Data())
	end := len(file) - crc32.Size
	// With a valid checksum, the corrupt bytes reach Trainer.Decode.
	appendChecksum := func(body []byte) []byte {
		checksum := crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli))
		return binary.LittleEndian.AppendUint32(slices.Clone(body), checksum)
	}
	const trialCount = 24
	for trial := range trialCount {
		fileOffset := trial * len(file) / trialCount
		payloadOffset := end - payloadSize + trial*payloadSize/trialCount
		flipped := slices.Clone(file)
		flipped[fileOffset] ^= 0x10
		for name, corrupt := range map[string][]byte{
			"truncated":                       file[:fileOffset],
			"bit flip":                        flipped,
			"truncated with a valid checksum": appendChecksum(file[:payloadOffset]),
		} {
			if _, err := All().Unmarshal(corrupt); err == nil {
				t.Errorf("trial %d, %s: Unmarshal succeeded, expected an error", trial, name)
			}
		}
		// A bit flip with a valid checksum may produce a valid model, but must not cause a panic.
		flipped = slices.Clone(file[:end])
		flipped[payloadOffset] ^= 1 << (trial % 8)
		if model, err := All().Unmarshal(appendChecksum(flipped)); err == nil {
			_, _ = model.Tag(t.Context(), s.text[:2])
		}
	}
}

// testResources trains with every kind of resource, including words and tags that are not in the training data.
func (s taggerFixture) testResources(t *testing.T) {
	training := s.training
	words := slices.Concat(s.text[0], s.training.Data.Words.Items[:20])
	vectors := &tagger.Vectors{Words: dataset.NewVocabulary(words), Dim: 8}
	training.Resources = tagger.Resources{
		Clusters: tagger.Clusters{},
		Vectors:  vectors,
		Lexicon:  dataset.Lexicon{"one": {"no such tag"}},
	}
	for i, word := range vectors.Words.Items {
		training.Resources.Clusters[word] = []string{"0", "10", "11010"}[i%3]
		training.Resources.Lexicon[word] = []string{s.model.Tags.Items[i%5], "no such tag"}
		for j := range vectors.Dim {
			vectors.Values = append(vectors.Values, float32(i*j%7)/7)
		}
	}
	model := testutil.FitModel(t, s.trainer, training)
	if !areTagsEqual(tagAndValidate(t, reloadModel(t, model), s.text), tagAndValidate(t, model, s.text)) {
		t.Error("the loaded model predicts different tags from the original")
	}
}
