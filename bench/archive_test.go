package bench

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/internal/manifest"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/tagger"
)

// publishText publishes a report that consists of one file.
func (f *fixture) publishText(plan *Plan, text string) {
	f.Helper()
	_, err := plan.Publish(f.directory, func() error {
		f.writeFile("report.html", text)
		entries := manifest.Manifest{}
		entries.Add("report.html", []byte(text))
		return entries.Write(f.directory)
	})
	f.requireNoError(err)
}

// expectReports checks the current report's text, followed by those of the archived reports.
func (f *fixture) expectReports(expected ...string) {
	f.Helper()
	archived, _ := filepath.Glob(filepath.Join(f.directory, archiveDirectory, "*"))
	var actual []string
	for _, directory := range append([]string{f.directory}, archived...) {
		text, _ := os.ReadFile(filepath.Join(directory, "report.html"))
		actual = append(actual, string(text))
	}
	if !slices.Equal(actual, expected) {
		f.Errorf("the reports are %q, expected %q", actual, expected)
	}
}

func TestOnlyDifferentStudiesAreArchived(t *testing.T) {
	for name, c := range map[string]struct {
		change     func(*Study)
		isArchived bool
	}{
		"rerun":      {func(*Study) {}, false},
		"more seeds": {func(s *Study) { s.Protocol.Seeds = 5 }, false},
		"new tagger": {func(s *Study) { s.Taggers = append(s.Taggers, Tagger{Kind: "other"}) }, false},
		"new corpus": {func(s *Study) {
			s.Corpora = append(s.Corpora, Corpus{Name: "b", Sentences: synth.Generate(2, 60, 600)})
		}, false},
		"other folds":  {func(s *Study) { s.Protocol.Folds = 4 }, true},
		"fewer folds":  {func(s *Study) { s.Protocol.RunFolds = 1 }, true},
		"other seed":   {func(s *Study) { s.Protocol.Seed++ }, true},
		"other option": {func(s *Study) { s.Taggers[0].Options = tagger.Settings{"seconds": "2"} }, true},
		"other data":   {func(s *Study) { s.Corpora[0].Sentences = synth.Generate(2, 60, 600) }, true},
		"other kind":   {func(s *Study) { s.Taggers[0].Kind = "other" }, true},
		"other title":  {func(s *Study) { s.Title = "Second" }, true},
		"other file":   {func(s *Study) { s.Command = "tagbench run second.toml --out results" }, true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			study := newSmallStudy("probe")
			study.Command = "tagbench run first.toml"
			f.publishText(f.planStudy(study), "first")
			c.change(study)
			f.publishText(f.planStudy(study), "second")
			if c.isArchived {
				f.expectReports("second", "first")
			} else {
				f.expectReports("second")
			}
		})
	}
}

func TestUnfinishedStudyKeepsReportAndProvenanceConsistent(t *testing.T) {
	f := newFixture(t)
	first := f.planStudy(newSmallStudy("probe"))
	f.publishText(first, "first")
	second := f.planStudy(newSmallStudy("other"))
	f.requireNoError(second.Stage())
	f.expectReports("first")
	provenance, _, err := readProvenance(f.directory)
	f.requireNoError(err)
	if provenance.PlanKey != first.key || f.openPlan().key != second.key {
		t.Errorf("the provenance has plan %s, and Open %s; expected %s and %s",
			provenance.PlanKey, f.openPlan().key, first.key, second.key)
	}
}

func TestAlternatingStudiesDoNotAccumulate(t *testing.T) {
	f := newFixture(t)
	for _, kind := range []string{"probe", "other", "probe", "other", "probe"} {
		plan := f.planStudy(newSmallStudy(kind))
		f.requireNoError(plan.save(archiveReport))
		f.publishText(plan, kind)
	}
	f.expectReports("probe", "other")
}
