package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/tagger"
)

func TestStagesFollowDependencies(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe", "voting")
	study.Protocol.RunFolds = 1
	study.Corpora[0].Text = []string{f.writeFile("text", "some words\n")}
	study.Taggers = append(study.Taggers,
		Tagger{Kind: "other", Options: tagger.Settings{"clusters": "off"}},
		Tagger{Name: "large", Kind: "other", Options: tagger.Settings{"clusters": "off", "megabytes": "3000"}})
	plan := f.planStudy(study)
	jobs := plan.definition.Jobs
	var actual [][]string
	for _, stage := range groupJobsIntoStages(jobs, plan.listPendingJobs(), Cluster{}, queueState{}) {
		var names []string
		for _, index := range stage {
			names = append(names, jobs[index].Name)
		}
		actual = append(actual, names)
	}
	const expected = "[[a: clusters] [a: large, fold 1] [a: other, fold 1] [a: probe, fold 1] [a: voting, fold 1]]"
	if fmt.Sprint(actual) != expected {
		t.Errorf("got stages %v, expected %s", actual, expected)
	}
}

func TestShortJobsShareTasks(t *testing.T) {
	plan := newFixture(t).planStudy(newOptionStudy("seconds", "1", "200", "30", "2", "40", "25"))
	tasks := packJobsIntoTasks(plan.definition.Jobs, plan.listPendingJobs(), Cluster{PackDuration: time.Minute})
	if actual := fmt.Sprint(tasks); actual != "[[1] [4] [2 5 3 0]]" {
		t.Errorf("got %s", actual)
	}
}

func TestTaskFailsWithUnfinishedDependency(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("voting")
	study.Protocol.RunFolds = 1
	plan := f.planStudy(study)
	f.requireNoError(plan.save(archiveReport))
	name := store.HashParts("batch")
	jobs := plan.definition.Jobs
	batch := record.Batch{PlanKey: plan.key, Tasks: [][]store.Key{{jobs[0].Key}, {jobs[1].Key}}}
	f.requireNoError(record.PutJSON(plan.records, name, batch))
	// A later study must not affect the batch.
	f.requireNoError(f.planStudy(newSmallStudy("other")).save(archiveReport))
	submitted, err := OpenBatch(f.directory, string(name))
	f.requireNoError(err)
	runTask := func(task string) error {
		return submitted.RunTask(t.Context(), task, f.catalog, f.options)
	}
	f.expectError(runTask("1"), `dependency "a: probe, fold 1" has not finished`)
	f.expectError(runTask("2"), "invalid task index")
	f.catalog[0].Revision++
	f.expectError(runTask("0"), "planned for revision")
	f.catalog[0].Revision--
	f.requireNoError(runTask("0"))
	f.requireNoError(runTask("1"))
	f.expectTrainingRuns("probe:1 voting:1")
	f.runStudy(study, "")
}
