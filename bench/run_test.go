package bench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/internal/cputime"
	"github.com/tagbench/tagbench/tagger"
)

func TestCorruptRecordsAreRecomputed(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	expected := listPredictions(f.runStudy(study, "probe:3"))
	for _, kind := range []string{"predictions", "receipts"} {
		f.requireNoError(os.Truncate(f.listRecords(kind)[1], 20))
		results, unfinishedCount := f.loadResults()
		d := results.Datasets[0]
		if unfinishedCount != 1 || d.Runs != nil || d.MissingReasons["probe"] != "unfinished: 2 of 3 runs are stored" {
			t.Errorf("corrupt %s: got %d runs and reasons %v", kind, len(d.Runs), d.MissingReasons)
		}
		if !slices.Equal(listPredictions(f.runStudy(study, "probe:1")), expected) {
			t.Error("the predictions changed")
		}
	}
	f.requireNoError(os.Truncate(f.listRecords("samples")[0], 20))
	_, _, err := f.openPlan().Results()
	f.expectError(err, "corrupt", "rerun the study")
	f.requireNoError(os.Truncate(f.listRecords("plans")[0], 20))
	_, err = Open(f.directory)
	f.expectError(err, "corrupt", "rerun the study")
	f.runStudy(study, "")
}

func TestFailureAffectsOnlyDependants(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe", "other", "voting")
	var probeCount atomic.Int32
	f.onTrain = func(_ context.Context, kind string, _ *tagger.Training) error {
		if kind == "probe" {
			switch probeCount.Add(1) {
			case 1:
				return errors.New("mock failure")
			case 2:
				panic("out of range")
			}
		}
		return nil
	}
	err := f.tryStudy(study)
	f.expectTrainingRuns("other:3 probe:3 voting:1")
	f.expectError(err, "4 jobs failed", "probe: mock failure", "probe panicked: out of range",
		`dependency "a: probe, fold`)
	if states := f.countStates(); !maps.Equal(states, map[State]int{Done: 5, Failed: 4}) {
		t.Errorf("got %v", states)
	}
	results, _ := f.loadResults()
	d := results.Datasets[0]
	if len(d.Runs) != 3 || d.Runs[0].System != "other" ||
		!strings.HasPrefix(d.MissingReasons["probe"], "failed on fold") {
		t.Errorf("got %d runs and %v", len(d.Runs), d.MissingReasons)
	}
	f.runStudy(study, "probe:2 voting:2")
	if failures := f.listRecords("failures"); failures != nil {
		t.Errorf("got failure records %v, expected none", failures)
	}
}

func TestUnwritableStoreStopsTheRun(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	f.options.Threads = 1
	f.onTrain = func(context.Context, string, *tagger.Training) error {
		return os.RemoveAll(f.directory + "/store/predictions")
	}
	if err := f.tryStudy(study); !errors.Is(err, store.ErrWrite) {
		t.Errorf("got %v", err)
	}
	f.expectTrainingRuns("probe:1")
}

func TestCancelledTrainingResumesFromCheckpoint(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	study.Protocol.RunFolds = 1
	ctx, cancel := context.WithCancel(t.Context())
	var epochs []int
	f.onTrain = func(ctx context.Context, _ string, training *tagger.Training) error {
		epoch := 0
		if d := training.Checkpoint.Restore(); d != nil {
			epoch = d.Int()
		}
		for ; epoch < 4 && ctx.Err() == nil; epoch++ {
			epochs = append(epochs, epoch)
			f.requireNoError(training.Checkpoint.Save(func(e *tagger.Encoder) { e.Int(epoch + 1) }))
			if epoch == 1 {
				if states := f.countStates(); states[Running] != 1 {
					t.Errorf("while training, got %v", states)
				}
				cancel()
			}
		}
		return ctx.Err()
	}
	err := f.planStudy(study).Run(ctx, f.catalog, f.options)
	if !errors.Is(err, context.Canceled) || f.countStates()[Waiting] != 1 {
		t.Fatalf("got %v and %v", err, f.countStates())
	}
	f.runStudy(study, "probe:1")
	if !slices.Equal(epochs, []int{0, 1, 2, 3}) || f.listRecords("checkpoints") != nil {
		t.Errorf("got epochs %v and checkpoints %v, expected 0 to 3 and none", epochs, f.listRecords("checkpoints"))
	}
}

func TestConcurrentRunsExecuteEachJobOnce(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe", "other", "voting")
	f.options.Threads = 1
	// The first training job blocks until a second starts, which only the concurrent run can do.
	var started atomic.Int32
	twoStarted := make(chan struct{})
	f.onTrain = func(context.Context, string, *tagger.Training) error {
		if started.Add(1) == 2 {
			close(twoStarted)
		}
		<-twoStarted
		return nil
	}
	var runs sync.WaitGroup
	for _, plan := range []*Plan{f.planStudy(study), f.planStudy(study)} {
		runs.Go(func() {
			if err := plan.Run(t.Context(), f.catalog, f.options); err != nil {
				t.Error(err)
			}
			if _, unfinishedCount, err := plan.Results(); unfinishedCount != 0 || err != nil {
				t.Errorf("a run ended with %d runs unfinished: %v", unfinishedCount, err)
			}
		})
	}
	runs.Wait()
	f.expectTrainingRuns("other:3 probe:3 voting:3")
}

// newOptionStudy returns a study with one fold, and one job for each of the values of option.
func newOptionStudy(option string, values ...string) *Study {
	study := newSmallStudy()
	study.Protocol.RunFolds = 1
	for _, value := range values {
		study.Taggers = append(study.Taggers, Tagger{
			Name: "other " + option + "=" + value, Kind: "other", Options: tagger.Settings{option: value},
		})
	}
	return study
}

func TestLongestJobStartsFirstAndGetsIdleThreads(t *testing.T) {
	for _, c := range []struct {
		threads  int
		seconds  []string
		expected string
	}{
		{1, []string{"2", "9", "5"}, "[9s×1 5s×1 2s×1]"},
		{2, []string{"1", "100"}, "[100s×2 1s×2]"},
		{5, []string{"10", "11"}, "[11s×3 10s×2]"},
	} {
		f := newFixture(t)
		var started []string
		f.options = Options{Threads: c.threads, Progress: func(p Progress) {
			for _, job := range p.Running {
				var seconds int
				_, _ = fmt.Sscanf(job.Name, "a: other seconds=%d", &seconds)
				if entry := fmt.Sprintf("%ds×%d", seconds, job.ThreadCount); !slices.Contains(started, entry) {
					started = append(started, entry)
				}
			}
		}}
		f.requireNoError(f.tryStudy(newOptionStudy("seconds", c.seconds...)))
		if actual := fmt.Sprint(started); actual != c.expected {
			t.Errorf("%d threads: got start order %s, expected %s", c.threads, actual, c.expected)
		}
	}
}

func TestThreadAndMemoryBudgetsAreEnforced(t *testing.T) {
	f := newFixture(t)
	f.options = Options{Threads: 4, Memory: 1000 << 20}
	var threads, megabytes atomic.Int64
	f.onTrain = func(_ context.Context, _ string, training *tagger.Training) error {
		threadCount := int64(training.Threads)
		size := int64(megabytesOption.In(training.Settings))
		totalThreadCount := threads.Add(threadCount)
		totalSize := megabytes.Add(size)
		if totalThreadCount > 4 || totalSize > 1000 {
			t.Errorf("running jobs use %d threads and %d MB, expected at most 4 and 1000", totalThreadCount, totalSize)
		}
		time.Sleep(5 * time.Millisecond)
		threads.Add(-threadCount)
		megabytes.Add(-size)
		return nil
	}
	err := f.tryStudy(newOptionStudy("megabytes", "1", "2", "3", "4", "5", "6", "400", "401", "600", "601", "900",
		"2000"))
	f.expectError(err, "1 job failed", "estimated memory 2.0 GiB exceeds the budget of 1000 MiB")
	f.expectTrainingRuns("other:11")

	// The default budget rejects no job, because estimates are approximate.
	f.options.Memory = 0
	f.onTrain = nil
	f.runStudy(newOptionStudy("megabytes", "1000000000", "1000000001"), "other:2")
}

func TestNegativeThreadCountSelectsDefault(t *testing.T) {
	f := newFixture(t)
	f.options.Threads = -1
	f.runStudy(newSmallStudy("probe"), "probe:3")
}

func TestCPUTimeExcludesSleep(t *testing.T) {
	if !cputime.HasCPUClocks {
		t.Skip("this platform has no CPU clocks")
	}
	const busyTime = 20 * time.Millisecond
	for _, threads := range []int{1, 2} {
		f := newFixture(t)
		f.options.Threads = threads
		f.onTrain = func(context.Context, string, *tagger.Training) error {
			time.Sleep(10 * busyTime)
			readClock := cputime.ReadProcessClock
			if threads == 1 {
				readClock = cputime.ReadThreadClock
			}
			for start := readClock(); readClock()-start < busyTime; {
			}
			return nil
		}
		actual := f.runStudy(newOptionStudy("seconds", "1"), "other:1").Datasets[0].Runs[0].TrainSeconds
		if actual < 0.9*busyTime.Seconds() || actual > 9*busyTime.Seconds() {
			t.Errorf("%d threads: got %v s of CPU time, expected about %v", threads, actual, busyTime)
		}
	}
}

func TestChildProcessTimeIsChargedToItsJob(t *testing.T) {
	if !cputime.HasCPUClocks {
		t.Skip("this platform has no CPU clocks")
	}
	f := newFixture(t)
	study := newSmallStudy("probe", "other")
	study.Protocol.RunFolds = 1
	// The other job ends after the child process exits, but before the child's job ends.
	exited := make(chan struct{})
	otherDone := make(chan struct{})
	release := sync.OnceFunc(func() { close(otherDone) })
	f.options.Progress = func(p Progress) {
		if p.DoneCount > 0 {
			release()
		}
	}
	f.onTrain = func(ctx context.Context, kind string, _ *tagger.Training) error {
		if kind == "probe" {
			cputime.ChargeTime(ctx, time.Hour)
			close(exited)
			<-otherDone
		}
		<-exited
		return nil
	}
	runs := f.runStudy(study, "other:1 probe:1").Datasets[0].Runs
	if runs[0].TrainSeconds < 3600 || runs[1].TrainSeconds > 60 {
		t.Errorf("got %v s for the child's job and %v s for the other", runs[0].TrainSeconds, runs[1].TrainSeconds)
	}
}

// BenchmarkJobOverhead plans, runs and loads 10,000 trivial jobs.
// To exclude fsync time, set TMPDIR to an in-memory file system.
func BenchmarkJobOverhead(b *testing.B) {
	const jobCount = 10_000
	study := newSmallStudy()
	study.Corpora[0].Sentences = study.Corpora[0].Sentences[:20]
	var values []string
	for i := range jobCount / 10 {
		values = append(values, strconv.Itoa(i))
	}
	study.Protocol.Folds = 10
	study.Taggers = newOptionStudy("seconds", values...).Taggers
	for b.Loop() {
		f := newFixture(b)
		f.options = Options{Threads: 1, Progress: func(Progress) {}}
		f.runStudy(study, "other:10000")
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*jobCount), "ms/job")
}
