package external

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/tagger"
)

// scriptExtensions identify scripts, which may import other scripts from their directory.
var scriptExtensions = []string{".py", ".pl", ".pm", ".r", ".rb", ".sh", ".js", ".jl", ".lua"}

// listDependencies returns the paths of the program, of the files among its arguments, of the local
// code that a script or Python module among them may import, and of the files in the watch option. A
// required path that does not exist is included, so that planning fails on it.
func listDependencies(settings tagger.Settings) []string {
	command, err := splitCommand(commandOption.In(settings))
	if err != nil {
		return nil
	}
	program, err := exec.LookPath(command[0])
	if err != nil {
		return command[:1]
	}
	candidates := command[1:]
	// System interpreters are excluded because they may differ between the nodes of a cluster.
	if !isSystemProgram(program) {
		candidates = append(candidates, program)
	}
	var paths []string
	for _, path := range candidates {
		if _, value, found := strings.Cut(path, "="); found && !isRegularFile(path) {
			path = value
		}
		if isRegularFile(path) {
			paths = append(paths, listScriptFiles(path)...)
		}
	}
	if flagIndex := slices.Index(command, "-m"); flagIndex > 0 && flagIndex+1 < len(command) {
		paths = append(paths, listModuleFiles(command[flagIndex+1])...)
	}
	roots, _ := splitWords(watchOption.In(settings)) // Trainer.CheckSettings has validated the option.
	for _, root := range roots {
		paths = appendFilesRecursively(paths, root)
	}
	return paths
}

func isSystemProgram(path string) bool {
	resolved, _ := filepath.EvalSymlinks(path)
	directory := filepath.Dir(resolved)
	return directory == "/bin" || directory == "/usr/bin" || strings.HasPrefix(resolved, "/usr/lib")
}

// listScriptFiles returns path and the local code that it may import.
func listScriptFiles(path string) []string {
	paths := append([]string{path}, listSiblingScripts(path)...)
	if filepath.Ext(path) == ".py" {
		paths = append(paths, listPackageFiles(filepath.Dir(path))...)
	}
	return paths
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// listSiblingScripts returns the files in the directory of script that have the same extension.
func listSiblingScripts(script string) (paths []string) {
	extension := filepath.Ext(script)
	if !slices.Contains(scriptExtensions, strings.ToLower(extension)) {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Dir(script)) // An unreadable directory contributes no dependencies.
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(script), entry.Name())
		if filepath.Ext(path) == extension && isRegularFile(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// appendFilesRecursively appends the regular files at or under root to paths. It skips hidden files
// and __pycache__, which change without a change to the source.
func appendFilesRecursively(paths []string, root string) []string {
	if isRegularFile(root) {
		return append(paths, root)
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, filepath.FromSlash(name))
		skipped := name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__pycache__")
		if skipped && entry.IsDir() {
			return fs.SkipDir
		} else if err != nil || !skipped && isRegularFile(path) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
