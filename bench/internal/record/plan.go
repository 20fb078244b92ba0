package record

import (
	"encoding/json"

	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/tagger"
)

// Plan is the root record of a study. It refers to every other record that a worker or a report needs.
type Plan struct {
	Study Study `json:"Study"`
	// Datasets is parallel to Study.Datasets.
	Datasets []DatasetPlan `json:"Datasets"`
	// Jobs is in topological order: each job follows its dependencies.
	Jobs []Job `json:"Jobs"`
}

// Encode returns the serialisation of p, whose hash is its key.
func (p *Plan) Encode() ([]byte, error) { return json.Marshal(p) }

// GetPlan returns the plan stored under key.
func GetPlan(records *store.Store, key store.Key) (Plan, error) {
	var plan Plan
	data, err := records.Get(store.Plans, key)
	if err != nil {
		return plan, err
	}
	if err := json.Unmarshal(data, &plan); err != nil {
		return plan, err
	}
	for i := range plan.Jobs {
		job := &plan.Jobs[i]
		job.Kind = TrainingJob
		if job.TextFiles != nil {
			job.Kind = ResourceJob
		}
	}
	return plan, nil
}

// DatasetPlan is the sample of one dataset and the runs on it.
type DatasetPlan struct {
	SampleKey store.Key `json:"Sample"`
	// Runs is grouped by system.
	Runs []Run `json:"Runs"`
}

// Run maps a system, fold and seed to the job that produces the predictions.
type Run struct {
	System    string `json:"System"`
	FoldIndex int    `json:"Fold"`
	SeedIndex int    `json:"Seed"`
	JobIndex  int    `json:"Job"`
	// ValidationJobIndex is the index of the job that tags the fold's validation sentences. Only grid points have one.
	ValidationJobIndex *int `json:"ValidationJob,omitempty"`
}

// JobKind identifies the type of a job's output.
type JobKind int

// The job kinds.
const (
	// TrainingJob trains a tagger on one fold and tags its test sentences.
	TrainingJob JobKind = iota + 1
	// ResourceJob learns a resource from unlabelled text.
	ResourceJob
)

// Job is one unit of work, with all the inputs that determine its result.
type Job struct {
	// Kind is not stored: GetPlan derives it from TextFiles.
	Kind JobKind   `json:"-"`
	Key  store.Key `json:"Key"`
	Name string    `json:"Name"`
	// Algorithm is the trainer name of a TrainingJob, or the resource name of a ResourceJob.
	Algorithm string          `json:"Kind"`
	Revision  int             `json:"Revision"`
	Settings  tagger.Settings `json:"Settings"`
	Seed      uint64          `json:"Seed"`
	Cost      Cost            `json:"Cost"`
	// Dependencies lists the indices of the jobs that must finish first. Members is
	// the subset whose models the job loads.
	Dependencies []int `json:"Needs,omitempty"`
	Members      []int `json:"Members,omitempty"`

	DatasetIndex int `json:"Dataset"`
	FoldIndex    int `json:"Fold"`
	// Resources maps an option name to the key of the resource that the trainer receives.
	Resources map[string]store.Key `json:"Resources,omitempty"`
	// IsScored means that the results include the job's predictions.
	IsScored bool `json:"Scored,omitempty"`
	// IsMember means that another job loads the model.
	IsMember    bool `json:"Member,omitempty"`
	StoresModel bool `json:"KeepModel,omitempty"`
	// UsesInnerFold means that FoldIndex indexes Sample.InnerFolds.
	UsesInnerFold bool `json:"InnerFold,omitempty"`
	// PredictsDev means that the job also stores predictions for the fold's dev sentences.
	PredictsDev bool `json:"TagsDev,omitempty"`

	// TextFiles is the input of a ResourceJob.
	TextFiles []InputFile `json:"Text,omitempty"`
	// TrainerFiles are the files that the trainer of a TrainingJob reads.
	TrainerFiles []InputFile `json:"Files,omitempty"`
	TextEncoding string      `json:"Encoding,omitempty"`
}

// Cost is a job's estimated CPU time and peak memory.
type Cost struct {
	Seconds float64 `json:"Seconds"`
	Bytes   int64   `json:"Bytes"`
}

// InputFile is a file that a job reads at run time, with its digest and size at planning time.
type InputFile struct {
	Path   string    `json:"Path"`
	Digest store.Key `json:"Digest"`
	Bytes  int64     `json:"Bytes"`
}
