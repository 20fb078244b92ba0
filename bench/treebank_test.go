package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRenamedTreebankIsFoundAndItsReleaseReported(t *testing.T) {
	f := newFixture(t)
	root := t.TempDir()
	t.Setenv("TAGBENCH_UD", root)
	directory := filepath.Join(root, "ud-1.3", "UD_Hungarian-Szeged")
	f.requireNoError(os.MkdirAll(directory, 0o777))
	var sentences strings.Builder
	for index := range 20 {
		fmt.Fprintf(&sentences, "1\tword%d\t_\tX\t_\t_\t_\t_\t_\t_\n\n", index)
	}
	f.requireNoError(os.WriteFile(filepath.Join(directory, "hu-ud-test.conllu"), []byte(sentences.String()), 0o666))
	for corpusTable, expected := range map[string]string{
		`path = "ud:Hungarian"`:                             "UD 1.3",
		"path = \"ud:Hungarian\"\nsource = \"UD 2.17\"":     "UD 2.17 (read from UD 1.3)",
		"path = \"ud-1.3/UD_Hungarian\"\nsource = \"v1.3\"": "v1.3",
	} {
		path := f.writeFile("study.toml", "[[tagger]]\nname = \"probe\"\n[[corpus]]\n"+corpusTable)
		study, err := StudyReader{Catalog: f.catalog, DataDirectory: root}.Read(path)
		f.requireNoError(err)
		if actual := f.planStudy(study).definition.Study.Datasets[0].Source; actual != expected {
			t.Errorf("%s: source %q, expected %q", corpusTable, actual, expected)
		}
	}
}
