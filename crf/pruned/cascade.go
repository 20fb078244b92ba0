package pruned

import (
	"math"
	"slices"

	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/tagging"
)

// maxCandidates limits the candidates per position in every stage, regardless of its threshold.
const maxCandidates = 48

// token holds the features of a word in context.
type token struct {
	features []int32
	// dictionaryTags lists, for each tag dictionary, the tags in the word's entry.
	dictionaryTags [dictionaryCount][]int32
}

// cascade builds the pruned lattices of one sentence. It is not safe for concurrent use.
//
// For consecutive tags a, b, c, with s ranging over the subtags of c and H the
// hashed transition weights, the scores are
//
//	emission(c)    = scores[c] + Σ_s scores[s]
//	bigram(b,c)    = emission(c) + H[b][c] + H[pos(b)][c] + Σ_s Σ_r subtagTransitions[r][s]
//	trigram(a,b,c) = bigram(b,c) + H[a,b][c] + Σ_s H[pos(a),pos(b)][s]
//
// where r ranges over b and its subtags. An atomic tagset has no POS or subtag transitions.
type cascade struct {
	*model
	// The tag and emission score of each node of firstOrder.
	firstOrder lattice
	nodeTags   []int32
	nodeScores []float32
	// Each node of secondOrder is an unpruned arc of firstOrder.
	secondOrder lattice
	nodeArcs    []int32

	topic topic
	// The state of the current token: its score vector, the indices of its dense
	// weight rows, its unpruned POS, and their tags with emission scores.
	scores                          []float32
	activeSubtagRows, activeTagRows []int32
	posCandidates, tags             []int32
	tagScores                       []float32

	// Scratch buffers.
	partialSums, transitionScores, sorted []float32
	selected, transitionRows              []int32
}

func newCascade(m *model) *cascade {
	return &cascade{
		model:            m,
		scores:           make([]float32, m.columnCount),
		transitionScores: make([]float32, m.subtagColumnCount),
		partialSums:      make([]float32, m.subtags.Len()+1),
	}
}

// buildLattices runs the cascade on words and returns the highest-order lattice.
func (c *cascade) buildLattices(words []string) *lattice {
	var w wordType
	var previousHash uint64
	segmentLength := tagging.ComputeSegmentLength(len(words))
	c.beginSentence()
	for i, form := range words {
		if i%segmentLength == 0 {
			c.computeTopic(min(segmentLength, len(words)-i), func(j int) string { return words[i+j] }, nil)
		}
		var count int32
		w.dictionaryTags[trainingDictionary] = nil
		if id, known := c.Words.ID(form); known {
			count = c.Words.Counts[id]
			w.dictionaryTags[trainingDictionary], _ = c.wordTags.Row(id)
		}
		var nextHash uint64
		if i+1 < len(words) {
			nextHash = hashString(words[i+1])
		}
		c.extractWordFeatures(&w, form, count)
		w.features = c.appendContextFeatures(w.features, previousHash, w.hash, nextHash)
		previousHash = w.hash
		c.scoreColumns(w.token)
		c.prunePOS()
		c.scoreTags()
		c.pruneTags()
		c.addPosition()
	}
	c.endSentence()
	if c.order == 1 {
		return &c.firstOrder
	}
	c.firstOrder.computeMarginals()
	c.buildSecondOrder()
	return &c.secondOrder
}

// getTargetTag returns the tag of the target node of an arc in l, which is c.firstOrder or c.secondOrder.
func (c *cascade) getTargetTag(l *lattice, arc int32) int32 {
	if l == &c.secondOrder {
		arc = c.nodeArcs[c.secondOrder.arcs[arc].to]
	}
	return c.nodeTags[c.firstOrder.arcs[arc].to]
}

// scoreColumns sets c.scores to the topic bias plus the weights of the features of t.
func (c *cascade) scoreColumns(t token) {
	scores := c.scores
	copied := copy(scores, c.topic.bias)
	clear(scores[copied:])
	c.activeSubtagRows = c.activeSubtagRows[:0]
	c.activeTagRows = c.activeTagRows[:0]
	for _, feature := range t.features {
		layout := c.layouts[feature]
		end := c.layouts[feature+1].sparseOffset
		if layout.subtagRow >= 0 {
			c.activeSubtagRows = append(c.activeSubtagRows, layout.subtagRow)
		}
		if layout.tagRow >= 0 {
			c.activeTagRows = append(c.activeTagRows, layout.tagRow)
		}
		values := c.sparseWeights[layout.sparseOffset:end]
		if c.encodedBlocks != nil {
			c.ensureDecoded(values)
		}
		for i, column := range c.sparseColumns[layout.sparseOffset:end] {
			scores[column] += values[i]
		}
	}
	c.addRows(scores, c.subtagWeights, c.activeSubtagRows, 1)
	c.addRows(scores[c.subtagColumnCount:], c.tagWeights, c.activeTagRows, 1)
	for dictionary, tags := range t.dictionaryTags {
		for _, tag := range tags {
			scores[c.getTagColumn(tag)] += c.dictionaryWeights[dictionary]
		}
	}
}

// selectCandidates returns the ascending indices of the values that are at least
// minValue, limited to the maxCandidates largest. It reuses the memory of buffer.
func (c *cascade) selectCandidates(buffer []int32, values []float32, minValue float32) []int32 {
	selected := buffer[:0]
	for i, value := range values {
		if !(value < minValue) {
			selected = append(selected, int32(i))
		}
	}
	if len(selected) <= maxCandidates {
		return selected
	}
	c.sorted = c.sorted[:0]
	for _, i := range selected {
		c.sorted = append(c.sorted, values[i])
	}
	slices.Sort(c.sorted)
	top := c.sorted[len(selected)-maxCandidates:]
	tieCount := 0
	for tieCount < len(top) && top[tieCount] == top[0] {
		tieCount++
	}
	return slices.DeleteFunc(selected, func(i int32) bool {
		if values[i] == top[0] {
			tieCount--
			return tieCount < 0
		}
		return values[i] < top[0]
	})
}

// computeMinScore returns the score below which stage prunes an element of scores.
func (c *cascade) computeMinScore(stage int, scores []float32) float32 {
	return kernel.Max(scores) - max(c.thresholds[stage], 0)
}

func (c *cascade) prunePOS() {
	scores := c.scores[:len(c.posGroups)]
	c.posCandidates = c.selectCandidates(c.posCandidates, scores, c.computeMinScore(posStage, scores))
}

// scoreTags sets c.tags and c.tagScores to the tags of c.posCandidates and their emission scores.
func (c *cascade) scoreTags() {
	scores := c.scores
	fullTagScores := scores[c.subtagColumnCount:]
	sums := c.partialSums
	tags := c.tags[:0]
	tagScores := c.tagScores[:0]
	for _, pos := range c.posCandidates {
		group := &c.posGroups[pos]
		sums[0] = scores[pos]
		for i, edge := range group.edges {
			sums[i+1] = sums[edge.parent] + scores[edge.subtag]
		}
		for _, member := range group.members {
			tags = append(tags, member.tag)
			tagScores = append(tagScores, sums[member.node]+fullTagScores[member.tag])
		}
	}
	c.tags = tags
	c.tagScores = tagScores
}

// pruneTags sets c.selected to the indices of the unpruned elements of c.tags.
func (c *cascade) pruneTags() {
	c.selected = c.selectCandidates(c.selected, c.tagScores, c.computeMinScore(tagStage, c.tagScores))
}

func (c *cascade) beginSentence() {
	c.firstOrder.reset()
	c.nodeTags = append(c.nodeTags[:0], c.boundaryTag)
	c.nodeScores = append(c.nodeScores[:0], 0)
}

// addPosition adds a node to the first-order lattice for each tag in c.selected.
func (c *cascade) addPosition() {
	for _, i := range c.selected {
		c.nodeTags = append(c.nodeTags, c.tags[i])
		c.nodeScores = append(c.nodeScores, c.tagScores[i])
	}
	c.connectNewNodes()
}

func (c *cascade) endSentence() {
	c.nodeTags = append(c.nodeTags, c.boundaryTag)
	c.nodeScores = append(c.nodeScores, 0)
	c.connectNewNodes()
}

// connectNewNodes adds a first-order arc from each node at the previous position to each new node.
func (c *cascade) connectNewNodes() {
	position := c.firstOrder.positionCount()
	var firstPrevious int32
	if position > 0 {
		firstPrevious = c.firstOrder.nodeOffsets[position-1]
	}
	firstNew := c.firstOrder.nodeOffsets[position]
	atomic := c.isAtomic()
	for from := firstPrevious; from < firstNew; from++ {
		previous := c.nodeTags[from]
		tagHistory := hashHistory(previousTag, 0, previous)
		posHistory := hashHistory(previousPOS, 0, c.getPOS(previous))
		if !atomic {
			clear(c.transitionScores)
			c.transitionRows = c.appendTransitionRows(c.transitionRows[:0], previous)
			kernel.AxpyRows(c.transitionScores, c.subtagTransitions, c.transitionRows, 1)
		}
		for to := firstNew; int(to) < len(c.nodeTags); to++ {
			tag := c.nodeTags[to]
			score := c.nodeScores[to] + *c.getHashedWeight(tagHistory, c.getTagColumn(tag))
			if !atomic {
				score += *c.getHashedWeight(posHistory, c.getTagColumn(tag))
				for _, subtag := range c.getSubtags(tag) {
					score += c.transitionScores[subtag]
				}
			}
			c.firstOrder.addArc(from, to, score)
		}
	}
	c.firstOrder.endPosition(len(c.nodeTags))
}

// buildSecondOrder prunes the first-order arcs by their marginals and builds the
// second-order lattice from the remaining arcs.
func (c *cascade) buildSecondOrder() {
	c.secondOrder.reset()
	c.nodeArcs = append(c.nodeArcs[:0], -1)
	minRatio := float32(math.Exp(-float64(max(c.thresholds[bigramStage], 0))))
	atomic := c.isAtomic()
	// Pruning can disconnect the lattice, so the path that greedily follows the
	// highest marginal is always retained. greedyNode is its current node.
	var greedyNode, firstPrevious int32
	for position := range c.firstOrder.positionCount() {
		firstArc := c.firstOrder.arcOffsets[position]
		nodeCount := c.firstOrder.nodeOffsets[position+1] - c.firstOrder.nodeOffsets[position]
		marginals := c.firstOrder.marginals[firstArc:c.firstOrder.arcOffsets[position+1]]
		c.selected = c.selectCandidates(c.selected, marginals, minRatio*kernel.Max(marginals))
		greedyArc := (greedyNode - c.firstOrder.arcs[firstArc].from) * nodeCount
		greedyArc += int32(kernel.ArgMax(marginals[greedyArc:][:nodeCount]))
		if index, found := slices.BinarySearch(c.selected, greedyArc); !found {
			c.selected = slices.Insert(c.selected, index, greedyArc)
		}
		greedyNode = c.firstOrder.arcs[firstArc+greedyArc].to

		firstNew := int32(len(c.nodeArcs))
		for _, i := range c.selected {
			c.nodeArcs = append(c.nodeArcs, firstArc+i)
		}
		for from := firstPrevious; from < firstNew; from++ {
			middleNode, tagHistory, posHistory := c.hashBigramHistories(from)
			for to := firstNew; int(to) < len(c.nodeArcs); to++ {
				bigram := c.firstOrder.arcs[c.nodeArcs[to]]
				if bigram.from < middleNode {
					continue
				} else if bigram.from > middleNode {
					break
				}
				tag := c.nodeTags[bigram.to]
				score := c.firstOrder.scores[c.nodeArcs[to]] + *c.getHashedWeight(tagHistory, c.getTagColumn(tag))
				if !atomic {
					for _, subtag := range c.getSubtags(tag) {
						score += *c.getHashedWeight(posHistory, subtag)
					}
				}
				c.secondOrder.addArc(from, to, score)
			}
		}
		c.secondOrder.endPosition(len(c.nodeArcs))
		firstPrevious = firstNew
	}
}

// hashBigramHistories returns, for the second-order node (a,b), the first-order
// node of b and the histories of (a,b) and (pos(a),pos(b)).
func (c *cascade) hashBigramHistories(node int32) (lastNode int32, tagHistory, posHistory history) {
	var bigram arc
	if node > 0 {
		bigram = c.firstOrder.arcs[c.nodeArcs[node]]
	}
	a, b := c.nodeTags[bigram.from], c.nodeTags[bigram.to]
	return bigram.to, hashHistory(previousTagBigram, a, b), hashHistory(previousPOSBigram, c.getPOS(a), c.getPOS(b))
}
