package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/eval"
)

func formatVerdict(t *testing.T, study *eval.Results) string {
	t.Helper()
	v := newTestReport(t, study).buildVerdict()
	return strings.Join(slices.Concat([]string{v.Headline}, v.Findings, v.Caveats), "\n")
}

func TestVerdictReportsSignificantDifferences(t *testing.T) {
	assertContains(t, "verdict on 1 corpus", formatVerdict(t, simulateStudy(1, 3000, 10, defaultMocks)),
		"crf is the most accurate tagger on corpus-1.", "relative error reduction")
	assertContains(t, "verdict on 6 corpora", formatVerdict(t, simulateStudy(6, 1200, 5, defaultMocks)),
		"crf is the most accurate", "these 6 corpora only")
	actual := formatVerdict(t, simulateStudy(7, 1200, 2, defaultMocks))
	if strings.Contains(actual, "corpora only") || !strings.Contains(actual, "p = 0.046") {
		t.Errorf("expected p = 0.046 across corpora for a positive difference on 7 of 7, got:\n%s", actual)
	}
}

func TestVerdictReportsNonsignificantDifference(t *testing.T) {
	mocks := []mockTagger{{"baseline", "", 0.3, 0.01}, {"fast", "", 0.1, 1}, {"slow", "", 0.1, 50}}
	assertContains(t, "verdict", formatVerdict(t, simulateStudy(1, 3000, 10, mocks)),
		"but is not significantly different from", "does not imply that the two are equivalent",
		"more accurate than baseline.", "fast has the lower training CPU time")
}

func TestVerdictReportsUnequalConditions(t *testing.T) {
	study := simulateStudy(1, 600, 2, []mockTagger{{"a", "", 0.1, 1}, {"p1", "grid", 0.1, 1}, {"p2", "grid", 0.1, 1}})
	study.Datasets[0].Annotation = "automatic"
	study.Datasets[0].Runs[0].Resources = []string{"clusters"}
	assertContains(t, "verdict", formatVerdict(t, study), "a used clusters", "2 configurations for grid (tuned)",
		"best configuration of grid", "assigned automatically", "baseline is not in")
}

func TestVerdictReportsMissingScores(t *testing.T) {
	assertContains(t, "verdict", formatVerdict(t, newMinimalStudy()),
		"No score for new on dogs (timeout exceeded).", "excludes dogs", "Fewer than 30 sentences")
}

func TestCaveatsReportOverlapAndTooFewDocuments(t *testing.T) {
	study := simulateStudy(1, 600, 2, defaultMocks)
	study.Protocol.Split = "document"
	r := newTestReport(t, study)
	r.analysis.Corpora[0].DuplicateTokens = 50
	r.analysis.Corpora[0].Unit = "sentence"
	assertContains(t, "caveats", strings.Join(r.buildCaveats(), " "),
		"also occurs in the training data", "Too few documents of corpus-1")
}

func TestMethodDescribesEachCorpusProtocol(t *testing.T) {
	study := simulateStudy(3, 600, 2, defaultMocks)
	assertContains(t, "method paragraph", newTestReport(t, study).buildMethodParagraph(),
		"For each corpus, we divided a random sample of complete sentences (at most 600 tokens) into 2 folds")
	study.Datasets[1].Protocol = &eval.Protocol{Split: "official"}
	assertContains(t, "method paragraph", newTestReport(t, study).buildMethodParagraph(),
		"For corpus-1 and corpus-3, we divided", "For corpus-2, we used the official training and test sets.")
}
