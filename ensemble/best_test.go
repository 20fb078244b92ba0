package ensemble

import (
	"bytes"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func TestBestIsTheWeightedMeanOfItsMembers(t *testing.T) {
	sentences := synth.Generate(2, 20, 500)
	settings := tagger.Settings{"effort": "2", "epochs": "2", "char-hidden": "8", "hidden": "8"}
	model := testutil.FitModel(t, NewBest(), tagger.Training{Data: dataset.Index(sentences[1:]), Settings: settings})
	combined := model.Tagger.(*best)
	if bytes.Equal(combined.models[0].MarshalMember(), combined.models[1].MarshalMember()) {
		t.Error("neural members 0 and 1 are identical, expected different seeds")
	}
	predictRows := func(model tagger.Tagger) []float32 {
		rows, err := model.(tagger.ProbabilisticTagger).Distributions(t.Context(), [][]string{sentences[0].Words})
		if err != nil {
			t.Fatal(err)
		}
		return rows[0]
	}
	residuals := predictRows(combined)
	for i, weight := range []float32{0.4, 0.4, 0.1, 0.05, 0.05} {
		for j, p := range predictRows(combined.models[i].Tagger) {
			residuals[j] -= weight * p
		}
	}
	if slices.Max(residuals) > 1e-6 || slices.Min(residuals) < -1e-6 {
		t.Errorf("ensemble minus weighted mean of members = %v, expected 0", residuals)
	}
}
