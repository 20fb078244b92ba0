package report

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/plots"
)

func TestRequestedOutputsHaveExpectedValues(t *testing.T) {
	for kind, expected := range map[string][]string{
		"corpora":        {"| Feline | cats | 1,000 | 9 | 4 |", "dogs †", "† Smaller than the 8 tokens"},
		"split-sizes":    {"| cats | 1 | 4 | 4 | 50.0 | 100.0 |"},
		"tag-statistics": {"| cats | 3 | 25.0 | 1.75 | 3.4 | 50.0 |"},
		"accuracy": {
			"| *50.00* | 50.00 | **75.00** | **100.00** |", "| **100.00** | n/a | n/a | n/a |",
			"| 75.00 | n/a | n/a | n/a |", "timeout exceeded",
		},
		"error-rates":     {"| cats | *50.00* | **25.00** |"},
		"reference-gap":   {"| 80.00 | −30.00 | **−5.00** |"},
		"coarse-tags":     {"Feline, NOUN: 25.0%", "a mapping: dogs."},
		"spread":          {"cats, new: 75.00%", "dogs †, old: 100.00%"},
		"tagset-size":     {"cats, new: 75.00% at 4 tags", "No regression lines: too few distinct tagset sizes"},
		"tagset-size-oov": {"cats, old: 50.00% at 4 tags", "No OOV tokens in dogs."},
		"error-reduction": {"cats, new: 50.0% relative error reduction"},
	} {
		study := newMinimalStudy()
		study.Outputs = []eval.Output{{Name: "requested", Kind: kind}}
		if kind == "error-reduction" {
			study.Outputs[0].ReferenceSystem = "old"
		}
		items, err := newTestReport(t, study).buildRequestedItems()
		if err != nil {
			t.Fatal(err)
		}
		if item := items[0]; item.table != nil {
			assertContains(t, kind, string(item.table.FormatMarkdown()), expected...)
		} else {
			assertContains(t, kind, string(item.figure.chart.Draw(plots.DesktopWidth).EncodeSVG()), expected...)
		}
	}
}

func TestInvalidOutputsAreRejected(t *testing.T) {
	for expected, output := range map[string]eval.Output{
		"expected one of corpora":           {Name: "a", Kind: "pie"},
		"expected a file stem":              {Name: "../a", Kind: "corpora"},
		"reserved for a standard output":    {Name: "Tagset-Size", Kind: "tagset-size"},
		`does not accept the key "systems"`: {Name: "a", Kind: "corpora", Systems: []string{"old"}},
		`does not accept the key "against"`: {Name: "a", Kind: "accuracy", ReferenceSystem: "old"},
		`requires the key "against"`:        {Name: "a", Kind: "error-reduction"},
	} {
		assertContains(t, "error of ValidateOutput", fmt.Sprint(ValidateOutput(output)), expected)
	}
	directory := t.TempDir()
	study := newMinimalStudy()
	study.Outputs = []eval.Output{{Name: "a", Kind: "accuracy", Systems: []string{"typo"}}}
	assertContains(t, "error of Write", fmt.Sprint(Write(directory, study)), `unknown system or grid "typo"`)
	if files := readDirectory(t, directory); len(files) > 0 {
		t.Errorf("got files %v after Write failed, expected none", slices.Collect(maps.Keys(files)))
	}
}

func TestStandardOutputsAreReservedAndDocumented(t *testing.T) {
	content, err := newTestReport(t, newFullStudy()).buildContent()
	if err != nil {
		t.Fatal(err)
	}
	tables, figures := content.collectItems()
	var generatedNames []string
	for _, generated := range tables {
		generatedNames = append(generatedNames, generated.Name)
	}
	for _, generated := range figures {
		generatedNames = append(generatedNames, generated.name)
	}
	for _, name := range generatedNames {
		if ValidateOutput(eval.Output{Name: name, Kind: "corpora"}) == nil {
			t.Errorf("ValidateOutput accepted the standard output name %q, expected an error", name)
		}
	}
	manual, err := os.ReadFile("../docs/report.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range reservedNames[1:] {
		assertContains(t, "docs/report.md", string(manual), "`"+name+"`")
		if !slices.Contains(generatedNames, name) {
			t.Errorf("reserved output %q was not generated", name)
		}
	}
	for _, kind := range outputKinds {
		assertContains(t, "docs/report.md", string(manual), "`"+kind.name+"`")
	}
}
