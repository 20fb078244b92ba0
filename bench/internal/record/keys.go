package record

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"

	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/resource"
)

// Changing the inputs of any hash in this file makes every stored result unreachable.

// ComputeTrainingKey returns the key of a TrainingJob. memberKeys are the keys
// of its members, and foldKey is from Sample.ComputeKeys.
func (j *Job) ComputeTrainingKey(memberKeys []store.Key, foldKey store.Key) store.Key {
	parts := j.listCommonKeyParts()
	for _, kind := range resource.Kinds {
		if key, found := j.Resources[kind.Name()]; found {
			parts = append(parts, kind.Name(), string(key))
		}
	}
	for _, file := range j.TrainerFiles {
		parts = append(parts, "file", string(file.Digest))
	}
	for _, key := range memberKeys {
		parts = append(parts, string(key))
	}
	return store.HashParts(append(parts, "fold", string(foldKey))...)
}

// ComputeResourceKey returns the key of a ResourceJob.
func (j *Job) ComputeResourceKey() store.Key {
	parts := append(j.listCommonKeyParts(), "text", j.TextEncoding)
	for _, file := range j.TextFiles {
		parts = append(parts, string(file.Digest))
	}
	return store.HashParts(parts...)
}

func (j *Job) listCommonKeyParts() []string {
	parts := []string{j.Algorithm, strconv.Itoa(j.Revision), strconv.FormatUint(j.Seed, 10)}
	for _, name := range slices.Sorted(maps.Keys(j.Settings)) {
		parts = append(parts, name+"="+j.Settings[name])
	}
	return parts
}

// ComputeDevKey returns the key of the job's predictions for its fold's dev sentences.
func (j *Job) ComputeDevKey() store.Key { return store.HashParts("dev", string(j.Key)) }

// ComputeImportKey returns the key of the predictions imported for system on one fold.
// It includes foldKey, so predictions for other data never match.
func ComputeImportKey(system string, foldKey store.Key) store.Key {
	return store.HashParts("imported", system, string(foldKey))
}

// SampleKeys are the content hashes of a sample.
type SampleKeys struct {
	// Content hashes every word and tag.
	Content store.Key
	// Folds and InnerFolds hash the tagger's input for each fold, which excludes the test tags.
	Folds, InnerFolds []store.Key
}

// ComputeKeys hashes the sample and each of its folds.
func (s *Sample) ComputeKeys() SampleKeys {
	type digest = [sha256.Size]byte
	var buffer []byte
	hashTokens := func(tokens []string) digest {
		buffer = buffer[:0]
		for _, token := range tokens {
			buffer = append(binary.AppendUvarint(buffer, uint64(len(token))), token...)
		}
		return sha256.Sum256(buffer)
	}
	words := make([]digest, len(s.Sentences))
	tags := make([]digest, len(s.Sentences))
	allIndices := make([]int, len(s.Sentences))
	for i, sentence := range s.Sentences {
		words[i] = hashTokens(sentence.Words)
		tags[i] = hashTokens(sentence.Tags)
		allIndices[i] = i
	}
	hashSubset := func(digests []digest, indices []int) string {
		buffer = buffer[:0]
		for _, i := range indices {
			buffer = append(buffer, digests[i][:]...)
		}
		return string(store.HashBytes(buffer))
	}
	hashFolds := func(folds []dataset.Fold) (keys []store.Key) {
		for _, fold := range folds {
			keys = append(keys, store.HashParts(
				hashSubset(words, fold.Train), hashSubset(tags, fold.Train),
				hashSubset(words, fold.Dev), hashSubset(tags, fold.Dev),
				hashSubset(words, fold.Test),
			))
		}
		return keys
	}
	return SampleKeys{
		Content:    store.HashParts(hashSubset(words, allIndices), hashSubset(tags, allIndices)),
		Folds:      hashFolds(s.Folds),
		InnerFolds: hashFolds(s.InnerFolds),
	}
}
