package catalog

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/external"
	"github.com/tagbench/tagbench/internal/testutil"
)

// The frozen models were written by released versions and are never regenerated: a change that fails this
// test requires a migration. NAME.tsv contains the expected tags of NAME.model.
func TestFrozenModelsPredictTheirStoredTags(t *testing.T) {
	paths, err := filepath.Glob("testdata/format-*/*.model")
	testutil.RequireNoError(t, err)
	kinds := map[string]bool{}
	for _, path := range paths {
		kinds[strings.TrimSuffix(filepath.Base(path), ".model")] = true
		t.Run(path, func(t *testing.T) {
			model, err := All().Load(path)
			testutil.RequireNoError(t, err)
			if model.Kind == external.Trainer.Name {
				testutil.RequireNoError(t, external.Allow(model, fastSettings["command"]))
			}
			storedPath := strings.TrimSuffix(path, "model") + "tsv"
			stored, err := corpus.Read(t.Context(), corpus.Options{Format: "tsv"}, storedPath)
			testutil.RequireNoError(t, err)
			for i, tags := range tagAndValidate(t, model, dataset.ListWords(stored.Sentences)) {
				if expected := stored.Sentences[i].Tags; !slices.Equal(tags, expected) {
					t.Errorf("sentence %d: tags = %q, expected %q", i, tags, expected)
				}
			}
		})
	}
	for _, trainer := range All() {
		if !kinds[trainer.Name] {
			t.Errorf("%s has no frozen model; see CONTRIBUTING.md", trainer.Name)
		}
	}
}
