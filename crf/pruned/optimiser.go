package pruned

import (
	"math/rand/v2"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
)

// The range and initial value of the pruning thresholds.
const (
	minThreshold     = 0.5
	initialThreshold = 2
	maxThreshold     = 12
)

const (
	// The target mean numbers of unpruned POS and tag bigrams per position.
	targetPOSCandidates    = 7
	targetBigramCandidates = 4
	// The dropout probabilities of word features (1/5) and context features (2/5), times 2³².
	wordDropout    = 1 << 32 / 5
	contextDropout = 2 << 32 / 5
)

// optimiser performs stochastic gradient ascent on the log-likelihood of one segment:
//
//	residual = observed count in the gold path − marginal probability
//	weight  += rate · Σ residual, over the nodes or arcs whose score includes the weight
type optimiser struct {
	*cascade
	*trainingSet
	rate float32
	// tagRateMultiplier raises the learning rate of full-tag weights, which receive fewer updates
	// than subtag weights. transitionRateMultiplier lowers that of subtagTransitions,
	// because one arc updates many of them.
	tagRateMultiplier, transitionRateMultiplier float32
	// useDropout is false only in gradient tests.
	useDropout bool
	// A residual whose magnitude is at most minResidual causes no update.
	minResidual float32
	// targetCounts is the target mean number of candidates per position in each stage.
	targetCounts [stageCount]float32
	// thresholdRate is the step size of adaptThreshold.
	thresholdRate float32

	// update is the pending weight change of each column, and is zero between
	// tokens. updatedTags lists the tags whose columns are non-zero.
	update      []float32
	updatedTags []int32
	// topicUpdate accumulates the subtag columns of update over the segment.
	topicUpdate []float32

	tokens                      []token
	features                    []int32
	goldNodes, goldArcs         []int32
	arcResiduals, nodeResiduals []float32
	tagProbabilities            []float32
}

func newOptimiser(m *model, data *trainingSet) *optimiser {
	m.thresholds = [stageCount]float32{initialThreshold, initialThreshold, initialThreshold}
	return &optimiser{
		cascade:                  newCascade(m),
		trainingSet:              data,
		tagRateMultiplier:        1.5,
		transitionRateMultiplier: 0.3,
		useDropout:               true,
		minResidual:              1e-3,
		targetCounts: [stageCount]float32{
			targetPOSCandidates, float32(targetTagCandidates.In(m.Settings)), targetBigramCandidates,
		},
		thresholdRate: 0.002,
		update:        make([]float32, m.columnCount),
		topicUpdate:   make([]float32, m.subtagColumnCount),
	}
}

// adaptThreshold adjusts the threshold of stage, which retained candidateCount
// candidates over positionCount positions, towards its target count.
func (o *optimiser) adaptThreshold(stage, candidateCount, positionCount int) {
	excess := float32(candidateCount)/o.targetCounts[stage] - float32(positionCount)
	o.thresholds[stage] = min(max(o.thresholds[stage]-o.thresholdRate*excess, minThreshold), maxThreshold)
}

// loadSegment sets o.tokens and o.topic from s, with feature dropout.
func (o *optimiser) loadSegment(s segment, rng *rand.Rand) {
	o.tokens = o.tokens[:0]
	o.features = o.features[:0]
	for i := s.start; i < s.end; i++ {
		start := len(o.features)
		o.features = o.appendFeatures(o.features, int(i))
		end := start
		dropout := uint32(wordDropout)
		for j, feature := range o.features[start:] {
			if start+j == len(o.features)-contextFeatureCount {
				dropout = contextDropout
			}
			o.features[end] = feature
			if rng.Uint32() >= dropout || !o.useDropout {
				end++
			}
		}
		o.features = o.features[:end]
		o.tokens = append(o.tokens, token{o.features[start:], o.wordTypes[o.WordIDs[i]].dictionaryTags})
	}
	if !o.useDropout {
		rng = nil
	}
	o.computeTopic(len(o.tokens), func(i int) string { return o.Words.Items[o.WordIDs[int(s.start)+i]] }, rng)
}

// updateWeights performs one gradient step for the loaded segment and its goldTags.
func (o *optimiser) updateWeights(goldTags []int32) {
	o.beginSentence()
	o.goldNodes = append(o.goldNodes[:0], 0)
	for i, t := range o.tokens {
		o.addToken(t, goldTags[i])
	}
	o.goldNodes = append(o.goldNodes, int32(len(o.nodeTags)))
	o.endSentence()
	o.goldArcs = o.goldArcs[:0]
	for position := range o.firstOrder.positionCount() {
		start := o.firstOrder.arcOffsets[position]
		index := slices.Index(o.firstOrder.arcs[start:], arc{o.goldNodes[position], o.goldNodes[position+1]})
		o.goldArcs = append(o.goldArcs, start+int32(index))
	}
	o.firstOrder.computeMarginals()
	o.arcResiduals = resizeAndClear(o.arcResiduals, len(o.firstOrder.arcs))
	if o.order == 1 || !o.updateSecondOrder() {
		kernel.Axpy(o.arcResiduals, -1, o.firstOrder.marginals)
		for _, goldArc := range o.goldArcs {
			o.arcResiduals[goldArc]++
		}
	}
	o.updateFirstOrder()
	for position, t := range o.tokens {
		for node := o.firstOrder.nodeOffsets[position]; node < o.firstOrder.nodeOffsets[position+1]; node++ {
			o.addResidual(o.nodeTags[node], o.nodeResiduals[node])
		}
		if len(o.updatedTags) > 0 {
			o.applyUpdate(t)
		}
	}
	o.updateTopicWeights()
}

// addToken adds a position that contains goldTag to the first-order lattice. The
// POS and tag stages are zero-order, so if one prunes goldTag, that stage receives an
// early update for this token only and goldTag is reinserted.
func (o *optimiser) addToken(t token, goldTag int32) {
	o.scoreColumns(t)
	o.prunePOS()
	o.adaptThreshold(posStage, len(o.posCandidates), 1)
	if goldPOS := o.getPOS(goldTag); !slices.Contains(o.posCandidates, goldPOS) {
		posUpdate := o.update[:len(o.posGroups)]
		kernel.Softmax(posUpdate, o.scores[:len(posUpdate)])
		posUpdate[goldPOS]--
		kernel.Scale(posUpdate, -o.rate)
		o.applyUpdate(t)
		o.posCandidates = append(o.posCandidates, goldPOS)
	}
	o.scoreTags()
	o.pruneTags()
	o.adaptThreshold(tagStage, len(o.selected), 1)
	selectedIndex := slices.IndexFunc(o.selected, func(i int32) bool { return o.tags[i] == goldTag })
	if selectedIndex < 0 {
		goldIndex := slices.Index(o.tags, goldTag)
		o.tagProbabilities = resizeAndClear(o.tagProbabilities, len(o.tags))
		kernel.Softmax(o.tagProbabilities, o.tagScores)
		o.tagProbabilities[goldIndex]--
		for i, p := range o.tagProbabilities {
			o.addResidual(o.tags[i], -p)
		}
		o.applyUpdate(t)
		selectedIndex = len(o.selected)
		o.selected = append(o.selected, int32(goldIndex))
	}
	o.goldNodes = append(o.goldNodes, int32(len(o.nodeTags)+selectedIndex))
	o.addPosition()
}

func (o *optimiser) exceedsMinResidual(residual float32) bool {
	return residual > o.minResidual || residual < -o.minResidual
}

// addResidual adds rate·residual to the columns of tag and its subtags in o.update.
func (o *optimiser) addResidual(tag int32, residual float32) {
	if o.exceedsMinResidual(residual) {
		for _, subtag := range o.getSubtags(tag) {
			o.update[subtag] += o.rate * residual
		}
		o.update[o.getTagColumn(tag)] = o.tagRateMultiplier * o.rate * residual
		o.updatedTags = append(o.updatedTags, tag)
	}
}

// applyUpdate adds o.update to the weights of each feature of t, and clears it.
func (o *optimiser) applyUpdate(t token) {
	update := o.update
	subtagUpdate, tagUpdate := update[:o.subtagColumnCount], update[o.subtagColumnCount:]
	kernel.Add(o.topicUpdate, subtagUpdate)
	for _, feature := range t.features {
		layout := o.layouts[feature]
		end := o.layouts[feature+1].sparseOffset
		if layout.subtagRow >= 0 {
			kernel.Add(o.subtagWeights.Row(int(layout.subtagRow)), subtagUpdate)
		}
		if layout.tagRow >= 0 {
			row := o.tagWeights.Row(int(layout.tagRow))
			for _, tag := range o.updatedTags {
				row[tag] += tagUpdate[tag]
			}
		}
		values := o.sparseWeights[layout.sparseOffset:end]
		for i, column := range o.sparseColumns[layout.sparseOffset:end] {
			values[i] += update[column]
		}
	}
	for dictionary, tags := range t.dictionaryTags {
		for _, tag := range tags {
			o.dictionaryWeights[dictionary] += tagUpdate[tag]
		}
	}
	clear(subtagUpdate)
	for _, tag := range o.updatedTags {
		tagUpdate[tag] = 0
	}
	o.updatedTags = o.updatedTags[:0]
}

// updateSecondOrder updates the second-order transition weights and sums their
// residuals into arcResiduals. If the gold path was pruned, it updates no weight and
// returns false, and the caller applies an early update to the first-order lattice.
func (o *optimiser) updateSecondOrder() bool {
	o.buildSecondOrder()
	o.adaptThreshold(bigramStage, len(o.nodeArcs)-1, o.firstOrder.positionCount())
	for position, goldArc := range o.goldArcs {
		start, end := o.secondOrder.nodeOffsets[position], o.secondOrder.nodeOffsets[position+1]
		if !slices.Contains(o.nodeArcs[start:end], goldArc) {
			return false
		}
	}
	o.secondOrder.computeMarginals()
	previousGoldArc := int32(-1)
	atomic := o.isAtomic()
	for position, goldArc := range o.goldArcs {
		for i := o.secondOrder.arcOffsets[position]; i < o.secondOrder.arcOffsets[position+1]; i++ {
			a := o.secondOrder.arcs[i]
			residual := -o.secondOrder.marginals[i]
			if o.nodeArcs[a.from] == previousGoldArc && o.nodeArcs[a.to] == goldArc {
				residual++
			}
			o.arcResiduals[o.nodeArcs[a.to]] += residual
			if !o.exceedsMinResidual(residual) {
				continue
			}
			tag := o.getTargetTag(&o.secondOrder, i)
			_, tagHistory, posHistory := o.hashBigramHistories(a.from)
			*o.getHashedWeight(tagHistory, o.getTagColumn(tag)) += o.rate * residual
			if !atomic {
				for _, subtag := range o.getSubtags(tag) {
					*o.getHashedWeight(posHistory, subtag) += o.rate * residual
				}
			}
		}
		previousGoldArc = goldArc
	}
	return true
}

// updateFirstOrder updates the first-order transition weights from arcResiduals,
// and sums arcResiduals into nodeResiduals.
func (o *optimiser) updateFirstOrder() {
	o.nodeResiduals = resizeAndClear(o.nodeResiduals, len(o.nodeTags))
	arcs := o.firstOrder.arcs
	subtagUpdate := o.update[:o.subtagColumnCount]
	atomic := o.isAtomic()
	for i := 0; i < len(arcs); {
		from := arcs[i].from
		previous := o.nodeTags[from]
		hasSubtagUpdate := false
		for ; i < len(arcs) && arcs[i].from == from; i++ {
			residual := o.arcResiduals[i]
			o.nodeResiduals[arcs[i].to] += residual
			if !o.exceedsMinResidual(residual) {
				continue
			}
			tag := o.nodeTags[arcs[i].to]
			delta := o.rate * residual
			*o.getHashedWeight(hashHistory(previousTag, 0, previous), o.getTagColumn(tag)) += delta
			if !atomic {
				*o.getHashedWeight(hashHistory(previousPOS, 0, o.getPOS(previous)), o.getTagColumn(tag)) += delta
				for _, subtag := range o.getSubtags(tag) {
					subtagUpdate[subtag] += o.transitionRateMultiplier * delta
				}
				hasSubtagUpdate = true
			}
		}
		if hasSubtagUpdate {
			o.transitionRows = o.appendTransitionRows(o.transitionRows[:0], previous)
			for _, row := range o.transitionRows {
				kernel.Add(o.subtagTransitions.Row(int(row)), subtagUpdate)
			}
			clear(subtagUpdate)
		}
	}
}
