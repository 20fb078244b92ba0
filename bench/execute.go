package bench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/cputime"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/version"
	"github.com/tagbench/tagbench/resource"
	"github.com/tagbench/tagbench/tagger"
)

// executor executes the jobs of one plan and stores their outputs. It is safe for concurrent use.
type executor struct {
	records            *store.Store
	catalog            tagger.Catalog
	jobs               []record.Job
	samples            []sampleLoader
	checkpointInterval time.Duration
	accountant         cputime.Accountant
}

// executeJob runs job, and converts a panic to an error so that the other jobs continue.
func (e *executor) executeJob(
	ctx context.Context, job *record.Job, threadCount int, setProgress func(float64),
) (err error) {
	// A resource job is not timed, but its threads must be counted when CPU time is attributed to the other jobs.
	ctx, stopwatch := e.accountant.StartStopwatch(ctx, threadCount)
	defer stopwatch.Stop()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s panicked: %v\n%s", job.Algorithm, cause, debug.Stack())
		}
	}()
	if job.Kind == record.ResourceJob {
		return e.learnResource(ctx, job, threadCount, setProgress)
	}
	training := tagger.Training{Settings: job.Settings, Seed: job.Seed, Threads: threadCount, Progress: setProgress}
	return e.trainAndTag(ctx, job, training, stopwatch)
}

// checkRevision prevents a different build from storing its results under the job's key.
func checkRevision(job *record.Job, revision int) error {
	if revision != job.Revision {
		return fmt.Errorf("job %q was planned for revision %d of %s, but this build has revision %d; rerun the study",
			job.Name, job.Revision, job.Algorithm, revision)
	}
	return nil
}

func (e *executor) learnResource(
	ctx context.Context, job *record.Job, threadCount int, setProgress func(float64),
) error {
	kind, err := findResourceKind(job.Algorithm)
	if err != nil {
		return err
	}
	if kind.Learner == nil {
		return fmt.Errorf("resource kind %q cannot be learned from text", job.Algorithm)
	}
	if err := checkRevision(job, kind.Learner.Revision); err != nil {
		return err
	}
	var paths []string
	for _, file := range job.TextFiles {
		paths = append(paths, file.Path)
	}
	resources, err := kind.Learner.Learn(ctx, resource.Training{
		Text:        corpus.Text(corpus.Options{Encoding: job.TextEncoding}, paths...),
		Settings:    job.Settings,
		Seed:        job.Seed,
		ThreadCount: threadCount,
		Progress:    setProgress,
	})
	if err != nil {
		return err
	}
	if err := verifyFileDigests(job.TextFiles); err != nil {
		return err
	}
	return e.records.Put(store.Resources, job.Key, record.EncodeResources(resources))
}

// trainAndTag adds the job's data to training, trains a model, and tags the fold's test sentences.
func (e *executor) trainAndTag(
	ctx context.Context, job *record.Job, training tagger.Training, stopwatch *cputime.Stopwatch,
) error {
	trainer, err := e.catalog.Find(job.Algorithm)
	if err != nil {
		return err
	}
	if err := checkRevision(job, trainer.Revision); err != nil {
		return err
	}
	sample, err := e.samples[job.DatasetIndex]()
	if err != nil {
		return err
	}
	fold := sample.GetFold(job)
	testWords := dataset.ListWords(dataset.SelectSentences(sample.Sentences, fold.Test))
	for _, sentence := range dataset.SelectSentences(sample.Sentences, fold.Dev) {
		// The job's key does not include document numbers, so the trainer must not receive them.
		training.Dev = append(training.Dev, dataset.Sentence{Words: sentence.Words, Tags: sentence.Tags})
	}
	if training.Resources, err = e.loadResources(job, sample); err != nil {
		return err
	}
	metrics := record.Metrics{
		Resources:      slices.Sorted(maps.Keys(job.Resources)),
		Version:        version.String(),
		InstructionSet: kernel.InstructionSet(),
	}
	if training.Members, err = e.loadMembers(job, &metrics); err != nil {
		return err
	}

	stopwatch.MeasureInterval() // Loading does not count as training time.
	saver := newCheckpointer(e.records, job.Key, e.checkpointInterval, stopwatch)
	training.Checkpoint = saver
	training.Data = dataset.Index(dataset.SelectSentences(sample.Sentences, fold.Train))
	model, err := trainer.Fit(ctx, training)
	if errors.Is(err, tagger.ErrCorrupt) && saver.isRestored {
		saver.discardCheckpoint()
		model, err = trainer.Fit(ctx, training)
	}
	if err != nil {
		return err
	}
	metrics.TrainSeconds += saver.trainSeconds + stopwatch.MeasureInterval()
	tags, err := model.TagAll(ctx, testWords, training.Threads)
	if err != nil {
		return err
	}
	metrics.TagSeconds = stopwatch.MeasureInterval()

	for i, words := range testWords {
		if len(tags[i]) != len(words) {
			return fmt.Errorf("%s returned %d tags for test sentence %d, expected %d",
				job.Algorithm, len(tags[i]), i+1, len(words))
		}
	}
	if err := verifyFileDigests(job.TrainerFiles); err != nil {
		return err
	}
	if job.PredictsDev {
		devTags, err := model.TagAll(ctx, dataset.ListWords(training.Dev), training.Threads)
		if err != nil {
			return err
		}
		if err := record.PutPredictions(e.records, job.ComputeDevKey(), devTags); err != nil {
			return err
		}
	}
	return e.storeOutputs(job, model, tags, metrics)
}

// loadResources loads the resources of job, filtered to the words of its fold.
// The job looks up no other word, and its key covers exactly that fold.
func (e *executor) loadResources(job *record.Job, sample *record.Sample) (tagger.Resources, error) {
	var filtered tagger.Resources
	if len(job.Resources) == 0 {
		return filtered, nil
	}
	fold := sample.GetFold(job)
	words := countWords(dataset.SelectSentences(sample.Sentences, slices.Concat(fold.Train, fold.Dev, fold.Test)))
	for name, key := range iterateSortedEntries(job.Resources) {
		kind, err := findResourceKind(name)
		if err != nil {
			return filtered, err
		}
		stored, err := record.GetResources(e.records, key)
		if err != nil {
			return filtered, addRepairHint(err)
		}
		if err := kind.Filter(&filtered, stored, words); err != nil {
			return filtered, err
		}
	}
	return filtered, nil
}

// loadMembers loads the models of an ensemble's members, and adds their training time and resources to metrics.
func (e *executor) loadMembers(job *record.Job, metrics *record.Metrics) ([]*tagger.Model, error) {
	var models []*tagger.Model
	for _, index := range job.Members {
		member := &e.jobs[index]
		data, err := e.records.Get(store.Models, member.Key)
		if err != nil {
			return nil, addRepairHint(err)
		}
		model, err := e.catalog.Unmarshal(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", member.Name, err)
		}
		memberMetrics, err := record.GetJSON[record.Metrics](e.records, member.Key)
		if err != nil {
			return nil, addRepairHint(err)
		}
		models = append(models, model)
		metrics.TrainSeconds += memberMetrics.TrainSeconds
		metrics.Resources = append(metrics.Resources, memberMetrics.Resources...)
	}
	slices.Sort(metrics.Resources)
	metrics.Resources = slices.Compact(metrics.Resources)
	return models, nil
}

func (e *executor) storeOutputs(job *record.Job, model *tagger.Model, tags [][]string, metrics record.Metrics) error {
	modelData := model.Marshal()
	metrics.ModelBytes = int64(len(modelData))
	if job.StoresModel {
		if err := e.records.Put(store.Models, job.Key, modelData); err != nil {
			return err
		}
	}
	if err := record.PutJSON(e.records, job.Key, metrics); err != nil {
		return err
	}
	return record.PutPredictions(e.records, job.Key, tags)
}

// findResourceKind returns the resource kind whose name, as stored in a plan, equals name.
func findResourceKind(name string) (*resource.Kind, error) {
	index := slices.IndexFunc(resource.Kinds, func(k *resource.Kind) bool { return k.Name() == name })
	if index < 0 {
		return nil, fmt.Errorf("unknown resource kind %q", name)
	}
	return resource.Kinds[index], nil
}
