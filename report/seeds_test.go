package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/eval"
)

func TestSingleTrainingRunClaimsNoSignificance(t *testing.T) {
	for _, corpusCount := range []int{1, 3} {
		output := printToString(t, newTestReport(t, simulateStudy(corpusCount, 3000, 2, defaultMocks)))
		unwrapped := strings.Join(strings.Fields(output), " ")
		assertContains(t, "terminal output", unwrapped, "a single training run cannot establish the best system")
		if corpusCount == 1 {
			assertContains(t, "ranking table", output, "lower in this training run")
		}
		claims := []string{"most accurate", "significantly more", "significantly worse", "error reduction"}
		for _, claim := range claims {
			if strings.Contains(unwrapped, claim) {
				t.Errorf("terminal output contains the unsupported claim %q:\n%s", claim, output)
			}
		}
	}
}

func TestImportedSystemHasOneSeed(t *testing.T) {
	study := simulateStudy(1, 600, 2, defaultMocks)
	study.Protocol.Seeds = []uint64{1, 2, 3}
	study.Systems[2].Tagger = eval.ImportedTagger
	corpus := &study.Datasets[0]
	for _, run := range corpus.Runs[:4] {
		for run.Seed = 1; run.Seed < 3; run.Seed++ {
			corpus.Runs = append(corpus.Runs, run)
		}
	}
	r := newTestReport(t, study)
	assertContains(t, "method paragraph", r.buildMethodParagraph(),
		"We trained baseline and hmm with 3 seeds.", "For crf, we imported one set of predictions")
	records := parseCSV(t, "results.csv", string(r.buildResultsTable().FormatCSV()))
	for key, expected := range map[string]string{"seeds": "1", "seed_sd": ""} {
		if actual := records[3][slices.Index(records[0], key)]; actual != expected {
			t.Errorf("got %s = %q for the imported system, expected %q", key, actual, expected)
		}
	}
}
