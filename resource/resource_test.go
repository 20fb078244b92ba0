package resource

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// fileContents maps each kind to the content of a file with entries for "cat" and "dog".
var fileContents = map[*Kind]string{
	Clusters: "0\tcat\t5\n1\tdog\t5\n",
	Vectors:  "2 2\ncat 1 2\ndog 3 4\n",
	Lexicon:  "cat\tNOUN\ndog\tNOUN\n",
}

// readResourceForWord reads the test file of kind for a corpus that has one token.
func readResourceForWord(t *testing.T, kind *Kind, word, tag string) (tagger.Resources, Coverage, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), kind.Name())
	if err := os.WriteFile(path, []byte(fileContents[kind]), 0o666); err != nil {
		t.Fatal(err)
	}
	sentences := []dataset.Sentence{{Words: []string{word}, Tags: []string{tag}}}
	target := Target{Words: dataset.Index(sentences).Words, Sentences: sentences, Layer: "tag", Tags: []string{tag}}
	var resources tagger.Resources
	coverage, err := kind.Read(&resources, path, target)
	return resources, coverage, err
}

func TestReadRejectsFileThatMatchesNoWord(t *testing.T) {
	for _, kind := range Kinds {
		if _, coverage, err := readResourceForWord(t, kind, "cat", "NOUN"); err != nil || coverage.Summary == "" {
			t.Errorf("%s: got %+v and error %v, expected a summary", kind.Name(), coverage, err)
		}
		if _, _, err := readResourceForWord(t, kind, "bird", "NOUN"); err == nil {
			t.Errorf("%s: got no error for a file that matches no word", kind.Name())
		}
	}
	if _, _, err := readResourceForWord(t, Lexicon, "cat", "NN"); err == nil {
		t.Error("got no error for a lexicon of another tagset")
	}
}

func TestFilterKeepsOnlyNeededEntries(t *testing.T) {
	var filtered tagger.Resources
	for _, kind := range []*Kind{Clusters, Vectors} {
		source, _, err := readResourceForWord(t, kind, "cat", "NOUN")
		if err != nil {
			t.Fatal(err)
		}
		if err := kind.Filter(&filtered, source, dataset.NewVocabulary([]string{"bird"})); err == nil {
			t.Errorf("%s: got no error for an empty result", kind.Name())
		}
		if err := kind.Filter(&filtered, source, dataset.NewVocabulary([]string{"Dog"})); err != nil {
			t.Fatal(err)
		}
	}
	if len(filtered.Clusters) != 1 || filtered.Clusters["dog"] != "1" || filtered.Vectors.FindRow("cat") != nil {
		t.Errorf("got %+v, expected only the entries for dog", filtered)
	}
}

func TestCheckUsedReportsWhyFileIsUnused(t *testing.T) {
	unsupported := &tagger.Spec{}
	disabled := &tagger.Spec{Settings: tagger.Settings{"vectors": "off"}}
	enabled := &tagger.Spec{Settings: tagger.Settings{"vectors": "auto"}}
	if err := Vectors.CheckUsed("v", []*tagger.Spec{disabled, enabled}); err != nil {
		t.Error(err)
	}
	for expected, specs := range map[string][]*tagger.Spec{
		"no selected tagger has the option vectors": {unsupported},
		"option vectors is off":                     {disabled, unsupported},
	} {
		if err := Vectors.CheckUsed("v", specs); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got error %v, expected %q", err, expected)
		}
	}
}
