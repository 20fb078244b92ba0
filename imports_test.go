package tagbench_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/internal/version"
)

// layers lists every package of the module. A package imports only from the layers before its own.
var layers = [][]string{
	// Utilities without dependencies in the module.
	{
		"internal/atomicfile", "internal/columns", "internal/cputime", "internal/escape", "internal/hint",
		"internal/kernel", "internal/parallel", "internal/random", "internal/sliceutil", "internal/tagging",
		"internal/tagsyntax", "internal/version",
	},

	// Data types, file formats and the tagger contracts.
	{"dataset", "tagset", "internal/statistics", "internal/textfile"},
	{"internal/fingerprint", "internal/nfc", "internal/synth", "internal/unlabelled"},
	{"internal/manifest", "internal/table", "internal/ud"},
	{"internal/format", "internal/lexicon"},
	{"corpus", "tagger"},

	// Resources and taggers.
	{"internal/outputfile", "internal/sparse"},
	{"brown", "wordvec", "features", "internal/nn"},
	{"resource"},
	paradigms,
	{"ensemble"},
	{"catalog"},

	// Scores, studies and reports.
	{"eval"},
	{"bench/internal/slurm", "bench/internal/store", "bench/internal/studyfile"},
	{"bench/internal/record", "bench/internal/runner"},
	{"bench"},
	{"plots", "report/internal/table"},
	{"report"},

	// Programs and test-only packages, which no other package imports outside its tests.
	{".", "benchmarks", "cmd/tagbench", "internal/release", "internal/testutil", "studies"},
}

var paradigms = []string{"baseline", "hmm", "crf", "crf/pruned", "neural", "external"}

// harnessRoots are the package trees that receive their trainers as arguments, and
// so also accept user-defined trainers.
var harnessRoots = []string{"eval", "bench", "plots", "report"}

func findLayer(name string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
}

// findViolation returns the rule that forbids importer to import imported, or "" if there is none.
func findViolation(importer, imported string) string {
	root, _, _ := strings.Cut(importer, "/")
	hasTrainers := imported == "catalog" || imported == "ensemble" || slices.Contains(paradigms, imported)
	switch {
	case findLayer(imported) >= findLayer(importer):
		return "it is not in an earlier layer"
	case hasTrainers && slices.Contains(harnessRoots, root):
		return "the harness must receive trainers as arguments"
	case imported == "internal/outputfile" && root != "cmd":
		return "only the command may import it"
	}
	return ""
}

// trimModulePath returns importPath relative to the module, and whether it is inside the module.
func trimModulePath(importPath string) (name string, isInModule bool) {
	return strings.CutPrefix(importPath, version.Module+"/")
}

// readImports maps each package directory to the import paths of its non-test files, whatever their build tags.
func readImports(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isOutsideModule(name):
			return fs.SkipDir
		case path.Ext(name) != ".go":
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		importPaths := imports[path.Dir(name)]
		if !strings.HasSuffix(name, "_test.go") {
			for _, spec := range file.Imports {
				importPaths = append(importPaths, strings.Trim(spec.Path.Value, `"`))
			}
		}
		slices.Sort(importPaths)
		imports[path.Dir(name)] = slices.Compact(importPaths)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(imports["dataset"]) == 0 {
		t.Fatalf("got %d packages without imports of dataset, expected the whole module", len(imports))
	}
	return imports
}

// isOutsideModule reports whether directory is hidden, is test data, or is the root of a nested module.
func isOutsideModule(directory string) bool {
	if directory == "." {
		return false
	}
	_, err := os.Stat(path.Join(directory, "go.mod"))
	return err == nil || path.Base(directory) == "testdata" || strings.HasPrefix(path.Base(directory), ".")
}

func TestImportsFollowLayerOrder(t *testing.T) {
	for importer, importPaths := range readImports(t) {
		if findLayer(importer) < 0 {
			t.Errorf("package %s has no layer; add it to the table layers", importer)
			continue
		}
		for _, importPath := range importPaths {
			imported, isInModule := trimModulePath(importPath)
			if !isInModule {
				continue
			}
			if violation := findViolation(importer, imported); violation != "" {
				t.Errorf("package %s must not import %s: %s", importer, imported, violation)
			}
		}
	}
}

func TestDatasetImportsOnlyStandardLibraryAndRandom(t *testing.T) {
	for _, importPath := range readImports(t)["dataset"] {
		firstElement, _, _ := strings.Cut(importPath, "/")
		isStandard := !strings.Contains(firstElement, ".")
		if !isStandard && importPath != version.Module+"/internal/random" {
			t.Errorf("package dataset imports %s, expected only the standard library and internal/random", importPath)
		}
	}
}

func TestTaggersLinkNoFileFormatOrNetworkLibrary(t *testing.T) {
	forbiddenRoots := []string{
		"archive/zip", "encoding/csv", "encoding/xml", "net/http", "github.com/xuri/excelize",
		version.Module + "/corpus", version.Module + "/internal/format", version.Module + "/internal/table",
	}
	readImports(t) // The test cache tracks the files that this process reads, but not those that go list reads.
	for _, name := range []string{"baseline", "crf", "crf/pruned", "hmm", "neural"} {
		command := exec.CommandContext(t.Context(), "go", "list", "-deps", "./"+name)
		command.Stderr = t.Output()
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%v: %v", command, err)
		}
		dependencies := strings.Fields(string(output))
		for _, root := range forbiddenRoots {
			isUnderRoot := func(importPath string) bool { return strings.HasPrefix(importPath+"/", root+"/") }
			if slices.ContainsFunc(dependencies, isUnderRoot) {
				t.Errorf("package %s depends on %s, expected no file-format or network library", name, root)
			}
		}
	}
}
