package catalog

import (
	"path/filepath"
	"testing"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/testutil"
)

// This test detects changes to the hash functions, which are part of the model file format.
func TestFrozenFingerprintsMatchTheirSentences(t *testing.T) {
	for _, name := range []string{"hmm", "ensemble"} {
		model, err := All().Load(filepath.Join("testdata", "format-4", name+".model"))
		testutil.RequireNoError(t, err)
		for part, inTraining := range map[string]bool{"train": true, "dev": false} {
			path := filepath.Join("testdata", "format-4", "made-up-"+part+".tsv")
			text, err := corpus.Read(t.Context(), corpus.Options{}, path)
			testutil.RequireNoError(t, err)
			for i, words := range dataset.ListWords(text.Sentences) {
				inTrain := model.TrainFingerprint.Contains(words, model.Words)
				inDev := model.DevFingerprint.Contains(words, model.Words)
				if inTrain != inTraining || inDev == inTraining {
					t.Errorf("%s: %s sentence %d: unexpected fingerprint membership: train=%t, dev=%t",
						name, part, i, inTrain, inDev)
				}
			}
		}
	}
}
