package external

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func TestDependenciesIncludeLocalPythonCode(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{
		"main.py", "helper.py", "mine/__init__.py", "mine/crf/model.py", "mine/weights.bin", "unrelated/other.py",
	} {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	packageFiles := []string{"mine/__init__.py", "mine/crf/model.py"}
	allFiles := slices.Concat([]string{"helper.py", "main.py"}, packageFiles)
	for arguments, expected := range map[string][]string{
		"main.py":           allFiles,
		"-m main":           allFiles,
		"-m mine.crf.model": packageFiles,
		"-m installed":      nil,
	} {
		var actual []string
		command := testutil.GetFakeTaggerCommand("works") + " " + arguments
		for _, path := range listDependencies(tagger.Settings{"command": command}) {
			if !filepath.IsAbs(path) {
				actual = append(actual, filepath.ToSlash(path))
			}
		}
		slices.Sort(actual)
		actual = slices.Compact(actual)
		if !slices.Equal(actual, expected) {
			t.Errorf("%s: dependencies = %q, expected %q", arguments, actual, expected)
		}
	}
}

func TestListDependencies(t *testing.T) {
	t.Chdir(t.TempDir())
	testutil.RequireNoError(t, os.MkdirAll("lib/__pycache__", 0o700))
	isDependency := map[string]bool{
		"run.bat": true, "tagger.py": true, "helper.py": true, "settings.json": true, "lib/deep.txt": true,
		"notes.txt": false, "lib/__pycache__/deep.pyc": false, "lib/.hidden": false,
	}
	for name := range isDependency {
		testutil.RequireNoError(t, os.WriteFile(name, nil, 0o700))
	}
	isDependency["absent"] = true
	paths := listDependencies(tagger.Settings{
		"command": "./run.bat tagger.py --config=settings.json -v",
		"watch":   "lib absent",
	})
	for name, expected := range isDependency {
		hasName := func(path string) bool { return filepath.ToSlash(filepath.Clean(path)) == name }
		if slices.ContainsFunc(paths, hasName) != expected {
			t.Errorf("dependencies = %q, expected membership of %s to be %t", paths, name, expected)
		}
	}
}
