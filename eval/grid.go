package eval

import (
	"fmt"
	"slices"
)

// scoreGrid scores a grid's tuned system: each block of test tokens uses the
// predictions of the grid point that was selected without that block.
func (d *ScoredDataset) scoreGrid(points []int) Score {
	candidates := make([]*Score, len(points))
	var s Score
	for i, point := range points {
		candidates[i] = &d.Scores[point]
		if missing := candidates[i].MissingReason; missing != "" {
			return Score{MissingReason: fmt.Sprintf("the grid is incomplete (%s)", missing)}
		}
		// The cost of the tuned system includes the grid search.
		s.TrainSeconds += candidates[i].TrainSeconds + candidates[i].validationSeconds
		s.Resources = mergeNames(s.Resources, candidates[i].Resources)
	}
	selectPoints := d.selectByValidation
	s.SelectedOnTest = slices.ContainsFunc(candidates, func(c *Score) bool { return c.Validation.Tokens == 0 })
	if s.SelectedOnTest {
		selectPoints = d.selectByOtherBlocks
	}
	blockIndices, selected := selectPoints(candidates)
	tagSeconds := 0.0
	for _, point := range selected {
		tagSeconds += 1 / point.TokensPerSecond
		s.ModelBytes += point.ModelBytes / float64(len(selected))
	}
	s.TokensPerSecond = float64(len(selected)) / tagSeconds
	s.predicted = make([][]int32, selected[0].SeedCount)
	for seed := range s.predicted {
		s.predicted[seed] = make([]int32, len(blockIndices))
		for i, block := range blockIndices {
			s.predicted[seed][i] = selected[block].predicted[seed][i]
		}
	}
	return s
}

// selectByValidation selects, for each fold, the candidate with the highest accuracy on that
// fold's validation sentences. It also returns each test token's fold.
func (d *ScoredDataset) selectByValidation(candidates []*Score) (foldIndices []int, selected []*Score) {
	for fold := range d.Folds {
		selected = append(selected, slices.MaxFunc(candidates, func(a, b *Score) int {
			return a.foldValidation[fold].Correct - b.foldValidation[fold].Correct
		}))
	}
	return d.test.getFoldIndices(), selected
}

// selectByOtherBlocks selects, for each block, the candidate with the highest accuracy on the other blocks. A block
// is a fold, or a tenth of a single fold. It is used for stored studies without validation scores.
func (d *ScoredDataset) selectByOtherBlocks(candidates []*Score) (blockIndices []int, selected []*Score) {
	const singleFoldBlocks = 10
	tokens := d.test.tokens
	blockIndices = d.test.getFoldIndices()
	blockCount := len(d.Folds)
	if blockCount == 1 {
		blockCount = singleFoldBlocks
		for i, t := range tokens {
			blockIndices[i] = int(t.unit) * blockCount / d.UnitCount
		}
	}
	blockCorrect := map[*Score][]int{}
	for _, candidate := range candidates {
		correct := make([]int, blockCount)
		for _, predicted := range candidate.predicted {
			for i, tag := range predicted {
				if tag == tokens[i].gold {
					correct[blockIndices[i]]++
				}
			}
		}
		blockCorrect[candidate] = correct
	}
	for block := range blockCount {
		selected = append(selected, slices.MaxFunc(candidates, func(a, b *Score) int {
			return a.Counts.All.Correct - blockCorrect[a][block] - (b.Counts.All.Correct - blockCorrect[b][block])
		}))
	}
	return blockIndices, selected
}

func (t *testSet) getFoldIndices() []int {
	foldIndices := make([]int, len(t.tokens))
	for fold, start := range t.foldStarts[:len(t.foldStarts)-1] {
		for i := start; i < t.foldStarts[fold+1]; i++ {
			foldIndices[i] = fold
		}
	}
	return foldIndices
}
