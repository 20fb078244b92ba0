package sparse

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/tagger"
)

func TestGroupByRowEqualsRowByRowConstruction(t *testing.T) {
	rows := [][]int32{{7, 5}, {}, {6, 4}}
	var expected Ragged
	expected.Reset()
	for _, row := range rows {
		expected.Values = append(expected.Values, row...)
		expected.EndRow()
	}
	got := GroupByRow(len(rows), func(yield func(row, value int32) bool) {
		_ = yield(2, 6) && yield(0, 7) && yield(0, 5) && yield(2, 4)
	})
	if !reflect.DeepEqual(got, expected) || got.Len() != len(rows) {
		t.Fatalf("got %v, expected %v", got, expected)
	}
	for i, row := range rows {
		if !slices.Equal(got.Row(i), row) {
			t.Errorf("row %d: got %v, expected %v", i, got.Row(i), row)
		}
	}
	got.Reset()
	if !got.IsValid(0, 0) {
		t.Errorf("got %v after Reset, expected zero rows", got)
	}
}

func TestRaggedEncodingRoundTrips(t *testing.T) {
	expected := Ragged{Values: []int32{7, 5, 0}, Offsets: []int32{0, 2, 2, 3}}
	var e tagger.Encoder
	expected.Encode(&e)
	d := tagger.NewDecoder(e.Data())
	if got := DecodeRagged(d, 3, 8); d.Err() != nil || !reflect.DeepEqual(got, expected) {
		t.Errorf("got %v (error %v), expected %v", got, d.Err(), expected)
	}
}

func TestDecodeRaggedRejectsCorruptData(t *testing.T) {
	const rowCount, limit = 3, 8
	for name, c := range map[string]struct{ lengths, values []int32 }{
		"wrong row count":    {[]int32{1, 1}, []int32{0, 0}},
		"wrong value count":  {[]int32{1, 1, 1}, []int32{0, 0}},
		"negative length":    {[]int32{2, -1, 1}, []int32{0, 0}},
		"offset overflow":    {[]int32{math.MaxInt32, math.MaxInt32, 4}, []int32{0, 0}},
		"negative value":     {[]int32{1, 0, 0}, []int32{-1}},
		"value out of range": {[]int32{1, 0, 0}, []int32{limit}},
	} {
		var e tagger.Encoder
		e.Varints(c.lengths)
		e.Varints(c.values)
		d := tagger.NewDecoder(e.Data())
		if got := DecodeRagged(d, rowCount, limit); d.Err() == nil || got.Len() != 0 {
			t.Errorf("%s: got %v (error %v), expected zero rows and an error", name, got, d.Err())
		}
	}
}
