package pruned

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/tagger"
)

// fixture is a model with random weights and pruning disabled, and a test sentence.
type fixture struct {
	*optimiser
	words []string
	gold  []int32
}

func runWithFixtures(t *testing.T, test func(*testing.T, fixture)) {
	for name, tags := range map[string]string{
		"subtags": "N|Case=Nom|Number=Sing N|Case=Acc|Number=Sing V|Number=Sing A|Case=Nom P",
		"atomic":  "N V A P X",
	} {
		for _, order := range []string{"1", "2"} {
			t.Run(name+"/order "+order, func(t *testing.T) {
				tags := strings.Fields(tags)
				first := dataset.Sentence{
					Words: strings.Fields("the Cat the 9-é"),
					Tags:  []string{tags[2], tags[0], tags[4], tags[1]},
				}
				second := dataset.Sentence{Words: strings.Fields("the cap at a bat"), Tags: tags}
				data := dataset.Index([]dataset.Sentence{first, second})
				m := newModel(&tagger.Header{
					Settings: tagger.Settings{"order": order, "rare": "3"}, Words: data.Words, Tags: data.Tags,
					Resources: tagger.Resources{Lexicon: dataset.Lexicon{"cat": tags[:2]}},
				})
				o := newOptimiser(m, m.initialiseWeights(data))
				rng := random.New(1, "weights")
				for i := range m.values {
					m.values[i] = float32(0.15 * rng.NormFloat64())
				}
				m.thresholds = [stageCount]float32{1e9, 1e9, 1e9}
				o.minResidual = 0
				o.rate = 1
				o.thresholdRate = 0
				o.useDropout = false
				o.tagRateMultiplier = 1
				o.transitionRateMultiplier = 1
				o.loadSegment(o.segments[0], rng)
				if (len(o.topic.features) == 0) != o.isAtomic() {
					t.Fatalf("got topic features %v, expected none exactly for an atomic tagset", o.topic.features)
				}
				test(t, fixture{o, first.Words, data.TagIDs[:len(first.Words)]})
			})
		}
	}
}

// getWeight returns the weight of feature in column, from dense or sparse storage.
func (f fixture) getWeight(feature, column int32) float32 {
	layout := f.layouts[feature]
	if tag := int(column) - f.subtagColumnCount; tag < 0 && layout.subtagRow >= 0 {
		return f.subtagWeights.Row(int(layout.subtagRow))[column]
	} else if tag >= 0 && layout.tagRow >= 0 {
		return f.tagWeights.Row(int(layout.tagRow))[tag]
	}
	columns := f.sparseColumns[layout.sparseOffset:f.layouts[feature+1].sparseOffset]
	if i := slices.Index(columns, column); i >= 0 {
		return f.sparseWeights[int(layout.sparseOffset)+i]
	}
	return 0
}

// scorePath is the reference implementation of the path score: it sums the weights individually.
func (f fixture) scorePath(path []int32) (score float64) {
	addWeight := func(weight float32) { score += float64(weight) }
	path = slices.Concat([]int32{f.boundaryTag, f.boundaryTag}, path, []int32{f.boundaryTag})
	for i := range len(path) - 2 {
		a := path[i]
		b := path[i+1]
		c := path[i+2]
		if c != f.boundaryTag {
			for _, feature := range f.tokens[i].features {
				for _, column := range append(slices.Clone(f.getSubtags(c)), f.getTagColumn(c)) {
					addWeight(f.getWeight(feature, column))
				}
			}
			topicNorm := float32(math.Sqrt(float64(len(f.topic.features))))
			for _, feature := range f.topic.features {
				for _, subtag := range f.getSubtags(c) {
					addWeight(f.topicWeights.Row(int(feature))[subtag] / topicNorm)
				}
			}
			for dictionary, tags := range f.tokens[i].dictionaryTags {
				if slices.Contains(tags, c) {
					addWeight(f.dictionaryWeights[dictionary])
				}
			}
		}
		addWeight(*f.getHashedWeight(hashHistory(previousTag, 0, b), f.getTagColumn(c)))
		if f.order == 2 {
			addWeight(*f.getHashedWeight(hashHistory(previousTagBigram, a, b), f.getTagColumn(c)))
		}
		if f.isAtomic() {
			continue
		}
		addWeight(*f.getHashedWeight(hashHistory(previousPOS, 0, f.getPOS(b)), f.getTagColumn(c)))
		for _, subtag := range f.getSubtags(c) {
			for _, row := range f.appendTransitionRows(nil, b) {
				addWeight(f.subtagTransitions.Row(int(row))[subtag])
			}
			if f.order == 2 {
				addWeight(*f.getHashedWeight(hashHistory(previousPOSBigram, f.getPOS(a), f.getPOS(b)), subtag))
			}
		}
	}
	return score
}

// enumeratePaths returns the best path, the partition function and the unnormalised marginals.
func (f fixture) enumeratePaths() (best []string, total float64, marginals []float64) {
	n := int(f.boundaryTag)
	maxWeight := 0.0
	marginals = make([]float64, len(f.words)*n)
	path := make([]int32, len(f.words))
	for code := range int(math.Pow(float64(n), float64(len(path)))) {
		for i := range path {
			path[i] = int32(code % n)
			code /= n
		}
		weight := math.Exp(f.scorePath(path))
		total += weight
		if weight > maxWeight {
			maxWeight = weight
			best = nil
			for _, tag := range path {
				best = append(best, f.model.Tags.Items[tag])
			}
		}
		for i, tag := range path {
			marginals[i*n+int(tag)] += weight
		}
	}
	return best, total, marginals
}

func TestUnprunedInferenceEqualsEnumeration(t *testing.T) {
	runWithFixtures(t, func(t *testing.T, f fixture) {
		best, total, marginals := f.enumeratePaths()
		if tags, _ := f.Tag(t.Context(), [][]string{f.words}); !slices.Equal(tags[0], best) {
			t.Errorf("got path %v, expected %v", tags[0], best)
		}
		rows, _ := f.Distributions(t.Context(), [][]string{f.words})
		for i, expected := range marginals {
			if !(math.Abs(float64(rows[0][i])-expected/total) < 1e-4) {
				t.Fatalf("marginal %d is %g, expected %g", i, rows[0][i], expected/total)
			}
		}
	})
}

// The test compares one random directional derivative for each block of weights.
func TestUpdateEqualsFiniteDifferenceGradient(t *testing.T) {
	runWithFixtures(t, func(t *testing.T, f fixture) {
		start := slices.Clone(f.values)
		f.updateWeights(f.gold)
		gradient := slices.Clone(f.values)
		kernel.Axpy(gradient, -1, start)
		offset := 0
		rng := random.New(1, "direction")
		for block, weights := range [][]float32{
			f.subtagWeights.Data, f.tagWeights.Data, f.subtagTransitions.Data, f.topicWeights.Data,
			f.sparseWeights, f.dictionaryWeights, f.hashedTransitions,
		} {
			direction := make([]float32, len(start))
			for i := range weights {
				direction[offset+i] = float32(rng.NormFloat64())
			}
			offset += len(weights)
			const h = 1e-3
			computeLogLikelihood := func(distance float32) float64 {
				copy(f.values, start)
				kernel.Axpy(f.values, distance, direction)
				_, total, _ := f.enumeratePaths()
				return f.scorePath(f.gold) - math.Log(total)
			}
			got := float64(kernel.Dot(gradient, direction))
			expected := (computeLogLikelihood(h) - computeLogLikelihood(-h)) / (2 * h)
			if !(math.Abs(got-expected) < 2e-3*max(1, math.Abs(expected))) {
				t.Errorf("block %d: directional derivative is %g, expected %g", block, got, expected)
			}
		}
	})
}

// Minimal thresholds prune almost every candidate except the best, so without
// early updates the gold tags would remain pruned.
func TestEarlyUpdatesRecoverPrunedGoldTags(t *testing.T) {
	runWithFixtures(t, func(t *testing.T, f fixture) {
		f.thresholds = [stageCount]float32{}
		f.rate = 0.1
		for range 30 {
			f.updateWeights(f.gold)
		}
		f.buildLattices(f.words)
		for i, gold := range f.gold {
			selected := f.nodeTags[f.firstOrder.nodeOffsets[i]:f.firstOrder.nodeOffsets[i+1]]
			if !slices.Contains(selected, gold) || len(selected) > 2 {
				t.Errorf("word %d: got candidates %v, expected %v and at most one more", i, selected, gold)
			}
		}
	})
}

func TestSelectCandidatesLimitsTiedValues(t *testing.T) {
	values := make([]float32, 3*maxCandidates)
	values[len(values)-1] = 1
	selected := new(cascade).selectCandidates(nil, values, -1)
	if len(selected) != maxCandidates || int(selected[maxCandidates-1]) != len(values)-1 {
		t.Errorf("got indices %v, expected %d indices ending with %d", selected, maxCandidates, len(values)-1)
	}
}

func TestLexiconImprovesOOVAccuracyOnLargeTagset(t *testing.T) {
	sentences := synth.Generate(1, 300, 6000)
	train, test := sentences[150:], sentences[:150]
	lexicon := dataset.Lexicon{}
	for _, s := range synth.Generate(1, 300, 12000) {
		for i, word := range s.Words {
			if !slices.Contains(lexicon[word], s.Tags[i]) {
				lexicon[word] = append(lexicon[word], s.Tags[i])
			}
		}
	}
	var oovAccuracy [2]float64
	for i, lexicon := range []dataset.Lexicon{nil, lexicon} {
		m, err := Trainer.Fit(t.Context(), tagger.Training{
			Data:      dataset.Index(train),
			Settings:  tagger.Settings{"epochs": "4"},
			Resources: tagger.Resources{Lexicon: lexicon},
		})
		if err != nil {
			t.Fatal(err)
		}
		tags, _ := m.Tag(t.Context(), dataset.ListWords(test))
		var accuracy eval.Accuracy
		for j, s := range test {
			accuracy.Add(s, tags[j], m.Words)
		}
		oovAccuracy[i] = accuracy.OOV.Percent()
	}
	t.Log(oovAccuracy)
	if oovAccuracy[0] < 60 || oovAccuracy[1] < oovAccuracy[0]+5 {
		t.Errorf("OOV accuracy is %.1f without the lexicon and %.1f with it", oovAccuracy[0], oovAccuracy[1])
	}
}

func TestTaggingWithoutSentenceBoundariesRetainsAccuracy(t *testing.T) {
	sentences := synth.Generate(1, 300, 9000)
	m, err := Trainer.Fit(t.Context(), tagger.Training{
		Data:     dataset.Index(sentences[400:]),
		Settings: tagger.Settings{"epochs": "4"},
	})
	if err != nil {
		t.Fatal(err)
	}
	var joined dataset.Sentence
	for _, s := range sentences[:400] {
		joined.Words = append(joined.Words, s.Words...)
		joined.Tags = append(joined.Tags, s.Tags...)
	}
	measureAccuracy := func(test ...dataset.Sentence) float64 {
		var accuracy eval.Accuracy
		tags, _ := m.Tag(t.Context(), dataset.ListWords(test))
		for i, s := range test {
			accuracy.Add(s, tags[i], m.Words)
		}
		return accuracy.All.Percent()
	}
	segmented := measureAccuracy(sentences[:400]...)
	unsegmented := measureAccuracy(joined)
	if unsegmented < segmented-4 {
		t.Errorf("accuracy is %.1f with sentence boundaries and %.1f without", segmented, unsegmented)
	}
}

func BenchmarkTrainOneEpoch(b *testing.B) {
	data := dataset.Index(synth.Generate(1, 800, 40_000))
	for b.Loop() {
		training := tagger.Training{Data: data, Settings: tagger.Settings{"epochs": "1"}}
		if _, err := Trainer.Fit(b.Context(), training); err != nil {
			b.Fatal(err)
		}
	}
}
