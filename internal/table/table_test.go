package table

import (
	"slices"
	"strings"
	"testing"
)

func TestParseRowDecodesCells(t *testing.T) {
	for _, test := range []struct {
		dialect  Dialect
		line     string
		expected []string
	}{
		{Dialect{Separator: '\t'}, "a\t\tb\t\t", []string{"a", "", "b"}},
		{Dialect{Separator: '\t', CollapsesTabs: true}, "a\t\tb", []string{"a", "b"}},
		{Dialect{Separator: '\t'}, "\"so\"\tRB", []string{`"so"`, "RB"}},
		{Dialect{Separator: '\t', QuotesAll: true}, "\"so\"\t\"RB\"", []string{"so", "RB"}},
		{Dialect{Separator: '\t', UsesEntities: true}, "&lt;\tSYM", []string{"<", "SYM"}},
		{Dialect{Separator: ' '}, " a \t b ", []string{"a", "b"}},
		{Dialect{Separator: ','}, `"a,b","""",c`, []string{"a,b", `"`, "c"}},
		{Dialect{Separator: ','}, `",PUNCT`, []string{`"`, "PUNCT"}},
	} {
		if actual := test.dialect.ParseRow(test.line); !slices.Equal(actual, test.expected) {
			t.Errorf("%+v: ParseRow(%q) = %q, expected %q", test.dialect, test.line, actual, test.expected)
		}
	}
}

func TestSplitLineReturnsCellOffsets(t *testing.T) {
	dialect := Dialect{Separator: ','}
	actual, isUnterminated := dialect.SplitLine(nil, `a, "b,c" ,d`)
	if expected := []Span{{0, 1}, {2, 9}, {10, 11}}; !slices.Equal(actual, expected) || isUnterminated {
		t.Errorf("got %v, %t; expected %v, false", actual, isUnterminated, expected)
	}
	if _, isUnterminated := dialect.SplitLine(nil, `a,"b`); !isUnterminated {
		t.Error("got isUnterminated = false without a closing quote, expected true")
	}
}

func TestEncodeCellRoundTripsOrFails(t *testing.T) {
	for _, test := range []struct {
		dialect         Dialect
		text            string
		isRepresentable bool
	}{
		{Dialect{Separator: ','}, `a,"b"`, true},
		{Dialect{Separator: '\t'}, "New York", true},
		{Dialect{Separator: '\t', UsesEntities: true}, "<&amp;>", true},
		{Dialect{Separator: ' '}, "New York", false},
		{Dialect{Separator: '\t'}, "a\tb", false},
		{Dialect{Separator: '\t'}, `"a,b"`, false},
		{Dialect{Separator: ','}, "", false},
	} {
		cell, ok := test.dialect.EncodeCell(test.text)
		if ok != test.isRepresentable || ok && !slices.Equal(test.dialect.ParseRow(cell), []string{test.text}) {
			t.Errorf("%+v: EncodeCell(%q) = %q, %t; expected a round trip: %t",
				test.dialect, test.text, cell, ok, test.isRepresentable)
		}
	}
}

func TestDetectHeaderFindsSeparatorAndLine(t *testing.T) {
	for _, test := range []struct {
		text              string
		expectedSeparator byte
		expectedIndex     int
	}{
		{"word,tag\nThe,DET\ndog,NOUN", ',', 0},
		{"My corpus\n\nToken;POS tag\nThe;DET\ndog;NOUN", ';', 2},
		{"The;DET\ndog;NOUN", ';', -1},
		{"Tage,Tag,NN\nsind,sein,VAFIN", ',', -1},
	} {
		dialect, index := DetectHeader(strings.Split(test.text, "\n"), ",;", Query{})
		if dialect.Separator != test.expectedSeparator || index != test.expectedIndex {
			t.Errorf("%q: got separator %q and header index %d, expected %q and %d",
				test.text, dialect.Separator, index, test.expectedSeparator, test.expectedIndex)
		}
	}
}

// newLayout returns the layout of a space-separated header, which may be empty, and data lines.
func newLayout(header string, lines ...string) Layout {
	dialect := Dialect{Separator: ' '}
	layout := Layout{Rows: dialect.ParseRows(lines)}
	layout.Width = FindMaxWidth(layout.Rows)
	if header != "" {
		layout.Names = dialect.ParseRow(header)
	}
	return layout
}

func TestResolveColumnsUsesSelectorsHeaderAndData(t *testing.T) {
	scored := newLayout("word gold predicted", "The DET DET", "dog NOUN VERB")
	for name, test := range map[string]struct {
		layout                    Layout
		query                     Query
		expectedWord, expectedTag int
	}{
		"data":             {newLayout("", "The DET", "dog NOUN"), Query{}, 0, 1},
		"header":           {newLayout("POS lemma Token", "DET the The", "NOUN dog dog"), Query{}, 2, 0},
		"gold role":        {scored, Query{}, 0, 1},
		"predicted role":   {scored, Query{Predicted: true}, 0, 2},
		"name selector":    {scored, Query{Selectors: Selectors{Tag: "Predicted"}}, 0, 2},
		"number selectors": {scored, Query{Selectors: Selectors{Word: "2", Tag: "1"}}, 1, 0},
	} {
		actual, err := test.layout.ResolveColumns(test.query)
		if err != nil || actual.Word != test.expectedWord || actual.XPOS != test.expectedTag {
			t.Errorf("%s: got %+v, %v; expected Word %d and XPOS %d",
				name, actual, err, test.expectedWord, test.expectedTag)
		}
	}
}

func TestResolveColumnsRejectsInvalidSelectors(t *testing.T) {
	layout := newLayout("", "The DET DT", "dog NOUN NN")
	for expected, selectors := range map[string]Selectors{
		"ambiguous tag column":             {},
		"unknown column":                   {Tag: "pos"},
		"selected for both words and tags": {Word: "1", Tag: "1"},
	} {
		_, err := layout.ResolveColumns(Query{Selectors: selectors})
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%+v: got error %v, expected substring %q", selectors, err, expected)
		}
	}
}
