package eval

import (
	"cmp"
	"math"
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/sliceutil"
	"github.com/tagbench/tagbench/tagset"
)

// Breakdown is the error analysis of a dataset's ranked systems.
type Breakdown struct {
	// Frequency partitions the tokens by the training frequency of their word, and
	// Ambiguity by its ambiguity class.
	Frequency, Ambiguity []TokenClass
	// POS partitions the tokens by gold part of speech, and scores the whole tag.
	POS []TokenClass
	// Features scores the part of speech alone, then each feature alone on
	// the tokens whose gold tag includes that feature. It is nil if tags have no features.
	Features []TokenClass
	// Confusions lists each system's most frequent errors with the first seed.
	Confusions []Confusion
	// Disagreements has an element for each of Ranking.Pairs, with the first seed.
	Disagreements []Disagreement
}

// TokenClass is a set of test tokens with each system's accuracy on it.
type TokenClass struct {
	Name   string
	Tokens int
	// Accuracy is indexed by system, and NaN for those not ranked.
	Accuracy []float64
}

// Occurrence is a word in its sentence.
type Occurrence struct {
	Words    []string
	Position int
}

// Confusion counts the tokens with the tag Gold for which one system predicts the tag Predicted.
type Confusion struct {
	System          int
	Gold, Predicted string
	// Count is the number of such tokens, and TotalErrors the number of all the system's errors.
	Count, TotalErrors int
	Example            Occurrence
}

// Disagreement counts the tokens that systems A and B tag differently.
type Disagreement struct {
	A, B int
	// OnlyA, OnlyB and Neither count the tokens for which only A, only B or neither system is correct.
	OnlyA, OnlyB, Neither int
	// Gold is the gold tag at which A and B differ most often, and Example one
	// such token, with their predicted tags. All are empty if they never differ.
	Gold, TagA, TagB string
	Example          Occurrence
}

// AnalyseErrors analyses the errors, keeping at most maxConfusions confusions for each system.
func (d *ScoredDataset) AnalyseErrors(maxConfusions int) *Breakdown {
	b := &Breakdown{
		Frequency: d.scorePartition([]string{
			"never (OOV)", "once", "2–4 times", "5–19 times", "20–99 times", "100 times or more",
		}, classifyByFrequency),
		Ambiguity: d.scorePartition([]string{
			"known word, its only tag", "known word, one of its several tags", "known word, a new tag for it",
			"unknown word", "tag unseen in training",
		}, classifyByAmbiguity),
	}
	// The decomposition of the gold tags must not depend on the predicted tags.
	tags := d.test.tags.Items
	parts := tagset.Decompose(tags[:d.Tags])
	if len(tags) > d.Tags {
		parts = append(parts, tagset.Decompose(tags)[d.Tags:]...)
	}
	var pos dataset.Vocabulary
	posIDs := make([]int, len(parts))
	for tag, part := range parts {
		posIDs[tag] = int(pos.Add(part.POS))
	}
	b.POS = d.scorePartition(pos.Items, func(t testToken) int { return posIDs[t.gold] })
	slices.SortStableFunc(b.POS, compareSizesDescending)
	b.Features = d.scoreFeatures(parts)
	for _, e := range d.Ranking.Order {
		b.Confusions = append(b.Confusions, d.listConfusions(e, maxConfusions)...)
	}
	for _, pair := range d.Ranking.Pairs {
		b.Disagreements = append(b.Disagreements, d.countDisagreements(pair.A, pair.B))
	}
	return b
}

func classifyByFrequency(t testToken) int {
	class, _ := slices.BinarySearch([]int32{0, 1, 4, 19, 99}, t.frequency)
	return class
}

func classifyByAmbiguity(t testToken) int {
	switch {
	case !t.tagSeen:
		return 4
	case t.frequency == 0:
		return 3
	case !t.pairSeen:
		return 2
	case t.wordTagCount > 1:
		return 1
	}
	return 0
}

func compareSizesDescending(a, b TokenClass) int { return cmp.Compare(b.Tokens, a.Tokens) }

// scoreClasses scores the named classes, omitting those without tokens. count adds
// one seed's predictions to counts, which has an element for each class.
func (d *ScoredDataset) scoreClasses(names []string, count func(predicted []int32, counts []Count)) []TokenClass {
	classes := make([]TokenClass, len(names))
	for i, name := range names {
		classes[i] = TokenClass{Name: name, Accuracy: slices.Repeat([]float64{math.NaN()}, len(d.Scores))}
	}
	for _, e := range d.Ranking.Order {
		counts := make([]Count, len(names))
		for _, predicted := range d.Scores[e].predicted {
			count(predicted, counts)
		}
		for i, c := range counts {
			classes[i].Tokens = c.Tokens / d.Scores[e].SeedCount
			classes[i].Accuracy[e] = c.Percent()
		}
	}
	return slices.DeleteFunc(classes, func(c TokenClass) bool { return c.Tokens == 0 })
}

func (d *ScoredDataset) scorePartition(names []string, classify func(testToken) int) []TokenClass {
	class := make([]int, len(d.test.tokens))
	for i, t := range d.test.tokens {
		class[i] = classify(t)
	}
	return d.scoreClasses(names, func(predicted []int32, counts []Count) {
		for i, tag := range predicted {
			counts[class[i]].Add(tag == d.test.tokens[i].gold)
		}
	})
}

func (d *ScoredDataset) scoreFeatures(parts []tagset.Parts) []TokenClass {
	names := dataset.NewVocabulary([]string{"part of speech"})
	featureIDs := make([][]int32, d.Tags)
	for tag := range featureIDs {
		for _, feature := range parts[tag].Features {
			featureIDs[tag] = append(featureIDs[tag], names.Add(tagset.ParseFeatureName(feature)))
		}
	}
	if names.Len() == 1 {
		return nil
	}
	classes := d.scoreClasses(names.Items, func(predicted []int32, counts []Count) {
		for i, tag := range predicted {
			gold := d.test.tokens[i].gold
			counts[0].Add(tag == gold || parts[tag].POS == parts[gold].POS)
			for f, name := range featureIDs[gold] {
				counts[name].Add(tag == gold || slices.Contains(parts[tag].Features, parts[gold].Features[f]))
			}
		}
	})
	slices.SortStableFunc(classes, compareSizesDescending)
	return classes
}

func (d *ScoredDataset) getOccurrence(t testToken) Occurrence {
	return Occurrence{d.Sentences[t.sentence].Words, int(t.position)}
}

// listConfusions returns the maxCount most frequent confusions of system, with ties in order of first occurrence.
func (d *ScoredDataset) listConfusions(system, maxCount int) []Confusion {
	var confusions []Confusion
	indices := map[[2]int32]int{}
	errorCount := 0
	tags := d.test.tags.Items
	for i, tag := range d.Scores[system].predicted[0] {
		t := d.test.tokens[i]
		if tag == t.gold {
			continue
		}
		index, known := indices[[2]int32{t.gold, tag}]
		if !known {
			index = len(confusions)
			indices[[2]int32{t.gold, tag}] = index
			confusions = append(confusions, Confusion{
				System: system, Gold: tags[t.gold], Predicted: tags[tag], Example: d.getOccurrence(t),
			})
		}
		confusions[index].Count++
		errorCount++
	}
	order := sliceutil.MakeIndices(len(confusions))
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(confusions[b].Count-confusions[a].Count, a-b) })
	var top []Confusion
	for _, index := range order[:min(maxCount, len(order))] {
		confusions[index].TotalErrors = errorCount
		top = append(top, confusions[index])
	}
	return top
}

func (d *ScoredDataset) countDisagreements(a, b int) Disagreement {
	result := Disagreement{A: a, B: b}
	first := d.Scores[a].predicted[0]
	second := d.Scores[b].predicted[0]
	tags := d.test.tags.Items
	goldCounts := make([]int, d.Tags)
	maxCount := 0
	for i, tag := range first {
		if tag == second[i] {
			continue
		}
		t := d.test.tokens[i]
		switch t.gold {
		case tag:
			result.OnlyA++
		case second[i]:
			result.OnlyB++
		default:
			result.Neither++
		}
		goldCounts[t.gold]++
		if goldCounts[t.gold] > maxCount {
			maxCount = goldCounts[t.gold]
			result.Gold = tags[t.gold]
			result.TagA = tags[tag]
			result.TagB = tags[second[i]]
			result.Example = d.getOccurrence(t)
		}
	}
	return result
}
