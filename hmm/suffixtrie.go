package hmm

import (
	"slices"
	"sync"
	"unicode/utf8"
)

// suffixTrieNode is a node in a trie of reversed words, with one byte per edge.
// Nodes are expanded lazily, so tagging builds only the suffixes that it visits.
type suffixTrieNode struct {
	label byte
	words []rareWord // The words with this suffix; nil after expansion.

	expandOnce   sync.Once
	children     []suffixTrieNode
	distribution []stateProbability // The maximum-likelihood estimate P̂(state | suffix).

	candidatesOnce sync.Once
	candidates     []candidate
}

type rareWord struct {
	prefix string // The word without the node's suffix.
	id     int32
}

type stateProbability struct {
	state       int32
	probability float32
}

// matchSuffixes appends to path the trie nodes of the suffixes of word, from the
// empty suffix to the longest. It omits suffixes that split a UTF-8 sequence.
func (u *unknownWordModel) matchSuffixes(path []*suffixTrieNode, word string, scratch []float64) []*suffixTrieNode {
	node, key := u.selectTrie(word)
	isRuneStart := true
	for {
		node.expandOnce.Do(func() {
			if isRuneStart {
				node.distribution = u.estimateDistribution(node.words, scratch)
			}
			node.buildChildren()
		})
		if isRuneStart {
			path = append(path, node)
		}
		if key == "" || len(path) > u.maxSuffixLength {
			return path
		}
		label := key[len(key)-1]
		child := 0
		for child < len(node.children) && node.children[child].label != label {
			child++
		}
		if child == len(node.children) {
			return path
		}
		node = &node.children[child]
		key = key[:len(key)-1]
		isRuneStart = utf8.RuneStart(label)
	}
}

// buildChildren partitions n.words among new child nodes by the last byte of each prefix.
func (n *suffixTrieNode) buildChildren() {
	var wordCounts [256]int32
	labels := make([]byte, 0, len(wordCounts))
	for _, word := range n.words {
		if word.prefix != "" {
			label := word.prefix[len(word.prefix)-1]
			wordCounts[label]++
			if wordCounts[label] == 1 {
				labels = append(labels, label)
			}
		}
	}
	var childIndices [256]uint8
	words := slices.Clone(n.words)
	buffer := n.words // The children reuse the backing array.
	n.children = make([]suffixTrieNode, len(labels))
	for i, label := range labels {
		n.children[i].label = label
		n.children[i].words = buffer[:0]
		childIndices[label] = uint8(i)
		buffer = buffer[wordCounts[label]:]
	}
	for _, word := range words {
		if last := len(word.prefix) - 1; last >= 0 {
			child := &n.children[childIndices[word.prefix[last]]]
			child.words = append(child.words, rareWord{word.prefix[:last], word.id})
		}
	}
	n.words = nil
}

// estimateDistribution returns the relative frequencies of states over the tokens
// of words. scratch is indexed by state and is zero on entry and on return.
func (u *unknownWordModel) estimateDistribution(words []rareWord, scratch []float64) []stateProbability {
	distribution := make([]stateProbability, 0, min(len(words), 32))
	total := 0.0
	for _, word := range words {
		states, counts := u.emissions.Row(word.id)
		for i, state := range states {
			if scratch[state] == 0 {
				distribution = append(distribution, stateProbability{state: state})
			}
			scratch[state] += float64(counts[i])
			total += float64(counts[i])
		}
	}
	for i, s := range distribution {
		distribution[i].probability = float32(scratch[s.state] / total)
		scratch[s.state] = 0
	}
	return distribution
}
