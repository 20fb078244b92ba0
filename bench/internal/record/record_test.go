package record

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/testutil"
)

func TestMain(m *testing.M) { testutil.RunWithFixedSeed(m) }

// expectIdenticalEncoding decodes and encodes every record of kind, and returns their count.
func expectIdenticalEncoding[T any](t *testing.T, records *store.Store, kind store.Kind) int {
	t.Helper()
	keys, err := records.ListKeys(kind)
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range keys {
		expected, _ := records.Get(kind, key)
		var value T
		if err := json.Unmarshal(expected, &value); err != nil {
			t.Fatal(err)
		}
		if actual, _ := json.Marshal(value); !bytes.Equal(actual, expected) {
			t.Errorf("%s/%s:\n     got %s\nexpected %s", kind, key, actual, expected)
		}
	}
	return len(keys)
}

func TestFrozenRecordsAreEncodedIdentically(t *testing.T) {
	directories, _ := filepath.Glob("../../testdata/frozen/format-*")
	planCount := 0
	for _, directory := range directories {
		records, err := store.Open(directory)
		if err != nil {
			t.Fatal(err)
		}
		planCount += expectIdenticalEncoding[Plan](t, records, store.Plans)
		expectIdenticalEncoding[Metrics](t, records, store.Metrics)
		expectIdenticalEncoding[Import](t, records, store.Imports)
		expectIdenticalEncoding[Batch](t, records, store.Batches)
	}
	if planCount < 4 {
		t.Errorf("got %d frozen plans, expected at least 4", planCount)
	}
}

// A field that is added to a type of package eval, but not to its stored counterpart, fails this test.
func TestStudyConversionPreservesEveryField(t *testing.T) {
	var expected eval.Results
	fillFields(reflect.ValueOf(&expected).Elem(), new(0))
	expected.Datasets[0].Sentences = nil
	expected.Datasets[0].Folds = nil
	expected.Datasets[0].Runs = nil
	study := NewStudy(&expected)
	if actual := study.ToResults(); !reflect.DeepEqual(*actual, expected) {
		t.Errorf("got %+v, expected %+v", *actual, expected)
	}
}

// fillFields recursively sets value to non-zero data. Incrementing counter makes numbers and strings distinct.
func fillFields(value reflect.Value, counter *int) {
	*counter++
	switch value.Kind() {
	case reflect.Struct:
		for _, field := range value.Fields() {
			fillFields(field, counter)
		}
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fillFields(value.Elem(), counter)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fillFields(value.Index(0), counter)
	case reflect.Map:
		element := reflect.New(value.Type().Elem()).Elem()
		fillFields(element, counter)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(reflect.ValueOf("key"), element)
	case reflect.Bool:
		value.SetBool(true)
	default:
		value.Set(reflect.ValueOf(*counter).Convert(value.Type()))
	}
}

func TestSampleEncodingRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var expected Sample
		for range rapid.IntRange(1, 5).Draw(t, "sentences") {
			words := rapid.SliceOfN(rapid.String(), 1, 4).Draw(t, "words")
			expected.Sentences = append(expected.Sentences, dataset.Sentence{
				Words:    words,
				Tags:     rapid.SliceOfN(rapid.String(), len(words), len(words)).Draw(t, "tags"),
				Document: rapid.IntRange(0, 999).Draw(t, "document"),
			})
		}
		indices := rapid.SliceOfN(rapid.IntRange(0, len(expected.Sentences)-1), 1, 5)
		expected.Folds = []dataset.Fold{{Train: indices.Draw(t, "train"), Test: indices.Draw(t, "test")}}
		data := expected.Encode()
		if actual, err := DecodeSample(data); err != nil || !reflect.DeepEqual(*actual, expected) {
			t.Fatalf("got %v and error %v, expected %v", actual, err, expected)
		}
		if _, err := DecodeSample(data[:rapid.IntRange(0, len(data)-1).Draw(t, "length")]); err == nil {
			t.Fatal("got no error for a truncated sample")
		}
	})
}
