package nn

import (
	"bytes"
	"testing"
)

func TestLookupFindsParametersByFullName(t *testing.T) {
	var ps Parameters
	lstm := NewLSTM(&ps, "context.0", 3, 5, 2)
	if actual, _ := ps.Lookup("context.0.input.weight"); actual != lstm.Input.Weight {
		t.Errorf("got parameter %+v, expected %+v", actual, lstm.Input.Weight)
	}
	if actual, exists := ps.Lookup("context.0.input"); exists {
		t.Errorf("got parameter %q for a name prefix, expected none", actual.Name)
	}
}

func TestAddPanicsOnDuplicateName(t *testing.T) {
	var ps Parameters
	NewLinear(&ps, "output", 2, 3)
	defer func() {
		if recover() == nil {
			t.Error("Add accepted a duplicate name, expected a panic")
		}
	}()
	ps.Add("output.bias", ElementwiseKind, 1, 3)
}

func TestEveryRepresentationRoundTripsAndValidatesLength(t *testing.T) {
	for _, kind := range []Kind{MatrixKind, ElementwiseKind, FactorKind, EmbeddingKind} {
		for _, isQuantised := range []bool{false, true} {
			var ps Parameters
			source := ps.Add("source", kind, 5, 19)
			source.InitRange = 1
			ps.Initialise(1)
			if isQuantised {
				source.SetQuantised(source.Tensor().Matrix)
			}
			data := source.Bytes()
			loaded := ps.Add("loaded", kind, source.Rows, source.Cols)
			if !loaded.Load(data, isQuantised) || !bytes.Equal(loaded.Bytes(), data) {
				t.Errorf("kind %d: %T does not round-trip through Bytes and Load", kind, source.weights)
			}
			if loaded.Load(data[1:], isQuantised) {
				t.Errorf("kind %d: Load accepted %d bytes, expected %d", kind, len(data)-1, len(data))
			}
		}
	}
}
