package bench

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/eval"
)

// Results loads the stored predictions, including imported ones. A system that lacks any
// run on a dataset has no runs there, and the dataset records the reason.
// unfinishedCount is the number of runs that are missing or corrupt.
func (p *Plan) Results() (results *eval.Results, unfinishedCount int, err error) {
	results = p.definition.Study.ToResults()
	markDeterministicSystems(results.Systems)
	loader := runLoader{
		records: p.records, jobs: p.definition.Jobs, versions: map[string]bool{}, instructionSets: map[string]bool{},
	}
	for i := range results.Datasets {
		sample, err := p.samples[i]()
		if err != nil {
			return nil, 0, err
		}
		unfinishedCount += loader.fillDataset(&results.Datasets[i], sample, p.definition.Datasets[i].Runs)
	}
	// Stored jobs may be older than the plan, or come from other machines.
	if len(loader.versions) > 0 {
		results.Provenance.Version = strings.Join(slices.Sorted(maps.Keys(loader.versions)), ", ")
		results.Provenance.InstructionSet = strings.Join(slices.Sorted(maps.Keys(loader.instructionSets)), ", ")
	}
	return results, unfinishedCount, addImportedSystems(results, p.records)
}

// markDeterministicSystems sets Deterministic for the systems of a plan stored by tagbench versions
// that recorded neither determinism nor train arguments.
func markDeterministicSystems(systems []eval.System) {
	for i, s := range systems {
		if s.TrainArguments == nil && slices.Contains([]string{"baseline", "tnt", "hmm"}, s.Tagger) {
			systems[i].Deterministic = true
		}
	}
}

// runLoader loads stored runs, and collects the versions and instruction sets that produced them.
type runLoader struct {
	records                   *store.Store
	jobs                      []record.Job
	versions, instructionSets map[string]bool
}

// fillDataset adds sample and the stored runs to d, and returns the number of unfinished runs.
func (l runLoader) fillDataset(d *eval.Dataset, sample *record.Sample, allRuns []record.Run) (unfinishedCount int) {
	d.Sentences = sample.Sentences
	d.Folds = sample.Folds
	missingReasons := map[string]string{}
	maps.Copy(missingReasons, d.MissingReasons)
	d.MissingReasons = missingReasons
	tokenCounts := sample.CountTestTokens()
	for _, plannedRuns := range groupRunsBySystem(allRuns) {
		var runs []eval.Run
		var failure string
		for _, planned := range plannedRuns {
			run, err := l.loadRun(planned, sample, tokenCounts[planned.FoldIndex])
			if err == nil {
				runs = append(runs, run)
			} else if failure == "" {
				failure = l.describeFailure(planned)
			}
		}
		unfinishedCount += len(plannedRuns) - len(runs)
		system := plannedRuns[0].System
		switch {
		case len(runs) == len(plannedRuns):
			d.Runs = append(d.Runs, runs...)
		case failure != "":
			missingReasons[system] = failure
		default:
			missingReasons[system] = fmt.Sprintf("unfinished: %d of %d runs are stored", len(runs), len(plannedRuns))
		}
	}
	return unfinishedCount
}

// groupRunsBySystem splits runs, which must be grouped by system, into one slice for each system.
func groupRunsBySystem(runs []record.Run) (groups [][]record.Run) {
	for i, run := range runs {
		if i == 0 || run.System != runs[i-1].System {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], run)
	}
	return groups
}

// describeFailure returns the stored cause of a run's failure, or "" if there is none.
func (l runLoader) describeFailure(run record.Run) string {
	jobIndices := []int{run.JobIndex}
	if run.ValidationJobIndex != nil {
		jobIndices = append(jobIndices, *run.ValidationJobIndex)
	}
	for _, index := range jobIndices {
		if cause, err := l.records.Get(store.Failures, l.jobs[index].Key); err == nil {
			firstLine, _, _ := strings.Cut(string(cause), "\n")
			return fmt.Sprintf("failed on fold %d: %s", run.FoldIndex+1, firstLine)
		}
	}
	return ""
}

func (l runLoader) loadRun(planned record.Run, sample *record.Sample, tokenCount int) (eval.Run, error) {
	key := l.jobs[planned.JobIndex].Key
	predicted, err := record.GetPredictions(l.records, key, tokenCount)
	if err != nil {
		return eval.Run{}, err
	}
	metrics, err := record.GetJSON[record.Metrics](l.records, key)
	if err != nil {
		return eval.Run{}, err
	}
	l.versions[metrics.Version] = true
	l.instructionSets[metrics.InstructionSet] = true
	run := eval.Run{
		System:       planned.System,
		Fold:         planned.FoldIndex,
		Seed:         planned.SeedIndex,
		Predicted:    predicted,
		Resources:    metrics.Resources,
		TrainSeconds: metrics.TrainSeconds,
		TagSeconds:   metrics.TagSeconds,
		ModelBytes:   metrics.ModelBytes,
	}
	if planned.ValidationJobIndex != nil {
		err = scoreValidation(&run, l.records, sample, &l.jobs[*planned.ValidationJobIndex])
	}
	return run, err
}
