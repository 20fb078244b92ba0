package record

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/tagger"
)

// Provenance is the content of provenance.json: a readable summary of a plan.
type Provenance struct {
	PlanKey store.Key `json:"Plan"`
	Origin
	Title            string              `json:"Title,omitempty"`
	Protocol         Protocol            `json:"Protocol"`
	Systems          []System            `json:"Systems"`
	Datasets         []DatasetProvenance `json:"Datasets"`
	LearnedResources []LearnedResource   `json:"Learned,omitempty"`
}

// DatasetProvenance identifies a dataset's sample and resources.
type DatasetProvenance struct {
	Name      string               `json:"Name"`
	Layer     string               `json:"Layer"`
	Digest    string               `json:"Digest"`
	Resources map[string]store.Key `json:"Resources,omitempty"`
}

// LearnedResource lists the inputs of a ResourceJob.
type LearnedResource struct {
	Key       store.Key       `json:"Key"`
	Algorithm string          `json:"Kind"`
	Settings  tagger.Settings `json:"Settings"`
	Seed      uint64          `json:"Seed"`
	TextFiles []InputFile     `json:"Text"`
}

// NewProvenance summarises plan, which is stored under planKey.
func NewProvenance(plan *Plan, planKey store.Key) Provenance {
	study := &plan.Study
	p := Provenance{
		PlanKey: planKey, Origin: study.Origin, Title: study.Title, Protocol: study.Protocol, Systems: study.Systems,
	}
	for _, d := range study.Datasets {
		p.Datasets = append(p.Datasets, DatasetProvenance{d.Name, d.Layer, d.Digest, map[string]store.Key{}})
	}
	for _, job := range plan.Jobs {
		switch job.Kind {
		case ResourceJob:
			learned := LearnedResource{job.Key, job.Algorithm, job.Settings, job.Seed, job.TextFiles}
			p.LearnedResources = append(p.LearnedResources, learned)
		case TrainingJob:
			maps.Copy(p.Datasets[job.DatasetIndex].Resources, job.Resources)
		}
	}
	return p
}

// Encode returns the file content for p.
func (p Provenance) Encode() ([]byte, error) {
	data, err := json.MarshalIndent(p, "", "  ")
	return append(data, '\n'), err
}

// DecodeProvenance parses data, and reports whether it is a provenance with a plan key.
func DecodeProvenance(data []byte) (Provenance, bool) {
	var p Provenance
	if json.Unmarshal(data, &p) != nil || p.PlanKey == "" {
		return Provenance{}, false
	}
	return p, true
}

// Supersedes reports whether p is a rerun or an extension of earlier: p has the same title, study file and folds, and
// includes every sample of earlier with the same resources and every tagger with the same options.
func (p Provenance) Supersedes(earlier Provenance) bool {
	if p.Title != earlier.Title || p.getStudyFile() != earlier.getStudyFile() || !p.Protocol.extends(earlier.Protocol) {
		return false
	}
	for _, d := range earlier.Datasets {
		if !slices.ContainsFunc(p.Datasets, d.isEqual) {
			return false
		}
	}
	for _, s := range earlier.Systems {
		if !slices.ContainsFunc(p.Systems, s.isEquivalent) {
			return false
		}
	}
	return true
}

func (d DatasetProvenance) isEqual(other DatasetProvenance) bool {
	return d.Name == other.Name && d.Layer == other.Layer && d.Digest == other.Digest &&
		maps.Equal(d.Resources, other.Resources)
}

// isEquivalent compares grid points by their grid's name, since a point's name lists only the options that vary.
func (s System) isEquivalent(other System) bool {
	return s.Tagger == other.Tagger && cmp.Or(s.Grid, s.Name) == cmp.Or(other.Grid, other.Name) &&
		maps.Equal(s.Settings, other.Settings)
}

// extends reports whether p generates the same folds as earlier, and runs at least as
// many folds and seeds. The automatic seed count decreases as folds are added.
func (p Protocol) extends(earlier Protocol) bool {
	hasSameFolds := p.Split == earlier.Split && p.Seed == earlier.Seed && p.FoldCount == earlier.FoldCount
	hasAllSeeds := len(p.Seeds) >= len(earlier.Seeds) || p.AutoSeeds && earlier.AutoSeeds
	return hasSameFolds && hasAllSeeds && p.RunFoldCount >= earlier.RunFoldCount
}

// getStudyFile returns the base name of the argument of "tagbench run", or "" for another command.
func (p Provenance) getStudyFile() string {
	arguments, isRun := strings.CutPrefix(p.Command, "tagbench run ")
	if !isRun {
		return ""
	}
	path, _, _ := strings.Cut(arguments, " --")
	return filepath.Base(strings.Trim(path, "'"))
}
