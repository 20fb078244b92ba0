package record

import "github.com/tagbench/tagbench/tagger"

// The types in this file are the stored counterparts of those in package eval, which documents their fields.

// Study is the stored description of a study: eval.Results without sentences, folds and runs.
type Study struct {
	Title    string    `json:"Title"`
	Protocol Protocol  `json:"Protocol"`
	Origin   Origin    `json:"Provenance"`
	Systems  []System  `json:"Systems"`
	Datasets []Dataset `json:"Datasets"`
	Outputs  []Output  `json:"Outputs"`
}

// Protocol is the stored eval.Protocol.
type Protocol struct {
	Split        string   `json:"Split"`
	TokenCount   int      `json:"Tokens"`
	FoldCount    int      `json:"Folds"`
	RunFoldCount int      `json:"RunFolds"`
	Seed         uint64   `json:"Seed"`
	Seeds        []uint64 `json:"Seeds"`
	AutoSeeds    bool     `json:"AutoSeeds,omitempty"`
}

// Origin is the stored eval.Provenance: the build and command that planned a study.
type Origin struct {
	Version        string `json:"Version"`
	InstructionSet string `json:"InstructionSet"`
	Command        string `json:"Command"`
}

// System is the stored eval.System.
type System struct {
	Name            string          `json:"Name"`
	Tagger          string          `json:"Tagger"`
	Settings        tagger.Settings `json:"Settings"`
	Grid            string          `json:"Grid"`
	IsDeterministic bool            `json:"Deterministic,omitempty"`
	TrainArguments  []string        `json:"TrainArguments,omitempty"`
}

// Dataset is the stored eval.Dataset.
type Dataset struct {
	Name              string                    `json:"Name"`
	Corpus            string                    `json:"Corpus"`
	Sweep             string                    `json:"Sweep"`
	Layer             string                    `json:"Layer"`
	Protocol          *Protocol                 `json:"Protocol,omitempty"`
	Group             string                    `json:"Group"`
	Source            string                    `json:"Source"`
	Annotation        string                    `json:"Annotation"`
	Reference         string                    `json:"Reference"`
	ReferenceAccuracy float64                   `json:"ReferenceAccuracy"`
	IsSynthetic       bool                      `json:"Synthetic"`
	IsShort           bool                      `json:"Short"`
	Digest            string                    `json:"Digest"`
	CorpusTokenCount  int                       `json:"CorpusTokens"`
	CorpusTagCount    int                       `json:"CorpusTags"`
	CoarseTagCounts   map[string]int            `json:"Coarse"`
	TrainArguments    []string                  `json:"TrainArguments,omitempty"`
	ResourceRecipes   map[string]ResourceRecipe `json:"ResourceRecipes,omitempty"`

	// These three keys are always null. They remain because they are part of every plan's hash.
	NullSentences *struct{} `json:"Sentences"`
	NullFolds     *struct{} `json:"Folds"`
	NullRuns      *struct{} `json:"Runs"`

	// MissingReasons maps the name of a system that has no jobs on this dataset to the reason.
	MissingReasons map[string]string `json:"Missing"`
}

// ResourceRecipe is the stored eval.ResourceRecipe.
type ResourceRecipe struct {
	Path           string   `json:"Path"`
	LearnArguments []string `json:"LearnArguments,omitempty"`
}

// Output is the stored eval.Output.
type Output struct {
	Name    string   `json:"Name"`
	Kind    string   `json:"Kind"`
	Title   string   `json:"Title"`
	Systems []string `json:"Systems"`
	Against string   `json:"Against"`
}
