// Package record defines everything that a result directory stores, and the keys
// under which it is stored.
//
// Each stored type is declared here with explicit JSON keys, so renaming a Go field
// elsewhere cannot change a stored byte. Keys and field order must not change: a plan's
// key is the hash of its JSON. A new field requires omitempty or omitzero.
package record

import (
	"encoding/json"
	"slices"

	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/tagger"
)

// Metrics is the measured cost of a training job, and the build that ran it. It is
// stored separately from the predictions so that prediction records are identical on every run.
type Metrics struct {
	TrainSeconds   float64  `json:"TrainSeconds"`
	TagSeconds     float64  `json:"TagSeconds"`
	ModelBytes     int64    `json:"ModelBytes"`
	Resources      []string `json:"Resources"`
	Version        string   `json:"Version"`
	InstructionSet string   `json:"InstructionSet"`
}

// Import records the name of a system whose predictions were imported.
type Import struct {
	Name string `json:"Name"`
}

// Batch describes one Slurm job. It is stored before submission, so every queued task has a record.
type Batch struct {
	PlanKey store.Key `json:"Plan"`
	// Tasks lists the job keys of each task. It is nil for the batch that writes the report.
	Tasks [][]store.Key `json:"Tasks"`
	// Clusters lists the candidate clusters until sbatch returns, and then the cluster that accepted the job.
	Clusters []string `json:"Clusters,omitempty"`
}

func (Metrics) getKind() store.Kind { return store.Metrics }
func (Import) getKind() store.Kind  { return store.Imports }
func (Batch) getKind() store.Kind   { return store.Batches }

// jsonRecord is a record that is stored as JSON under a key of the caller's choice.
type jsonRecord interface{ getKind() store.Kind }

// PutJSON stores value under key.
func PutJSON[T jsonRecord](records *store.Store, key store.Key, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return records.Put(value.getKind(), key, data)
}

// GetJSON returns the record of type T that is stored under key.
func GetJSON[T jsonRecord](records *store.Store, key store.Key) (T, error) {
	var value T
	data, err := records.Get(value.getKind(), key)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

// PutPredictions stores the concatenated tags of a test set under key.
func PutPredictions(records *store.Store, key store.Key, tags [][]string) error {
	var e tagger.Encoder
	encodeTokens(&e, slices.Concat(tags...))
	return records.Put(store.Predictions, key, e.Data())
}

// GetPredictions returns the tags stored under key, or an error if their count is not tokenCount.
func GetPredictions(records *store.Store, key store.Key, tokenCount int) ([]string, error) {
	data, err := records.Get(store.Predictions, key)
	if err != nil {
		return nil, err
	}
	d := tagger.NewDecoder(data)
	tags := decodeTokens(d)
	d.Require(len(tags) == tokenCount)
	return tags, d.Err()
}

// EncodeResources returns the serialisation of resources.
func EncodeResources(resources tagger.Resources) []byte {
	var e tagger.Encoder
	resources.Encode(&e)
	return e.Data()
}

// GetResources returns the resources stored under key.
func GetResources(records *store.Store, key store.Key) (tagger.Resources, error) {
	data, err := records.Get(store.Resources, key)
	if err != nil {
		return tagger.Resources{}, err
	}
	d := tagger.NewDecoder(data)
	resources := tagger.DecodeResources(d)
	return resources, d.Err()
}
