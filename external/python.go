package external

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// listModuleFiles returns the source files in the working directory that
// "python -m module" may run, or nil for an installed module.
func listModuleFiles(module string) []string {
	name, _, _ := strings.Cut(module, ".")
	if script := name + ".py"; isRegularFile(script) {
		return listScriptFiles(script)
	}
	return listPythonFiles(name)
}

// listPackageFiles returns the source files of the Python packages in directory.
func listPackageFiles(directory string) []string {
	var paths []string
	entries, _ := os.ReadDir(directory) // Python cannot import from an unreadable directory either.
	for _, entry := range entries {
		path := filepath.Join(directory, entry.Name())
		if isRegularFile(filepath.Join(path, "__init__.py")) {
			paths = append(paths, listPythonFiles(path)...)
		}
	}
	return paths
}

func listPythonFiles(directory string) []string {
	return slices.DeleteFunc(appendFilesRecursively(nil, directory), func(path string) bool {
		return filepath.Ext(path) != ".py"
	})
}
