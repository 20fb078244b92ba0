package bench

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/tagger"
)

func TestOnlyJobsWithNewKeysRun(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	study.Protocol.RunFolds = 2
	f.runStudy(study, "probe:2")
	f.runStudy(study, "")
	study.Protocol.RunFolds = 3
	f.runStudy(study, "probe:1")
	study.Taggers = append(study.Taggers, Tagger{Kind: "other"})
	f.runStudy(study, "other:3")
	study.Corpora = slices.Insert(study.Corpora, 0, Corpus{Name: "b", Sentences: synth.Generate(2, 12, 300)})
	f.runStudy(study, "other:3 probe:3")
	study.Protocol.Seeds = 2
	f.runStudy(study, "other:6 probe:6")

	// Job keys depend neither on names nor on options that are set to their defaults.
	study.Corpora[0].Name = "renamed"
	study.Taggers[0] = Tagger{Name: "mine", Kind: "probe", Options: tagger.Settings{"seconds": "01", "clusters": "off"}}
	f.runStudy(study, "")
	study.Taggers[0].Options["seconds"] = "2"
	f.runStudy(study, "probe:12")
	f.catalog[1].Revision++
	f.runStudy(study, "other:12")
}

func TestChangedScriptRerunsItsTagger(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe", "other")
	script := f.writeFile("script", "one")
	f.catalog[1].ListFiles = func(tagger.Settings) []string { return []string{script} }
	f.runStudy(study, "other:3 probe:3")
	f.writeFile("script", "two")
	plan := f.planStudy(study)
	f.writeFile("script", "three")
	f.expectError(plan.Run(t.Context(), f.catalog, f.options), "script changed after planning")
	f.runStudy(study, "other:3")
}

// A changed key makes users' stored results unreachable.
func TestJobKeysAreStable(t *testing.T) {
	f := newFixture(t)
	f.catalog[0].Revision = 1
	f.writeFile("c/train.tsv", "a\tX\nb\tY\n")
	study := newSmallStudy("probe")
	testPath := f.writeFile("c/test.tsv", "b\tY\n")
	study.Corpora[0] = Corpus{Path: strings.TrimSuffix(testPath, "test.tsv"), Split: dataset.SplitOfficial}
	if actual := f.planStudy(study).definition.Jobs[0].Key; actual != "e7ca6a94d1694e8f5b4d31d08decdaf1" {
		t.Errorf("got key %s, expected the released one", actual)
	}
}

func TestPredictionsAreIndependentOfTestTags(t *testing.T) {
	study := newSmallStudy("probe")
	study.Protocol.RunFolds = 1
	before := newFixture(t).runStudy(study, "probe:1")

	f := newFixture(t)
	f.onTrain = func(_ context.Context, _ string, training *tagger.Training) error {
		if _, seen := training.Data.Tags.ID("SECRET"); seen && study.Protocol.RunFolds == 1 || training.Dev != nil {
			t.Error("the trainer received data outside the training set")
		}
		return nil
	}
	study.Corpora[0].Sentences = overwriteTags(before.Datasets[0].Sentences, before.Datasets[0].Folds[0].Test, "SECRET")
	after := f.runStudy(study, "probe:1")
	if !slices.Equal(listPredictions(before), listPredictions(after)) ||
		before.Datasets[0].Digest == after.Datasets[0].Digest {
		t.Error("changing the test tags must change the digest and no prediction")
	}

	// Changed tags rerun only the folds that train on those sentences.
	study.Protocol.RunFolds = 0
	f.runStudy(study, "probe:2")
	study.Corpora[0].Sentences = before.Datasets[0].Sentences
	if results := f.runStudy(study, "probe:2"); slices.Contains(listPredictions(results), "SECRET") {
		t.Error("the results contain a stale prediction")
	}
}

func TestResultsLoadWithoutTheCorpusFile(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	sentences := study.Corpora[0].Sentences
	study.Corpora[0] = Corpus{Path: f.writeFile("c.tsv", formatColumns(sentences)), Group: "g"}
	f.requireNoError(f.tryStudy(study))
	f.requireNoError(os.Remove(study.Corpora[0].Path))
	results, _ := f.loadResults()
	d := results.Datasets[0]
	if d.Name != "c" || d.Group != "g" || !d.BelowSampleSize ||
		formatColumns(d.Sentences) != formatColumns(sentences) || len(d.Runs) != 3 {
		t.Fatalf("got %+v", d)
	}
	for _, run := range d.Runs {
		fold := d.Folds[run.Fold]
		training := tagger.Training{Data: dataset.Index(dataset.SelectSentences(sentences, fold.Train))}
		model, err := f.catalog[0].Fit(t.Context(), training)
		f.requireNoError(err)
		expected, err := model.Tag(t.Context(), dataset.ListWords(dataset.SelectSentences(sentences, fold.Test)))
		f.requireNoError(err)
		if !slices.Equal(run.Predicted, slices.Concat(expected...)) || run.ModelBytes == 0 {
			t.Errorf("fold %d: the stored predictions differ from the model's", run.Fold)
		}
	}
}

func TestOfficialSplitSamplesOnlyTrainingPart(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	all := study.Corpora[0].Sentences
	dev := all[:4]
	test := all[4:10]
	train := all[10:]
	f.writeFile("c/x-train.tsv", formatColumns(train))
	f.writeFile("c/x-dev.tsv", formatColumns(dev))
	f.writeFile("c/x-test.tsv", formatColumns(test))
	study.Corpora[0] = Corpus{Path: f.directory + "/c", Split: dataset.SplitOfficial}
	var trainTokenCount, devTokenCount int
	f.onTrain = func(_ context.Context, _ string, training *tagger.Training) error {
		trainTokenCount = len(training.Data.WordIDs)
		devTokenCount = dataset.CountTokens(training.Dev)
		return nil
	}
	results := f.runStudy(study, "probe:1")
	if trainTokenCount != dataset.CountTokens(train) || devTokenCount != dataset.CountTokens(dev) ||
		results.Datasets[0].Protocol.Split != "official" {
		t.Errorf("got %d training and %d dev tokens, expected the full parts", trainTokenCount, devTokenCount)
	}
	study.Protocol.Tokens = new(200)
	results = f.runStudy(study, "probe:1")
	if trainTokenCount > 200 || trainTokenCount < 180 || len(listPredictions(results)) != dataset.CountTokens(test) {
		t.Errorf("sample size 200: got %d training and %d test tokens", trainTokenCount, len(listPredictions(results)))
	}
}

func TestMembersAreTrainedOnce(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	f.onTrain = func(_ context.Context, kind string, training *tagger.Training) error {
		if kind == "voting" && training.Members[0].Kind != "probe" {
			t.Error("the members are out of order")
		}
		return nil
	}
	f.runStudy(study, "probe:3")
	study.Taggers = append(study.Taggers, Tagger{Kind: "voting"})
	runs := f.runStudy(study, "voting:3").Datasets[0].Runs
	if runs[3].System != "voting" || runs[3].TrainSeconds < runs[0].TrainSeconds {
		t.Errorf("got ensemble time %v, expected at least its member's %v", runs[3].TrainSeconds, runs[0].TrainSeconds)
	}

	// A member may be a named system, or a tagger that the study does not list.
	study.Taggers = []Tagger{
		{Kind: "voting", Options: tagger.Settings{"members": "slow,other"}},
		{Name: "slow", Kind: "probe", Options: tagger.Settings{"seconds": "9"}},
	}
	results := f.runStudy(study, "other:3 probe:3 voting:3")
	if len(results.Systems) != 2 || len(results.Datasets[0].Runs) != 6 {
		t.Errorf("got systems %v", results.Systems)
	}
	for _, path := range f.listRecords("models") {
		f.requireNoError(os.Remove(path))
	}
	f.runStudy(study, "")

	study.Taggers[0].Options["members"] = "voting"
	f.expectError(study.Validate(f.catalog), "voting is its own member")
	study.Taggers[0].Options["members"] = "other"
	f.catalog[1].Probabilistic = false
	f.expectError(study.Validate(f.catalog), "other does not output tag probabilities")
}

func TestResourcesAreLearnedOnlyWhenUsed(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	var text strings.Builder
	for _, sentence := range synth.Generate(1, 60, 3000) {
		fmt.Fprintln(&text, strings.Join(sentence.Words, " "))
	}
	study.Corpora[0].Text = []string{f.writeFile("text.txt", text.String())}
	study.Corpora = append(study.Corpora, Corpus{Name: "bare", Sentences: synth.Generate(2, 12, 300)})
	study.Clusters = tagger.Settings{"clusters": "8", "min-count": "2"}
	study.Vectors = tagger.Settings{"dim": "4", "epochs": "1"}
	study.Taggers = append(study.Taggers,
		Tagger{Name: "required", Kind: "probe", Options: tagger.Settings{"clusters": "on"}})
	expectResources := func(results *eval.Results, recordCount int, resources ...string) {
		t.Helper()
		actual := results.Datasets[0].Runs[0].Resources
		actualCount := len(f.listRecords("resources"))
		if !slices.Equal(actual, resources) || actualCount != recordCount {
			t.Errorf("got resources %v and %d records, expected %v and %d", actual, actualCount, resources, recordCount)
		}
	}
	results := f.runStudy(study, "probe:6")
	expectResources(results, 1, "clusters")
	withoutText := results.Datasets[1]
	if !strings.HasPrefix(withoutText.MissingReasons["required"], "not applicable") ||
		withoutText.Runs[0].Resources != nil {
		t.Errorf("the corpus without text has %v", withoutText.MissingReasons)
	}

	study.Vectors["dim"] = "5" // No tagger uses vectors yet.
	f.runStudy(study, "")
	study.Taggers = []Tagger{{Kind: "probe", Options: tagger.Settings{"vectors": "auto"}}}
	expectResources(f.runStudy(study, "probe:3"), 2, "clusters", "vectors")
	f.writeFile("text.txt", text.String()+"more\n")
	expectResources(f.runStudy(study, "probe:3"), 4, "clusters", "vectors")

	plan := f.planStudy(&Study{
		Corpora: study.Corpora[:1], Taggers: study.Taggers, Protocol: study.Protocol, Vectors: study.Vectors,
	})
	f.writeFile("text.txt", text.String())
	f.expectError(plan.Run(t.Context(), f.catalog, f.options), "text.txt changed after planning")
}

func TestPrecomputedResourcesAreFilteredToSample(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	first := study.Corpora[0].Sentences[0]
	word := first.Words[0]
	study.Corpora[0].Clusters = f.writeFile("paths", "01\t"+word+"\t5\n1\tunrelated\t5\n")
	study.Corpora[0].Lexicon = f.writeFile("lexicon", word+"\t"+first.Tags[0]+"\n")
	f.onTrain = func(_ context.Context, _ string, training *tagger.Training) error {
		actual := training.Resources
		if len(actual.Clusters) != 1 || actual.Clusters[word] == "" || actual.Lexicon[word] == nil {
			t.Errorf("got %v", actual)
		}
		return nil
	}
	f.runStudy(study, "probe:3")
	f.writeFile("paths", "01\t"+word+"\t5\n1\tanother\t5\n")
	f.runStudy(study, "")
	f.writeFile("paths", "00\t"+word+"\t5\n")
	f.runStudy(study, "probe:3")
	f.writeFile("paths", "00\tunrelated\t5\n")
	_, err := NewPlan(t.Context(), study, f.catalog, f.directory)
	f.expectError(err, "file covers 0 of 343 corpus word types")
}

func TestUnusedPrecomputedResourceProducesWarning(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	study.Corpora[0].Vectors = f.writeFile("vectors.vec", "1 1\nword 1\n")
	warnings := f.planStudy(study).Warnings
	if len(warnings) != 1 {
		t.Fatalf("got warnings %v, expected 1", warnings)
	}
	f.expectError(warnings[0], "a: unused vectors file", "option vectors is off")
}

func TestLearningCurveReducesTrainingSets(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	study.Protocol.RunFolds = 1
	study.Protocol.Curve = []int{200, 100, 5000}
	datasets := f.runStudy(study, "probe:3").Datasets // The last step shares the base dataset's job.
	base := datasets[0]
	fullTokenCount := dataset.CountTokens(dataset.SelectSentences(base.Sentences, base.Folds[0].Train))
	for i, limit := range []int{100, 200, fullTokenCount} {
		step := datasets[1+i]
		tokens := dataset.CountTokens(dataset.SelectSentences(step.Sentences, step.Folds[0].Train))
		isOutsideTrain := func(i int) bool { return !slices.Contains(base.Folds[0].Train, i) }
		hasLeak := slices.ContainsFunc(step.Folds[0].Train, isOutsideTrain)
		if step.Sweep != eval.LearningCurve || tokens > limit || tokens < limit-20 || hasLeak ||
			!slices.Equal(step.Folds[0].Test, base.Folds[0].Test) {
			t.Errorf("%s trains on %d tokens", step.Name, tokens)
		}
	}
}

func TestGranularitySweepReducesTagsets(t *testing.T) {
	f := newFixture(t)
	study := newSmallStudy("probe")
	study.Protocol.RunFolds = 1
	var text strings.Builder
	for i, feats := range []string{
		"Case=Nom|Number=Sing", "Case=Acc|Number=Sing", "Case=Nom|Number=Plur", "Case=Acc", "Case=Nom",
	} {
		fmt.Fprintf(&text, "1\tw%d\t_\tNOUN\t_\t%s\t_\t_\t_\t_\n2\tv\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n", i, feats)
	}
	study.Corpora[0] = Corpus{Path: f.writeFile("c.conllu", text.String())}
	for layers, expected := range map[string]string{
		"auto":             "pos:2 pos+Case:3 upos+feats:6",
		"upos upos+Number": "upos:2 upos+Number:4",
	} {
		study.Protocol.Granularity = strings.Fields(layers)
		f.requireNoError(f.tryStudy(study))
		results, _ := f.loadResults()
		var actual []string
		for _, step := range results.Datasets[1:] {
			actual = append(actual, fmt.Sprintf("%s:%d", step.Layer, countTags(step.Sentences).Len()))
		}
		if coarse := results.Datasets[0].CoarseTagCounts; strings.Join(actual, " ") != expected || coarse["NOUN"] != 5 {
			t.Errorf("%s: got %v with coarse tags %v, expected %s", layers, actual, coarse, expected)
		}
	}
}
